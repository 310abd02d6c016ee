package dev.tutti.launcher.bench;

import dev.tutti.Communicator;
import java.lang.foreign.Arena;
import java.time.Duration;

/** One operation on arrays of one size, to be timed on any duplicate of the world. */
public record Trial(Communicator world, Operation operation, long bytes, Duration time) {
    /** Checks the result, and runs until the JIT compiler is idle. */
    public void warmUp(Communicator duplicate) {
        Workload workload = workload(duplicate);
        workload.validate();
        new Stopwatch(world).warmUp(workload, time);
    }

    /** Returns the nanoseconds of one call, which are the same on every rank. */
    public double nanos(Communicator duplicate) {
        Workload workload = workload(duplicate);
        Stopwatch stopwatch = new Stopwatch(world);
        stopwatch.measure(workload, time.dividedBy(4));
        return stopwatch.measure(workload, time);
    }

    private Workload workload(Communicator duplicate) {
        return new Workload(duplicate, operation, bytes, Memory.HEAP, Arena.global());
    }
}
