package dev.tutti.transport.shm;

import dev.tutti.transport.SharedMemory;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Memory for other components: a nameless file, of which the first page holds its token and the rest is theirs. */
final class SharedRegion implements SharedMemory.Region {
    private static final long HEADER = 4096;

    private final Arena arena = Arena.ofShared();
    private final Closeable holder;
    private final MemorySegment memory;
    private final byte[] token;
    private Runnable onClose = () -> {};

    private SharedRegion(MailboxFile file, Closeable holder) throws IOException {
        this.holder = holder;
        try {
            memory = file.map(arena).memory().asSlice(HEADER);
        } catch (IOException e) {
            close();
            throw e;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        ShmAddress.write(out, file.descriptor());
        out.writeLong(file.token());
        token = bytes.toByteArray();
    }

    static SharedRegion create(Path directory, long bytes, RegionSpace space, Runnable onClose) throws IOException {
        long length = bytes < 0 ? bytes : ShmMailbox.wholePages(HEADER + bytes);
        space.require(length);
        MailboxFile.Created created = MailboxFile.create(directory, HEADER, HEADER + bytes);
        try {
            created.file().allocatePages(HEADER, bytes, space);
        } catch (IOException e) {
            created.holder().close();
            throw e;
        }
        SharedRegion region = new SharedRegion(created.file(), created.holder());
        region.onClose = onClose;
        return region;
    }

    static SharedRegion map(byte[] token) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(token));
        return new SharedRegion(new MailboxFile(ShmAddress.read(in), in.readLong()), () -> {});
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public byte[] token() {
        return token.clone();
    }

    @Override
    public void close() {
        if (arena.scope().isAlive()) {
            arena.close();
            onClose.run();
        }
        try {
            holder.close();
        } catch (IOException _) {
            // Linux frees a descriptor even when closing it fails.
        }
    }
}
