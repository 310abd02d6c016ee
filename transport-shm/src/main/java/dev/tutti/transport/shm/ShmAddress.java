package dev.tutti.transport.shm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/**
 * What a peer needs in order to reach a rank.
 *
 * @param host equal for ranks that share a running kernel and its namespaces of network and processes
 * @param maxCapacity the largest ring that the mailbox has room for
 * @param tokenAddress where the mailbox starts in its owner's address space
 */
record ShmAddress(String host, MailboxFile file, Descriptor doorbell, int maxCapacity, long tokenAddress) {
    /** Changes with this encoding and with the layouts of {@link ShmMailbox} and {@link Ring}. */
    private static final int VERSION = 2;

    static String thisHost() throws IOException {
        try (FileInputStream boot = new FileInputStream("/proc/sys/kernel/random/boot_id")) {
            return new String(boot.readNBytes(36), StandardCharsets.US_ASCII)
                    + Descriptor.link("/proc/self/ns/net")
                    + Descriptor.link("/proc/self/ns/pid");
        } catch (IOException e) {
            throw new IOException("it needs Linux's /proc: " + e.getMessage(), e);
        }
    }

    int pid() {
        return doorbell.pid();
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(VERSION);
        out.writeUTF(host);
        write(out, file.descriptor());
        out.writeLong(file.token());
        write(out, doorbell);
        out.writeInt(maxCapacity);
        out.writeLong(tokenAddress);
        return bytes.toByteArray();
    }

    static ShmAddress decode(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (in.readInt() != VERSION) {
            throw new IOException("the address is of another version of shm");
        }
        ShmAddress address = new ShmAddress(
                in.readUTF(), new MailboxFile(read(in), in.readLong()), read(in), in.readInt(), in.readLong());
        if (address.maxCapacity < Ring.MIN_CAPACITY || Integer.bitCount(address.maxCapacity) != 1) {
            throw new IOException("the address offers rings of " + address.maxCapacity + " bytes");
        }
        return address;
    }

    static void write(DataOutputStream out, Descriptor descriptor) throws IOException {
        out.writeInt(descriptor.pid());
        out.writeInt(descriptor.number());
        out.writeUTF(descriptor.target());
    }

    static Descriptor read(DataInputStream in) throws IOException {
        return new Descriptor(in.readInt(), in.readInt(), in.readUTF());
    }
}
