package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import java.lang.foreign.Arena;

/** One operation at one size, ready to be called by all ranks together. */
interface Workload {
    static Workload of(Communicator world, BenchOperation operation, long bytes, BenchData data, Arena arena) {
        return operation.isOneSided()
                ? new WindowWorkload(world, operation, bytes, data.memory(), arena)
                : new CollectiveWorkload(world, operation, bytes, data, arena);
    }

    BenchOperation operation();

    /** Does this rank's part in one call. */
    void call();

    /** Makes some calls, and returns the nanoseconds that this rank spent in them. */
    long time(long calls);

    /** Makes one call, timed alone. */
    default long timeOne() {
        return time(1);
    }

    /** Makes one call, and throws unless its result is right. */
    void validate();

    /** Validates once more, and frees what the ranks hold together. */
    default void finish() {
        validate();
    }
}
