package dev.tutti.testkit.run;

import dev.tutti.Communicator;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.testkit.model.Case;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job that runs batches of cases in turn, watched from outside so that a hang becomes a failure. */
public final class TestJob {
    /** The cases that a rank's thread is running, by which the recorder knows a call's case. */
    static final ScopedValue<List<Case>> BATCH = ScopedValue.newInstance();

    private static final Duration TIME_TO_END = Duration.ofSeconds(3);

    private final List<List<Case>> batches;
    private final double tolerance;
    private final int ranks;
    private final AtomicIntegerArray finished;
    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final RankRunner.SharedState shared = new RankRunner.SharedState();
    private final AtomicReference<@Nullable CaseFailure> first = new AtomicReference<>();

    private TestJob(List<List<Case>> batches, double tolerance) {
        this.batches = batches;
        this.tolerance = tolerance;
        ranks = batches.getFirst().getFirst().ranks();
        finished = new AtomicIntegerArray(ranks);
    }

    /**
     * Returns the first failure, if any. A job in which no rank finishes a batch for as long as {@code patience} counts
     * as hung.
     */
    public static Optional<CaseFailure> run(
            Tutti.Builder builder, List<List<Case>> batches, double tolerance, Duration patience) {
        TestJob trial = new TestJob(batches, tolerance);
        try {
            trial.watch(Thread.ofPlatform().daemon().name("tutti-testkit").start(() -> trial.job(builder)), patience);
        } catch (InterruptedException e) {
            trial.threads.forEach(Thread::interrupt);
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted in " + trial.slowestBatch(), e);
        }
        return Optional.ofNullable(trial.first.get());
    }

    private void job(Tutti.Builder builder) {
        try {
            builder.execute(ranks, this::rank);
        } catch (RuntimeException | Error e) {
            record(new CaseFailure(slowestBatch(), "The job failed with " + e, e));
        }
    }

    private void rank(Communicator world) {
        threads.add(Thread.currentThread());
        RankRunner runner = new RankRunner(world, shared, tolerance);
        for (List<Case> batch : batches) {
            try {
                ScopedValue.where(BATCH, batch).run(() -> runner.run(batch));
            } catch (RankRunner.Mismatch e) {
                record(new CaseFailure(batch, "On rank " + world.rank() + ", " + e.getMessage() + ".", null));
                throw e;
            } catch (RuntimeException | Error e) {
                record(new CaseFailure(batch, "Rank " + world.rank() + " threw " + e, e));
                throw e;
            }
            finished.incrementAndGet(world.rank());
        }
        // A rank that left would fail those that wait for it, and so hide that they hang.
        while (first.get() == null
                && progress() < ranks * batches.size()
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(500_000);
        }
    }

    private void watch(Thread job, Duration patience) throws InterruptedException {
        for (int seen = 0; !job.join(patience); seen = progress()) {
            if (progress() == seen) {
                List<Integer> stuck = IntStream.range(0, ranks)
                        .filter(rank -> finished.get(rank) == slowest())
                        .boxed()
                        .toList();
                String where = threads.isEmpty()
                        ? "still starting"
                        : slowest() == batches.size() ? "still closing" : "still in the call";
                record(new CaseFailure(
                        slowestBatch(),
                        "It hangs: after " + patience.toMillis() + " ms, ranks " + stuck + " are " + where + ".",
                        null));
                threads.forEach(Thread::interrupt);
                job.interrupt();
                job.join(TIME_TO_END);
                return;
            }
        }
    }

    /** Keeps the earliest failure, unless that is only the consequence of a failure on another rank. */
    private void record(CaseFailure failure) {
        first.accumulateAndGet(
                failure,
                (old, _) -> old == null || (isConsequence(old) && failure.cause() != null && !isConsequence(failure))
                        ? failure
                        : old);
    }

    private static boolean isConsequence(CaseFailure failure) {
        return failure.cause() instanceof RankFailedException;
    }

    private int progress() {
        return IntStream.range(0, ranks).map(finished::get).sum();
    }

    private int slowest() {
        return IntStream.range(0, ranks).map(finished::get).min().orElseThrow();
    }

    private List<Case> slowestBatch() {
        return batches.get(Math.min(slowest(), batches.size() - 1));
    }
}
