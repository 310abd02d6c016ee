package dev.tutti.launcher.output;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;

/** A thread that moves one stream of one rank to all the places where it is wanted. */
final class RankOutput extends Thread {
    /** How long a pipe may stay empty after the rank's end. A process that the rank started can hold it open. */
    private static final long IDLE_PIPE_NANOS = 1_000_000_000;

    private final InputStream in;
    private final Spool spool;
    private final List<MergedOutput.Source> targets;
    private final Consumer<RankOutput> whenEnded;

    /** When the read under way began, or 0. */
    private volatile long readingSince;

    /** It reads only while the spool has room. */
    RankOutput(
            int rank, InputStream in, Spool spool, List<MergedOutput.Source> targets, Consumer<RankOutput> whenEnded) {
        super("output-" + rank);
        setDaemon(true);
        this.in = in;
        this.spool = spool;
        this.targets = targets;
        this.whenEnded = whenEnded;
    }

    @Override
    public void run() {
        byte[] bytes = new byte[16 << 10];
        try {
            for (int count = read(bytes); count >= 0; count = read(bytes)) {
                for (MergedOutput.Source target : targets) {
                    target.write(bytes, 0, count);
                }
                spool.awaitRoom();
            }
            endTargets();
        } catch (InterruptedException e) {
            interrupt();
        } finally {
            whenEnded.accept(this);
        }
    }

    /** Waits for the last output of a rank that had ended by the given time. */
    void drain(long ended) throws InterruptedException {
        while (isAlive()) {
            long since = readingSince;
            long now = System.nanoTime();
            if (since != 0 && Math.min(now - since, now - ended) >= IDLE_PIPE_NANOS) {
                endTargets();
                return;
            }
            join(50);
        }
    }

    private void endTargets() throws InterruptedException {
        for (MergedOutput.Source target : targets) {
            target.end();
        }
    }

    private int read(byte[] bytes) {
        readingSince = System.nanoTime();
        try {
            return in.read(bytes);
        } catch (IOException _) {
            return -1; // The JDK closes a pipe under its reader when the process has ended.
        } finally {
            readingSince = 0;
        }
    }
}
