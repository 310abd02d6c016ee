package dev.tutti.launcher.output;

import java.io.IOException;
import java.io.InputStream;

/** One of a rank's output streams. It may outlast the rank, since a process that the rank started can hold it open. */
public final class RankPipe {
    /** How long it may stay empty after the rank's end. */
    private static final long IDLE_NANOS = 1_000_000_000;

    private final InputStream in;

    /** When the read under way began, or 0. */
    private volatile long readingSince;

    public RankPipe(InputStream in) {
        this.in = in;
    }

    /** Returns the number of bytes, or -1 at the end. */
    public int read(byte[] bytes) {
        readingSince = System.nanoTime();
        try {
            return in.read(bytes);
        } catch (IOException _) {
            return -1; // The JDK closes a pipe under its reader when the process has ended.
        } finally {
            readingSince = 0;
        }
    }

    /**
     * Waits for the thread that reads it to pass on the last output of a rank that had ended by the given time.
     *
     * @return false if the pipe is still open, but nothing comes
     */
    public boolean awaitEnd(Thread reader, long ended) throws InterruptedException {
        while (reader.isAlive()) {
            long since = readingSince;
            long now = System.nanoTime();
            if (since != 0 && Math.min(now - since, now - ended) >= IDLE_NANOS) {
                return false;
            }
            reader.join(50);
        }
        return true;
    }
}
