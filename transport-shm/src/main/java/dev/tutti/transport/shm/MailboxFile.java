package dev.tutti.transport.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OWNER_READ;
import static java.nio.file.attribute.PosixFilePermission.OWNER_WRITE;

import dev.tutti.transport.Secret;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Set;

/**
 * The file behind a {@link ShmMailbox}, as its owner and its peers reach it. It has no name, so the kernel frees it
 * however the processes end.
 *
 * @param token what the file starts with
 */
record MailboxFile(Descriptor descriptor, long token) {
    private static final int ZEROS = 8192;

    /** A new file, and the open descriptor that keeps it alive. */
    record Created(MailboxFile file, Closeable holder) {}

    static Created create(Path directory, long headerLength, long length) throws IOException {
        String random = HexFormat.of().formatHex(Secret.challenge());
        String name = "tutti-" + random.substring(16, 48);
        // Never read or written, so no interrupt closes it. On Unix, DELETE_ON_CLOSE unlinks at once.
        FileChannel holder = FileChannel.open(
                directory.resolve(name),
                Set.of(CREATE_NEW, WRITE, DELETE_ON_CLOSE),
                PosixFilePermissions.asFileAttribute(Set.of(OWNER_READ, OWNER_WRITE)));
        try {
            Descriptor descriptor =
                    Descriptor.find(candidate -> candidate.target().contains(name));
            MailboxFile created = new MailboxFile(descriptor, HexFormat.fromHexDigitsToLong(random, 0, 16));
            try (RandomAccessFile file = descriptor.open()) {
                created.allocatePages(file, 0, headerLength);
                file.setLength(length);
                file.seek(0);
                file.writeLong(created.token);
            }
            return new Created(created, holder);
        } catch (IOException e) {
            holder.close();
            throw e;
        }
    }

    /** Checks that the descriptor leads to the file with this token. */
    void verify() throws IOException {
        open().close();
    }

    /**
     * Allocates a range's pages by writing zeros. A full file system then throws here, where a mapping would get
     * SIGBUS.
     */
    void allocatePages(long offset, long length) throws IOException {
        try (RandomAccessFile file = open()) {
            allocatePages(file, offset, length);
        }
    }

    /** Allocates a region's pages in steps, and checks before each that there is space for the rest. */
    void allocatePages(long offset, long length, RegionSpace space) throws IOException {
        try (RandomAccessFile file = open()) {
            for (long done = 0; done < length; done += RegionSpace.STEP) {
                space.require(ShmMailbox.wholePages(length - done));
                allocatePages(file, offset + done, Math.min(RegionSpace.STEP, length - done));
            }
        }
    }

    /** Returns how many rings have been opened in the mailbox, in a job of that size. It maps nothing. */
    int openRings(int size) throws IOException {
        byte[] header = new byte[(int) ShmMailbox.ringOffset(0, size, Ring.MIN_CAPACITY)];
        try (RandomAccessFile file = open()) {
            file.seek(0);
            file.readFully(header);
        }
        return ShmMailbox.openRings(header, size);
    }

    private void allocatePages(RandomAccessFile file, long offset, long length) throws IOException {
        byte[] zeros = new byte[ZEROS];
        file.seek(offset);
        try {
            for (long left = length; left > 0; left -= ZEROS) {
                file.write(zeros, 0, (int) Math.min(left, ZEROS));
            }
        } catch (IOException e) {
            throw new IOException(
                    "cannot take " + length + " bytes of shared memory in "
                            + Path.of(descriptor.target()).getParent() + ": " + e.getMessage()
                            + ". Make room there (Docker: --shm-size), set transport_shm_directory,"
                            + " or set transport to ^shm",
                    e);
        }
    }

    /** Maps the whole file, holes and all, for as long as the arena lives. It takes no descriptor. */
    ShmMailbox map(Arena arena) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (RandomAccessFile file = open()) {
                    return new ShmMailbox(
                            file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, file.length(), arena));
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private RandomAccessFile open() throws IOException {
        RandomAccessFile file = descriptor.open();
        try {
            if (file.readLong() != token) {
                throw new IOException("the shared memory of process " + descriptor.pid() + " is not this job's");
            }
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }
}
