package dev.tutti.runtime.job;

import dev.tutti.BadArgumentException;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.FileFailedException;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.ThreadBootstrap;
import dev.tutti.runtime.progress.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A job whose ranks are threads of this JVM. */
final class ThreadJob<T extends @Nullable Object> {
    /** How long ranks have to notice that the job is over before they are interrupted. */
    private static final long INTERRUPT_AFTER_MILLIS = 1_000;

    private record Failure(int rank, Throwable thrown) {
        /** Returns whether it only reports another rank's failure. */
        boolean isSecondary() {
            return thrown instanceof RankFailedException || thrown instanceof CommunicatorFailedException;
        }

        /** Returns whether any rank may have caused it, as with a deadlock or a disagreement. */
        boolean isShared() {
            return thrown instanceof FileFailedException
                    || (thrown.getClass() == TuttiException.class && thrown.getCause() == null);
        }

        /** Returns whether it is the program's own, and a collective close then failed on the way out. */
        boolean failedToClose() {
            return (thrown instanceof BadArgumentException || !(thrown instanceof TuttiException))
                    && Arrays.stream(thrown.getSuppressed()).anyMatch(TuttiException.class::isInstance);
        }

        TuttiException toException() {
            if (thrown instanceof TuttiException own) {
                return own;
            }
            TuttiException wrapped = new RankFailedException(rank, "Rank " + rank + " failed: " + thrown);
            wrapped.initCause(thrown);
            return wrapped;
        }
    }

    private final int size;
    private final Configuration configuration;
    private final int hostCores;
    private final Tutti.RankFunction<T> program;
    private final ThreadBootstrap bootstrap;
    private final List<T> results;
    private final List<Thread> threads = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private int running;

    @SuppressWarnings("NullAway") // Every place is filled before the list is handed out.
    ThreadJob(int size, Configuration configuration, int hostCores, Tutti.RankFunction<T> program) {
        this.size = size;
        this.configuration = configuration;
        this.hostCores = hostCores;
        this.program = program;
        bootstrap = new ThreadBootstrap(size);
        results = new ArrayList<>(Collections.nCopies(size, null));
    }

    List<T> run() {
        bootstrap.setWaitingThread(Thread.currentThread());
        startRanks();
        awaitEndOrFailure();
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(INTERRUPT_AFTER_MILLIS);
        threads.forEach(thread -> Threads.join(thread, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())));
        threads.forEach(Thread::interrupt);
        threads.forEach(Threads::join);
        return outcome();
    }

    private synchronized void startRanks() {
        for (int rank = 0; rank < size && failures.isEmpty(); rank++) {
            int own = rank;
            try {
                threads.add(Thread.ofPlatform().name("tutti-rank-" + rank).start(() -> runRank(own)));
                running++;
            } catch (OutOfMemoryError noMoreThreads) {
                fail(rank, noMoreThreads);
            }
        }
    }

    private synchronized void awaitEndOrFailure() {
        try {
            while (running > 0 && failures.isEmpty()) {
                wait();
            }
        } catch (InterruptedException e) {
            TuttiException cause =
                    new TuttiException("The thread that ran the job was interrupted.\n" + bootstrap.status(), e);
            Thread.currentThread().interrupt();
            failures.add(new Failure(0, cause));
            bootstrap.abort(cause);
        }
    }

    private synchronized List<T> outcome() {
        if (failures.isEmpty()) {
            return Collections.unmodifiableList(results);
        }
        // A rank can report another's failure a moment before that one does, so the rank that it names is blamed.
        Failure first = failures.getFirst();
        int origin = switch (first.thrown()) {
            case RankFailedException lost -> lost.rank();
            case CommunicatorFailedException failed -> failed.rank();
            default -> first.rank();
        };
        Failure cause = failures.stream()
                .filter(failure -> failure.rank() == origin && !failure.isSecondary())
                .findFirst()
                .orElse(first);
        if (cause.isShared()) {
            // The others see a deadlock or a disagreement while a rank that has thrown waits to close a file or a
            // window.
            cause = failures.stream().filter(Failure::failedToClose).findFirst().orElse(cause);
        }
        if (cause.thrown() instanceof AssertionError assertion) {
            // Test runners tell a failure from an error by its class, and take the expected and actual values from it.
            assertion.addSuppressed(new RankFailedException(cause.rank(), "Rank " + cause.rank() + " failed."));
            throw assertion;
        }
        throw cause.toException();
    }

    private void runRank(int rank) {
        try (Job job = RankJob.join(bootstrap.client(rank), configuration, hostCores, () -> {})) {
            try {
                finish(rank, program.run(job.world()));
            } catch (Throwable thrown) {
                // Before the job is closed, or the others would hear that this rank has merely left.
                fail(rank, thrown);
            }
        } catch (Throwable thrown) {
            fail(rank, thrown);
        } finally {
            rankEnded();
        }
    }

    private synchronized void finish(int rank, T result) {
        results.set(rank, result);
    }

    private synchronized void fail(int rank, Throwable thrown) {
        Failure failure = new Failure(rank, thrown);
        failures.add(failure);
        if (failures.size() == 1) {
            bootstrap.abort(
                    failure.isSecondary()
                            ? failure.toException()
                            : new RankFailedException(rank, "Rank " + rank + " failed: " + thrown));
        }
        notifyAll();
    }

    private synchronized void rankEnded() {
        running--;
        notifyAll();
    }
}
