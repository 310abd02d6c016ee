package dev.tutti.system.growth;

import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ranks in this JVM that meet at an address, as processes would. Closing it ends them all. */
final class Processes implements AutoCloseable {
    static final String SECRET = "secret";

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Job> jobs = new CopyOnWriteArrayList<>();

    /** A wait that would never end fails the test with what it waited for. */
    static Tutti.Builder standard() {
        return Tutti.builder().set("job_timeout", "60s");
    }

    /** Returns a future's value, or throws what its task has thrown. */
    static <T> T get(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException cause) {
                throw cause;
            }
            throw new AssertionError(e.getCause());
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static <T> List<T> get(List<Future<T>> futures) {
        return futures.stream().map(Processes::get).toList();
    }

    /** Returns the names of the threads that serve or call a lobby. */
    static Stream<String> lobbyThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("tutti-lobby"));
    }

    List<Job> job(int size, String address, String secret) {
        return get(each(
                IntStream.range(0, size).boxed().toList(),
                rank -> join(standard().rendezvous(new Rendezvous(rank, size, address, secret)))));
    }

    Job join(Tutti.Builder builder) {
        Job job = builder.join();
        jobs.add(job);
        return job;
    }

    <T> Future<T> start(Callable<T> task) {
        return threads.submit(task);
    }

    /** Starts a call on each rank. */
    <R, T> List<Future<T>> each(List<R> ranks, Function<R, T> call) {
        return ranks.stream().map(rank -> start(() -> call.apply(rank))).toList();
    }

    @Override
    public void close() {
        try {
            var _ = get(each(jobs, job -> {
                job.close();
                return job;
            }));
            jobs.clear();
        } finally {
            threads.shutdownNow();
            threads.close();
        }
    }
}
