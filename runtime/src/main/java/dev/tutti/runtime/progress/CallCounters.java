package dev.tutti.runtime.progress;

import dev.tutti.call.OperationNames;
import org.jspecify.annotations.Nullable;

/**
 * A rank's counters, indexed by {@linkplain OperationNames operation}. A thread that holds the engine's lock adds to the
 * arrays directly, since each method on the way of a call is paid for in a cold JVM. Readers take no lock.
 */
public final class CallCounters {
    /** The index of all that is not reported, such as a component's own calls. It saves the callers a branch. */
    public static final int UNREPORTED = OperationNames.COUNT;

    public final long[] calls = new long[UNREPORTED + 1];
    public final long[] bytes = new long[UNREPORTED + 1];
    public final long[] waitNanos = new long[UNREPORTED + 1];

    /** The job's id once Java Flight Recorder is known to run, and null before. Calls then make events. */
    public volatile @Nullable String recordedJob;
}
