package dev.tutti.system.runtime;

import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Starts the jobs of the runtime's tests. */
final class Jobs {
    /** What one rank does with its own job. */
    interface Rank {
        void run(Job job) throws Exception;
    }

    private Jobs() {}

    static Tutti.Builder over(String transport) {
        return standard().set("transport", transport);
    }

    /** A wait that would never end fails the test with what it waited for. */
    static Tutti.Builder standard() {
        return Tutti.builder().set("job_timeout", "60s");
    }

    /** Runs ranks that meet as processes would, so that each has its own builder, and one's failure aborts nobody. */
    static void separately(int size, IntFunction<Tutti.Builder> builders, Rank program) throws Exception {
        String address = Ports.freeAddress();
        together(size, rank -> {
            try (Job job = builders.apply(rank)
                    .rendezvous(new Rendezvous(rank, size, address, "secret"))
                    .join()) {
                program.run(job);
            }
        });
    }

    interface Numbered {
        void run(int number) throws Exception;
    }

    /** Runs an action on so many threads, and throws the first one's failure. */
    static void together(int threads, Numbered action) throws Exception {
        together(Executors.newCachedThreadPool(), threads, action);
    }

    static void together(ExecutorService executor, int threads, Numbered action) throws Exception {
        try (executor) {
            List<Future<?>> futures = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int number = i;
                futures.add(executor.submit(() -> {
                    action.run(number);
                    return null;
                }));
            }
            for (Future<?> future : futures) {
                future.get();
            }
        } catch (ExecutionException e) {
            throw new AssertionError(e.getCause());
        }
    }
}
