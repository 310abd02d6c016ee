package dev.tutti.system.runtime;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** A rank whose virtual threads need each other to run, for a JVM with one carrier thread. */
public final class OneCarrier {
    private OneCarrier() {}

    public static void main(String[] arguments) throws Exception {
        try (Job job = Tutti.join();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Communicator world = job.world();
            threads.submit(() -> poll(world.idup().request())).get();
            List<Callable<Long>> scans = new ArrayList<>();
            for (int thread = 0; thread < 4; thread++) {
                Communicator own = world.dup();
                scans.add(() -> scanConfinedMemory(own));
            }
            long total = 0;
            for (Future<Long> sum : threads.invokeAll(scans)) {
                total += sum.get();
            }
            System.out.println("rank " + world.rank() + " has " + total);
        }
    }

    private static void poll(Request request) {
        while (!request.test()) {
            Thread.onSpinWait();
        }
    }

    private static long scanConfinedMemory(Communicator own) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(300_000, 8);
            long total = 0;
            for (long round = 0; round < 10; round++) {
                memory.set(ValueLayout.JAVA_LONG, 0, round);
                own.scan(Data.of(memory, Datatype.LONG), Op.SUM);
                total += memory.get(ValueLayout.JAVA_LONG, 0);
            }
            return total;
        }
    }
}
