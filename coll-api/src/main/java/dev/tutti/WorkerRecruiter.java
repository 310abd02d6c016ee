package dev.tutti;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings new workers into a {@link TaskPool}, in a thread of the master. It grows a communicator of the master alone, so
 * the other workers take no part, and their tasks are not held up.
 */
final class WorkerRecruiter<R> {
    private static final Logger LOG = LoggerFactory.getLogger(TaskPool.class);
    private static final long POLL_MILLIS = 100;

    /** After so many starts in a row have failed, tasks no longer wait for one. */
    private static final int MOST_FAILED_STARTS = 3;

    /** The pause after a failed start doubles so many times, to about a minute. */
    private static final int MOST_DOUBLINGS = 9;

    private final Communicator alone;
    private final int wanted;
    private final PoolEnrolment enrolment;
    private final Codec<R> results;
    private final TaskScheduler<R> scheduler;
    private final Duration patience;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread = Thread.ofVirtual().name("tutti-pool").unstarted(this::run);

    private boolean canGrow = true;
    private int failedStarts;
    private long nextStart = System.nanoTime();
    private long lastHadWorkers = System.nanoTime();
    private @Nullable TuttiException lastFailure;

    WorkerRecruiter(
            Communicator founders,
            PoolEnrolment enrolment,
            Codec<R> results,
            TaskScheduler<R> scheduler,
            Duration patience) {
        alone = founders.job().self().dup();
        wanted = founders.size() - 1;
        this.enrolment = enrolment;
        this.results = results;
        this.scheduler = scheduler;
        this.patience = patience;
    }

    void start() {
        thread.start();
    }

    /**
     * Ends the thread. Unless the caller is or gets interrupted, which this returns, a start that is under way is
     * finished first, so that the newcomers end as any worker does.
     */
    boolean stop(boolean interrupted) {
        stopped.countDown();
        while (thread.isAlive()) {
            if (interrupted) {
                thread.interrupt();
            }
            try {
                thread.join();
            } catch (InterruptedException _) {
                interrupted = true;
            }
        }
        return interrupted;
    }

    private void run() {
        try (alone) {
            while (!stopped.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                // This throws once the job is closed.
                var _ = alone.failedRanks();
                grow();
                admit();
                checkPatience();
            }
        } catch (InterruptedException _) {
            // The pool is being closed.
        } catch (RuntimeException | Error e) {
            scheduler.stopReplacing(new TuttiException("The pool has no workers, and can get none: " + e, e));
        }
    }

    private void grow() {
        int missing = wanted - scheduler.workers();
        if (missing <= 0 || !canGrow || System.nanoTime() - nextStart < 0) {
            return;
        }
        try {
            employ(alone.grow(missing));
            failedStarts = 0;
        } catch (ConfigurationException e) {
            canGrow = false;
            lastFailure = e;
            LOG.info("The pool cannot start workers, and waits for processes with TUTTI_RANK=new. {}", e.getMessage());
        } catch (TuttiException e) {
            lastFailure = e;
            failedStarts++;
            nextStart = System.nanoTime()
                    + TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS << Math.min(failedStarts, MOST_DOUBLINGS));
            LOG.warn("The pool could not start a worker, and will try again. {}", e.getMessage());
        }
    }

    private void admit() {
        try {
            Communicator larger = alone.admit();
            if (larger.size() > 1) {
                employ(larger);
            }
        } catch (TuttiException e) {
            lastFailure = e;
            LOG.warn("The pool could not admit a worker. {}", e.getMessage());
        }
    }

    /** Adds the newcomers to the pool, and throws if one has failed on its way there. */
    private void employ(Communicator larger) {
        int newcomers = larger.size() - 1;
        List<RemoteWorker<R>> workers = RemoteWorker.of(enrolment.recruit(larger), results, scheduler);
        TuttiException failure = workers.size() == newcomers
                ? null
                : new TuttiException("A newcomer ended before its program opened the pool.");
        for (RemoteWorker<R> worker : workers) {
            try {
                worker.awaitReady();
                scheduler.add(worker);
                worker.listen();
                lastHadWorkers = System.nanoTime();
            } catch (TuttiException e) {
                worker.release();
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void checkPatience() {
        if (scheduler.workers() > 0) {
            lastHadWorkers = System.nanoTime();
        } else if (failedStarts >= MOST_FAILED_STARTS) {
            scheduler.failIfNoWorkers(new TuttiException(
                    "The pool has no workers, and " + failedStarts + " starts of new ones have failed.", lastFailure));
        } else if (Duration.ofNanos(System.nanoTime() - lastHadWorkers).compareTo(patience) >= 0) {
            scheduler.failIfNoWorkers(new TuttiException(
                    "The pool has no workers, and none has come in the " + patience.toSeconds()
                            + " s that replaceWorkers allows.",
                    lastFailure));
        }
    }
}
