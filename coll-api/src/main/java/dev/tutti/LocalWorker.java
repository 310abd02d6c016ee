package dev.tutti;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * The worker of a {@link TaskPool} of one rank: a thread of the master. Tasks and results pass through their codecs all
 * the same, so a program behaves as it will on more ranks.
 */
final class LocalWorker<T, R> implements TaskScheduler.Worker {
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("tutti-pool-worker").factory());
    private final TaskRunner<T, R> runner;
    private final int jobRank;
    private final TaskScheduler<R> scheduler;

    LocalWorker(TaskRunner<T, R> runner, int jobRank, TaskScheduler<R> scheduler) {
        this.runner = runner;
        this.jobRank = jobRank;
        this.scheduler = scheduler;
    }

    @Override
    public boolean start(Data task) {
        thread.execute(() -> {
            TaskRunner.Outcome outcome = runner.run(() -> decode(runner.tasks(), task));
            TaskScheduler.inBackground(() -> finish(outcome));
        });
        return true;
    }

    @Override
    public void release() {
        thread.shutdownNow();
    }

    /** The result is decoded before the next task starts, which may reuse its array. */
    private void finish(TaskRunner.Outcome outcome) {
        List<String> report = outcome.report();
        try {
            if (outcome.result() == null) {
                throw new TaskFailedException(jobRank, report.get(0), report.get(1), report.get(2));
            }
            R result = decode(runner.results(), outcome.result().data());
            scheduler.finished(this).complete(result);
        } catch (RuntimeException | Error e) {
            scheduler.finished(this).completeExceptionally(e);
        }
    }

    private <V> V decode(Codec<V> codec, Data encoded) {
        ExpectedValue<V> value = new ExpectedValue<>(codec);
        encoded.copyTo(value.allocate(encoded.bytes()));
        return value.decode(jobRank);
    }
}
