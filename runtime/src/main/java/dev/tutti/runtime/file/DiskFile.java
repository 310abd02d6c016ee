package dev.tutti.runtime.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * One rank's descriptor of a file, with reads and writes at a position that any threads may make at once.
 *
 * <p>An interrupt would close a {@code FileChannel}, for all threads and for good. An asynchronous channel ignores
 * interrupts, and with an executor that runs each task at once it makes the same system calls on the calling thread.
 */
final class DiskFile implements Closeable {
    private final AsynchronousFileChannel channel;

    DiskFile(Path path, Set<StandardOpenOption> options) throws IOException {
        channel = AsynchronousFileChannel.open(path, options, new CallerRuns());
    }

    /** Fills the rest of the buffer, and returns false if the file ends first. */
    boolean read(long position, ByteBuffer target) throws IOException {
        long origin = position - target.position();
        while (target.hasRemaining()) {
            if (result(channel.read(target, origin + target.position())) < 0) {
                return false;
            }
        }
        return true;
    }

    /** Fills the rest of the buffer with bytes that the file is known to have had. */
    void readFully(long position, ByteBuffer target) throws IOException {
        if (!read(position, target)) {
            throw shrunk();
        }
    }

    void write(long position, ByteBuffer source) throws IOException {
        long origin = position - source.position();
        while (source.hasRemaining()) {
            int _ = result(channel.write(source, origin + source.position()));
        }
    }

    long size() throws IOException {
        return channel.size();
    }

    void setSize(long size) throws IOException {
        if (size > size()) {
            write(size - 1, ByteBuffer.allocate(1));
        } else {
            channel.truncate(size);
        }
    }

    void force() throws IOException {
        channel.force(true);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** Closes it where nothing was written, or where a failure is being reported already. */
    void closeQuietly() {
        try {
            close();
        } catch (IOException _) {
            // The descriptor is freed all the same.
        }
    }

    static IOException shrunk() {
        return new IOException("it became shorter while it was read");
    }

    private static int result(Future<Integer> done) throws IOException {
        if (done.state() == Future.State.FAILED) {
            throw done.exceptionNow() instanceof IOException e ? e : new IOException(done.exceptionNow());
        }
        return done.resultNow();
    }

    private static final class CallerRuns extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
