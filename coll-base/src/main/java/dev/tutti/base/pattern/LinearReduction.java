package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Side;

/** The phase in which a root takes in every rank's data, one after the other, and keeps rank order. */
public final class LinearReduction {
    private LinearReduction() {}

    /** The result grows outwards from the root's own data, so it needs no scratch even in place. */
    public static void plan(Schedule.Builder schedule, RankRing ranks, int root, Region input, Region result) {
        if (ranks.rank() != root) {
            schedule.round().send(input, root);
            return;
        }
        Region partial = input;
        for (int turn = 1; turn < ranks.size(); turn++) {
            int peer = turn <= root ? root - turn : turn;
            schedule.round().receiveReduce(partial, result, peer, Side.of(peer, root));
            partial = result;
        }
        schedule.copy(partial, result);
    }
}
