package dev.tutti.runtime.job;

import dev.tutti.BadArgumentException;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.FileFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.ThreadBootstrap;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.progress.Threads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    final Configuration configuration;

    private final int size;
    private final int hostCores;
    private final Tutti.RankFunction<T> program;
    private final ThreadBootstrap bootstrap;
    private final ThreadStarter starter;

    // Guarded by this. The first three are by the ranks' numbers, of which a failed join leaves some unused.
    private final List<@Nullable T> results = new ArrayList<>();
    private final BitSet finished = new BitSet();
    private final Map<Integer, RankJob> jobs = new HashMap<>();
    private final List<Thread> threads = new ArrayList<>();
    private final List<Failure> failures = new ArrayList<>();
    private @Nullable TuttiException abort;
    private int running;

    ThreadJob(int size, Configuration configuration, Environment environment, Tutti.RankFunction<T> program) {
        this.size = size;
        this.configuration = configuration;
        this.program = program;
        hostCores = environment.hostCores();
        bootstrap = new ThreadBootstrap(size, environment.get(Environment.SECRET));
        starter = new ThreadStarter(this, bootstrap, size);
    }

    List<T> run() {
        bootstrap.setWaitingThread(Thread.currentThread());
        startRanks();
        awaitEndOrFailure();
        failCalls();
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(INTERRUPT_AFTER_MILLIS);
        threads.forEach(thread -> Threads.join(thread, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime())));
        threads.forEach(Thread::interrupt);
        threads.forEach(Threads::join);
        starter.close();
        return outcome();
    }

    /** Starts a rank of a later domain. None starts once the job has failed, so the list of threads is then fixed. */
    void startNewcomer(Invitation invitation, int rank, int number) {
        try {
            synchronized (this) {
                if (abort == null) {
                    threads.removeIf(thread -> !thread.isAlive());
                    start(number, () -> runNewcomer(invitation, rank, number));
                    return;
                }
            }
            starter.exited(number, "was not started, since the job has failed");
        } catch (OutOfMemoryError noMoreThreads) {
            starter.exited(number, "could not start: " + noMoreThreads);
        }
    }

    /** Returns those that have joined, and not ended. */
    synchronized List<RankJob> ranks() {
        return List.copyOf(jobs.values());
    }

    private void start(int number, Runnable rank) {
        threads.add(Thread.ofPlatform().name("tutti-rank-" + number).start(rank));
        running++;
    }

    /** Passes a failure on to the later domains, which the first one's bootstrap does not reach. */
    private void failCalls() {
        TuttiException cause;
        List<RankJob> open;
        synchronized (this) {
            cause = abort;
            open = List.copyOf(jobs.values());
        }
        if (cause != null) {
            open.forEach(job -> job.failCalls(cause));
        }
    }

    private synchronized void startRanks() {
        for (int rank = 0; rank < size && failures.isEmpty(); rank++) {
            int own = rank;
            try {
                start(rank, () -> runFirstRank(own));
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
            abort = cause;
            bootstrap.abort(cause);
        }
    }

    private synchronized List<T> outcome() {
        if (failures.isEmpty()) {
            return results();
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

    private void runFirstRank(int rank) {
        try {
            runProgram(rank, rankJob(bootstrap.client(rank)).join());
        } catch (Throwable thrown) {
            fail(rank, thrown);
        } finally {
            rankEnded(rank);
        }
    }

    private void runNewcomer(Invitation invitation, int rank, int number) {
        String secret = bootstrap.secretText();
        try {
            JoinSettings settings = RankSettings.forJoin(number, configuration);
            runProgram(
                    number,
                    rankJob(ProcessBootstrap.joinInvited(invitation, rank, secret, settings))
                            .joinLate(secret));
        } catch (Throwable thrown) {
            // That fails the call that it was started by, and not the job.
            starter.exited(number, "could not join: " + thrown.getMessage());
        } finally {
            rankEnded(number);
        }
    }

    private RankJob rankJob(BootstrapClient client) {
        return new RankJob(client, configuration, hostCores, size, () -> {}).startedBy(starter);
    }

    private void runProgram(int number, RankJob job) {
        try (job) {
            try {
                joined(number, job);
                finish(number, program.run(job.world()));
            } catch (Throwable thrown) {
                // Before the job is closed, or the others would hear that this rank has merely left.
                fail(number, thrown);
                failCalls();
            }
        } catch (Throwable thrown) {
            fail(number, thrown);
        }
    }

    private void joined(int number, RankJob job) {
        TuttiException cause;
        synchronized (this) {
            jobs.put(number, job);
            cause = abort;
        }
        if (cause != null) {
            job.failCalls(cause);
        }
    }

    private synchronized void finish(int number, T result) {
        while (results.size() <= number) {
            results.add(null);
        }
        results.set(number, result);
        finished.set(number);
    }

    @SuppressWarnings("NullAway") // What a rank has returned is a T.
    private List<T> results() {
        List<T> returned = new ArrayList<>();
        for (int number = finished.nextSetBit(0); number >= 0; number = finished.nextSetBit(number + 1)) {
            returned.add(results.get(number));
        }
        return Collections.unmodifiableList(returned);
    }

    private synchronized void fail(int rank, Throwable thrown) {
        Failure failure = new Failure(rank, thrown);
        failures.add(failure);
        if (failures.size() == 1) {
            abort = failure.isSecondary()
                    ? failure.toException()
                    : new RankFailedException(rank, "Rank " + rank + " failed: " + thrown);
            bootstrap.abort(abort);
        }
        notifyAll();
    }

    private void rankEnded(int number) {
        starter.exited(number, "has ended");
        synchronized (this) {
            jobs.remove(number);
            running--;
            notifyAll();
        }
    }
}
