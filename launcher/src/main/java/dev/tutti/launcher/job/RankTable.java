package dev.tutti.launcher.job;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Which of a job's ranks still run, and how the others have ended. */
final class RankTable {
    private final BitSet running = new BitSet();
    private final List<RankExit> exits = new ArrayList<>();

    void add(int first, int count) {
        running.set(first, first + count);
    }

    /** Notes a rank's end, unless it has ended before or was never of the job. It may both exit and be expelled. */
    void end(RankExit exit) {
        if (running.get(exit.rank())) {
            running.clear(exit.rank());
            exits.add(exit);
        }
    }

    boolean hasLastExitFailed() {
        return !exits.isEmpty() && exits.getLast().failed();
    }

    // Its own collections, which callers only read.

    BitSet running() {
        return running;
    }

    /** In the order of exit. */
    List<RankExit> exits() {
        return exits;
    }
}
