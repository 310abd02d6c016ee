package dev.tutti.coll.trace;

import dev.tutti.Communicator;
import dev.tutti.Data;

/** Relates each rank's clock to rank 0's, by ping-pong. */
final class ClockSync {
    private static final int ROUNDS = 16;

    // Each reading of rank 0's clock lies between two of this one's, which bounds how far ahead that clock is.
    private long least = Long.MIN_VALUE;
    private long most = Long.MAX_VALUE;

    /** Returns what this rank's clock read when rank 0 began to align them; all ranks call it. */
    static long origin(Communicator all) {
        long[] readings = {System.nanoTime(), 0};
        if (all.rank() == 0) {
            for (int rank = 1; rank < all.size(); rank++) {
                for (int round = 0; round < ROUNDS; round++) {
                    all.recv(Data.empty(), rank, 0);
                    readings[1] = System.nanoTime();
                    all.send(Data.of(readings), rank, 0);
                }
            }
            return readings[0];
        }
        ClockSync clocks = new ClockSync();
        for (int round = 0; round < ROUNDS; round++) {
            long before = System.nanoTime();
            all.sendrecv(Data.empty(), 0, 0, Data.of(readings), 0, 0);
            clocks.observe(before, readings[1], System.nanoTime());
        }
        return readings[0] - clocks.offset();
    }

    void observe(long before, long theirs, long after) {
        least = Math.max(least, theirs - after);
        most = Math.min(most, theirs - before);
    }

    /** Returns how far rank 0's clock is ahead: exactly 0 if it may be the same clock, as it is on one host. */
    long offset() {
        return least <= 0 && most >= 0 ? 0 : least + (most - least) / 2;
    }
}
