package dev.tutti;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * An executor whose workers are ranks, and which outlives them. Rank 0 of a communicator is the master, and submits
 * tasks; each other rank runs one at a time.
 *
 * {@snippet :
 * try (TaskPool<Integer, Long> pool = TaskPool.builder(Codec.INT, Codec.LONG, n -> countPrimes(n)).open(world)) {
 *     if (world.rank() == 0) {
 *         IO.println(pool.submit(1_000_000).join());
 *     }
 * }
 * }
 *
 * <p>The task of a worker that is lost runs again on another, so it must be safe to repeat. Any thread may call the
 * pool's methods.
 *
 * @param <T> the tasks' type
 * @param <R> the results' type
 */
public final class TaskPool<T, R> implements AutoCloseable {
    /**
     * What a worker does with a task.
     *
     * @param <T> the tasks' type
     * @param <R> the results' type
     */
    @FunctionalInterface
    public interface Work<T, R> {
        /** Returns the task's result, which is not null. */
        R run(T task) throws Exception;
    }

    /**
     * Sets up pools.
     *
     * @param <T> the tasks' type
     * @param <R> the results' type
     */
    public static final class Builder<T, R> {
        private final TaskRunner<T, R> runner;
        private int attempts = 3;

        /** Null unless workers are replaced. */
        private @Nullable Duration patience;

        private Builder(TaskRunner<T, R> runner) {
            this.runner = runner;
        }

        /** Sets how many workers may be lost while they run one task, before its future fails. The default is 3. */
        public Builder<T, R> attempts(int attempts) {
            if (attempts < 1) {
                throw new BadArgumentException("attempts", attempts + " is less than 1.");
            }
            this.attempts = attempts;
            return this;
        }

        /** As {@link #replaceWorkers(Duration)}, with ten minutes. */
        public Builder<T, R> replaceWorkers() {
            return replaceWorkers(Duration.ofMinutes(10));
        }

        /**
         * Has the master {@linkplain Communicator#grow start} a rank for each lost worker, where the job can, and
         * {@linkplain Communicator#admit admit} any that others start. The other workers go on meanwhile.
         *
         * <p>A newcomer runs the program from its start, and must open the same pools on its {@link Job#world}. It works
         * in the one that took it in, and passes through the others. Any other call on its world throws.
         *
         * @param patience how long tasks wait for a newcomer when no worker is left
         */
        public Builder<T, R> replaceWorkers(Duration patience) {
            if (patience.isNegative()) {
                throw new BadArgumentException("patience", patience + " is negative.");
            }
            this.patience = patience;
            return this;
        }

        /**
         * Opens a pool. All living ranks of the communicator call this; others may have died. On rank 0 it returns when
         * they have. On the others it runs tasks, and returns when rank 0 has closed the pool. A rank that is alone runs its
         * tasks itself, in a thread.
         *
         * @throws RankFailedException on the workers, if rank 0 dies or leaves the job with the pool open
         */
        public TaskPool<T, R> open(Communicator communicator) {
            if (communicator instanceof Intercommunicator) {
                throw new BadArgumentException("communicator", "is an intercommunicator. Merge it first.");
            }
            PoolEnrolment enrolment = new PoolEnrolment(communicator.job(), patience != null);
            if (communicator.rank() != PoolProtocol.MASTER) {
                enrolment.enrol(communicator).ifPresent(runner::serve);
                return new TaskPool<>(runner.tasks(), null, null);
            }
            TaskScheduler<R> scheduler = new TaskScheduler<>(attempts, patience != null);
            List<RemoteWorker<R>> workers = RemoteWorker.of(enrolment.found(communicator), runner.results(), scheduler);
            if (communicator.size() == 1) {
                scheduler.add(new LocalWorker<>(runner, communicator.group().jobRanks()[0], scheduler));
            }
            workers.forEach(scheduler::add);
            workers.forEach(RemoteWorker::listen);
            if (patience == null) {
                return new TaskPool<>(runner.tasks(), scheduler, null);
            }
            WorkerRecruiter<R> recruiter =
                    new WorkerRecruiter<>(communicator, enrolment, runner.results(), scheduler, patience);
            recruiter.start();
            return new TaskPool<>(runner.tasks(), scheduler, recruiter);
        }
    }

    private final Codec<T> tasks;

    /** Null on a worker. */
    private final @Nullable TaskScheduler<R> scheduler;

    private final @Nullable WorkerRecruiter<R> recruiter;

    private TaskPool(Codec<T> tasks, @Nullable TaskScheduler<R> scheduler, @Nullable WorkerRecruiter<R> recruiter) {
        this.tasks = tasks;
        this.scheduler = scheduler;
        this.recruiter = recruiter;
    }

    /** Returns a builder of pools whose tasks and results travel through these codecs. */
    public static <T, R> Builder<T, R> builder(Codec<T> tasks, Codec<R> results, Work<T, R> work) {
        return new Builder<>(new TaskRunner<>(tasks, results, work));
    }

    /**
     * Queues a task, and returns its future. The task is encoded at once, and may then be changed. The future fails
     * with:
     *
     * <ul>
     *   <li>{@link TaskFailedException}, if the work or a codec threw on the worker. The task is not run again.
     *   <li>{@link RankFailedException}, if all of its {@linkplain Builder#attempts attempts} have lost their workers.
     *   <li>{@link TuttiException}, if no worker is left, or the result cannot be decoded.
     * </ul>
     *
     * <p>Cancelling the future keeps a queued task from starting. A running one goes on, and its result is dropped. The
     * future's dependents run on a virtual thread, and may submit tasks and wait for them.
     *
     * @throws TuttiException if the pool is closed, this rank is not its master, or the codec refuses the task
     */
    public CompletableFuture<R> submit(T task) {
        if (scheduler == null) {
            throw new TuttiException("Only rank 0 submits tasks. On the other ranks, open() runs them, and returns when"
                    + " rank 0 has closed the pool.");
        }
        return scheduler.submit(EncodedValue.pack(tasks, task).copy().markedData(tasks));
    }

    /** Returns how many workers the pool has now, busy or not. It is 0 once the pool is closed. */
    public int workers() {
        return scheduler == null ? 0 : scheduler.workers();
    }

    /**
     * Refuses further tasks, waits until all futures are done, and releases the workers. An interrupt cancels the
     * futures that are left, and leaves the thread's flag set.
     */
    @Override
    public void close() {
        if (scheduler == null) {
            return;
        }
        // The flag is cleared meanwhile, since it would cut short the messages that release the workers.
        boolean interrupted = !scheduler.drain() || Thread.interrupted();
        if (recruiter != null) {
            interrupted = recruiter.stop(interrupted);
        }
        scheduler.releaseWorkers();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
