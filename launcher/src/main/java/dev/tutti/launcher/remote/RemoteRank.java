package dev.tutti.launcher.remote;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A rank on another host, as its agent reports it. */
final class RemoteRank extends Process {
    final Stream out = new Stream();
    final Stream err = new Stream();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile int status;

    void end(int exitStatus) {
        status = exitStatus;
        out.end();
        err.end();
        ended.countDown();
    }

    @Override
    public OutputStream getOutputStream() {
        return OutputStream.nullOutputStream();
    }

    @Override
    public InputStream getInputStream() {
        return out;
    }

    @Override
    public InputStream getErrorStream() {
        return err;
    }

    @Override
    public boolean isAlive() {
        return ended.getCount() > 0;
    }

    @Override
    public int waitFor() throws InterruptedException {
        ended.await();
        return status;
    }

    @Override
    public boolean waitFor(long timeout, TimeUnit unit) throws InterruptedException {
        return ended.await(timeout, unit);
    }

    @Override
    public int exitValue() {
        if (isAlive()) {
            throw new IllegalThreadStateException("The rank still runs.");
        }
        return status;
    }

    @Override
    public void destroy() {
        throw new UnsupportedOperationException("An agent ends all of its ranks together.");
    }

    /** Holds only a few chunks, so that a slow reader holds the rank back as a pipe would. */
    static final class Stream extends InputStream {
        private final BlockingQueue<byte[]> chunks = new LinkedBlockingQueue<>();
        private final Semaphore room = new Semaphore(8);
        private ByteArrayInputStream current = new ByteArrayInputStream(new byte[0]);
        private boolean atEnd;

        void add(byte[] chunk) {
            room.acquireUninterruptibly();
            chunks.add(chunk);
        }

        private void end() {
            chunks.add(new byte[0]);
        }

        @Override
        public int available() {
            byte[] next = chunks.peek();
            return current.available() + (next == null ? 0 : next.length);
        }

        @Override
        public int read() throws IOException {
            return filled().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return filled().read(bytes, offset, length);
        }

        private InputStream filled() throws InterruptedIOException {
            if (current.available() == 0 && !atEnd) {
                try {
                    current = new ByteArrayInputStream(chunks.take());
                } catch (InterruptedException e) {
                    throw new InterruptedIOException();
                }
                room.release();
                atEnd = current.available() == 0;
            }
            return current;
        }
    }
}
