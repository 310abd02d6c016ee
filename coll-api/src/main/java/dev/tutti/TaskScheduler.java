package dev.tutti;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The master's queue of a {@link TaskPool}: it gives each idle worker the next task. Futures are completed outside its
 * lock, because their dependents are the program's code.
 */
final class TaskScheduler<R> {
    /** The master's handle on a worker, which reports back through {@link #finished} and {@link #lost}. */
    interface Worker {
        /** Hands over an encoded task without waiting. Returns false if the worker is known to be lost. */
        boolean start(Data task);

        /** Lets the worker go. It is called once. */
        void release();
    }

    private static final class Submission<R> {
        final Data task;
        final CompletableFuture<R> future = new CompletableFuture<>();
        int workersLost;

        Submission(Data task) {
            this.task = task;
        }
    }

    private final int attempts;
    private final Deque<Submission<R>> queue = new ArrayDeque<>();
    private final Set<Worker> workers = new LinkedHashSet<>();
    private final Deque<Worker> idle = new ArrayDeque<>();
    private final Map<Worker, Submission<R>> running = new HashMap<>();
    private final Set<Submission<R>> unfinished = ConcurrentHashMap.newKeySet();

    /** What tasks fail with while there is no worker. Null while they wait for a newcomer. */
    private @Nullable TuttiException noWorkers;

    private boolean replacesWorkers;
    private boolean closed;

    TaskScheduler(int attempts, boolean replacesWorkers) {
        this.attempts = attempts;
        this.replacesWorkers = replacesWorkers;
        noWorkers = replacesWorkers ? null : new TuttiException("The pool has no workers: all ranks but 0 are gone.");
    }

    synchronized CompletableFuture<R> submit(Data task) {
        if (closed) {
            throw new TuttiException("The pool is closed, and takes no more tasks.");
        }
        if (noWorkers != null) {
            return CompletableFuture.failedFuture(noWorkers);
        }
        Submission<R> submission = new Submission<>(task);
        unfinished.add(submission);
        var _ = submission.future.whenComplete((_, _) -> unfinished.remove(submission));
        queue.add(submission);
        dispatch();
        return submission.future;
    }

    synchronized int workers() {
        return workers.size();
    }

    synchronized void add(Worker worker) {
        workers.add(worker);
        idle.add(worker);
        noWorkers = null;
        dispatch();
    }

    /** Gives a worker its next task, and returns the future of the one that it has finished. */
    synchronized CompletableFuture<R> finished(Worker worker) {
        Submission<R> done = running.remove(worker);
        if (done == null) {
            // The pool was closed while the worker ran a cancelled task.
            return new CompletableFuture<>();
        }
        // This worker has not gone to sleep yet, and so answers soonest.
        idle.addFirst(worker);
        dispatch();
        return done.future;
    }

    /** Drops a worker, and queues its task again if that has attempts left. */
    void lost(Worker worker, int rank, String how) {
        if (drop(worker, rank, how)) {
            LoggerFactory.getLogger(TaskPool.class).info("The pool has lost a worker. {}", how);
            worker.release();
        }
    }

    /** Notes that no newcomer will come any more. */
    synchronized void stopReplacing(TuttiException cause) {
        replacesWorkers = false;
        failIfNoWorkers(cause);
    }

    /** If there is no worker, fails the queued tasks, and those that are submitted until one is added. */
    synchronized void failIfNoWorkers(TuttiException cause) {
        if (workers.isEmpty()) {
            noWorkers = cause;
            queue.forEach(task -> fail(task.future, cause));
            queue.clear();
        }
    }

    /** Refuses further tasks, and waits for all futures. On an interrupt it cancels them, and returns false. */
    boolean drain() {
        synchronized (this) {
            closed = true;
        }
        for (Submission<R> task : unfinished) {
            try {
                var _ = task.future.get();
            } catch (ExecutionException | CancellationException _) {
                // That is for the future's owner.
            } catch (InterruptedException _) {
                unfinished.forEach(left -> left.future.cancel(false));
                return false;
            }
        }
        return true;
    }

    void releaseWorkers() {
        List<Worker> all;
        synchronized (this) {
            all = new ArrayList<>(workers);
            workers.clear();
            idle.clear();
            running.clear();
            queue.clear();
        }
        all.forEach(Worker::release);
    }

    private synchronized boolean drop(Worker worker, int rank, String how) {
        if (!workers.remove(worker)) {
            return false;
        }
        idle.remove(worker);
        Submission<R> task = running.remove(worker);
        if (task != null && ++task.workersLost < attempts) {
            retry(task);
        } else if (task != null) {
            String givenUp = "The task is given up, as each attempt (" + attempts + " in all) has lost its worker. ";
            fail(task.future, new RankFailedException(rank, givenUp + how));
        }
        if (!replacesWorkers) {
            failIfNoWorkers(new TuttiException("The pool has lost its last worker. " + how));
        }
        return true;
    }

    private void retry(Submission<R> task) {
        // The task may be what kills workers, so the last one that there will be does all others first.
        if (workers.size() == 1 && !replacesWorkers) {
            queue.addLast(task);
        } else {
            queue.addFirst(task);
        }
        dispatch();
    }

    private void dispatch() {
        while (!queue.isEmpty() && !idle.isEmpty()) {
            if (queue.element().future.isDone()) {
                queue.remove();
            } else {
                Worker worker = idle.remove();
                if (worker.start(queue.element().task)) {
                    running.put(worker, queue.remove());
                }
            }
        }
    }

    /** Each future gets a thread, since one's dependents may wait for another. */
    private static void fail(CompletableFuture<?> future, TuttiException cause) {
        inBackground(() -> future.completeExceptionally(cause));
    }

    static void inBackground(Runnable action) {
        Thread.ofVirtual().name("tutti-pool").start(action);
    }
}
