package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import java.lang.foreign.Arena;
import java.time.Duration;

/** One operation on arrays of one size, to be timed on any duplicate of the world. */
public record Measurement(Communicator world, BenchOperation operation, long bytes, Duration time) {
    /** Checks the result, and runs until the JIT compiler is idle. */
    public void warmUp(Communicator duplicate) {
        CollectiveWorkload workload = workload(duplicate);
        workload.validate();
        new Stopwatch(world).warmUp(workload, time);
    }

    /** Returns the nanoseconds of one call, which are the same on every rank. */
    public double nanos(Communicator duplicate) {
        CollectiveWorkload workload = workload(duplicate);
        Stopwatch stopwatch = new Stopwatch(world);
        stopwatch.measure(workload, time.dividedBy(4));
        return stopwatch.measure(workload, time);
    }

    private CollectiveWorkload workload(Communicator duplicate) {
        return new CollectiveWorkload(duplicate, operation, bytes, BenchData.DOUBLE_ARRAYS, Arena.global());
    }
}
