package dev.tutti;

import static dev.tutti.PoolProtocol.READY;
import static dev.tutti.PoolProtocol.REPORT;
import static dev.tutti.PoolProtocol.REPORTS;
import static dev.tutti.PoolProtocol.RESULT;
import static dev.tutti.PoolProtocol.STOP;
import static dev.tutti.PoolProtocol.TASK;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The master's handle on a worker of a {@link TaskPool}. A receive from that rank is always posted, so its end is noticed
 * also while it is idle, and also if it leaves the job, which a receive from any source would miss.
 */
final class RemoteWorker<R> implements TaskScheduler.Worker {
    /** A request's future completes up to a millisecond late, so the report of a short task is polled for. */
    private static final long POLL_NANOS = 300_000;

    private final Communicator team;
    private final int rank;
    private final int jobRank;
    private final Codec<R> results;
    private final TaskScheduler<R> scheduler;

    /** How many of the communicator's workers are not released yet. */
    private final AtomicInteger teamSize;

    private RemoteWorker(
            Communicator team,
            int rank,
            int jobRank,
            Codec<R> results,
            TaskScheduler<R> scheduler,
            AtomicInteger teamSize) {
        this.team = team;
        this.rank = rank;
        this.jobRank = jobRank;
        this.results = results;
        this.scheduler = scheduler;
        this.teamSize = teamSize;
    }

    /** Returns the other ranks of a communicator, which is closed when all of them are released. */
    static <R> List<RemoteWorker<R>> of(Communicator team, Codec<R> results, TaskScheduler<R> scheduler) {
        int[] jobRanks = team.group().jobRanks();
        AtomicInteger teamSize = new AtomicInteger(jobRanks.length - 1);
        List<RemoteWorker<R>> workers = new ArrayList<>();
        for (int rank = 1; rank < jobRanks.length; rank++) {
            workers.add(new RemoteWorker<>(team, rank, jobRanks[rank], results, scheduler, teamSize));
        }
        if (workers.isEmpty()) {
            team.close();
        }
        return workers;
    }

    /** Waits until a newcomer's program has reached the pool. */
    void awaitReady() {
        team.recv(Data.empty(), rank, READY);
    }

    /** Takes the worker's next report, in a thread of its own. */
    void listen() {
        TaskScheduler.inBackground(this::takeReport);
    }

    @Override
    public boolean start(Data task) {
        try {
            // Whatever else fails the send fails the posted receive too, or is reported by the worker.
            boolean _ = team.isend(task, rank, TASK).test();
            return true;
        } catch (TuttiException e) {
            return !(e instanceof RankFailedException);
        }
    }

    @Override
    public void release() {
        try {
            team.send(Data.empty(), rank, STOP);
        } catch (TuttiException _) {
            // The worker is gone, or the job is over.
        }
        if (teamSize.decrementAndGet() == 0) {
            team.close();
        }
    }

    private void takeReport() {
        List<String> report;
        try {
            report = nextReport();
        } catch (TuttiException e) {
            scheduler.lost(this, jobRank, String.valueOf(e.getMessage()));
            return;
        }
        switch (report.size()) {
            case 0 -> takeResult();
            case 3 -> finish(null, new TaskFailedException(jobRank, report.get(0), report.get(1), report.get(2)));
            default -> scheduler.lost(this, jobRank, "Rank " + jobRank + " has stopped: " + report.getFirst());
        }
    }

    /** It waits on the future, where neither {@code job_timeout} nor the search for hangs takes a long task for a hang. */
    private List<String> nextReport() {
        ValueRequest<List<String>> report = team.irecv(REPORTS, rank, REPORT);
        long start = System.nanoTime();
        while (!report.test()) {
            if (System.nanoTime() - start > POLL_NANOS) {
                var _ = report.future().exceptionally(_ -> Status.EMPTY).join();
            }
        }
        return report.value();
    }

    private void takeResult() {
        R result;
        try {
            result = team.irecv(results, rank, RESULT).value();
        } catch (RankFailedException e) {
            scheduler.lost(this, jobRank, String.valueOf(e.getMessage()));
            return;
        } catch (RuntimeException | Error e) {
            finish(null, e);
            return;
        }
        finish(result, null);
    }

    /** The worker is busy again before the future's dependents run. */
    private void finish(@Nullable R result, @Nullable Throwable failure) {
        CompletableFuture<R> future = scheduler.finished(this);
        listen();
        if (failure != null) {
            future.completeExceptionally(failure);
        } else {
            future.complete(result);
        }
    }
}
