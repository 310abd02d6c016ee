package dev.tutti.launcher.output;

import java.io.InputStream;
import java.util.List;
import java.util.function.Consumer;

/** A thread that moves one stream of one rank to all the places where it is wanted. */
final class RankOutput extends Thread {
    private final RankPipe pipe;
    private final Spool spool;
    private final List<MergedOutput.Source> targets;
    private final Consumer<RankOutput> whenEnded;

    /** It reads only while the spool has room. */
    RankOutput(
            int rank, InputStream in, Spool spool, List<MergedOutput.Source> targets, Consumer<RankOutput> whenEnded) {
        super("output-" + rank);
        setDaemon(true);
        pipe = new RankPipe(in);
        this.spool = spool;
        this.targets = targets;
        this.whenEnded = whenEnded;
    }

    @Override
    public void run() {
        byte[] bytes = new byte[16 << 10];
        try {
            for (int count = pipe.read(bytes); count >= 0; count = pipe.read(bytes)) {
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
        if (!pipe.awaitEnd(this, ended)) {
            endTargets();
        }
    }

    private void endTargets() throws InterruptedException {
        for (MergedOutput.Source target : targets) {
            target.end();
        }
    }
}
