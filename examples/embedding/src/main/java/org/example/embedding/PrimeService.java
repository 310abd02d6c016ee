package org.example.embedding;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

/** A service that answers each request with a job of its own, whose ranks are threads. */
public final class PrimeService {
    private final Tutti.Builder jobs;
    private final int ranks;

    PrimeService(Config config) {
        jobs = Tutti.builder().config(config);
        ranks = config.getInt("primes.ranks");
    }

    /** Any number of threads may call this at once. */
    String answer(long limit) {
        List<Long> counts = jobs.run(ranks, world -> countPrimes(world, limit));
        return counts.getFirst() + " primes below " + limit;
    }

    private static long countPrimes(Communicator world, long limit) {
        long from = limit * world.rank() / world.size();
        long to = limit * (world.rank() + 1) / world.size();
        long mine = LongStream.range(from, to).filter(PrimeService::isPrime).count();
        return world.allreduce(mine, Op.SUM);
    }

    private static boolean isPrime(long n) {
        return n > 1 && LongStream.rangeClosed(2, (long) Math.sqrt(n)).noneMatch(divisor -> n % divisor == 0);
    }

    public static void main(String[] args) throws InterruptedException, ExecutionException {
        PrimeService service = new PrimeService(ConfigFactory.load());
        List<Callable<String>> requests =
                List.of(() -> service.answer(1_000), () -> service.answer(10_000), () -> service.answer(100_000));
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> answer : threads.invokeAll(requests)) {
                System.out.println(answer.get());
            }
        }
    }
}
