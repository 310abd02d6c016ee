package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one rank was doing at one moment.
 *
 * @param calls those that threads wait in, and then unfinished requests
 * @param framesSentTo for each of the question's receivers, the frames that hold all that it was sent, or -1
 */
public record Snapshot(
        JobStatus.State state,
        String detail,
        Counters counters,
        List<Call> calls,
        List<Unmatched> unmatched,
        List<CallLog> logs,
        List<Long> framesSentTo) {
    /**
     * What shows whether a rank moves. Frames are those to and from the ranks that are not gone.
     *
     * @param jvm the same for the ranks of one JVM
     * @param blocked whether threads wait, all are listed, and each has looked in vain since the last snapshot
     * @param full whether it holds a sender up because it is at {@code job_backlog_limit}
     */
    public record Counters(
            long jvm, long activity, long framesSent, long framesReceived, int gone, boolean blocked, boolean full) {}

    /**
     * A call that has not ended.
     *
     * @param threadId of the thread that waits in it, or 0 for a request
     * @param waitsForAll false if any one of its needs ends it
     */
    public record Call(
            String description,
            List<WaitDependency> needs,
            boolean waitsForAll,
            long threadId,
            String thread,
            String source,
            long millis) {}

    /** A message that no receive has matched. */
    public record Unmatched(long communicator, JobStatus.Unmatched message) {}

    /** Returns the snapshot of a rank of which no more is known. */
    public static Snapshot of(JobStatus.State state, String detail) {
        return new Snapshot(
                state, detail, new Counters(0, 0, 0, 0, 0, false, false), List.of(), List.of(), List.of(), List.of());
    }

    /** Returns that of a rank that waits in another domain, which has seen so much activity. */
    Snapshot waitingElsewhere(String description, long activity) {
        Counters both = new Counters(
                counters.jvm(),
                counters.activity() + activity,
                counters.framesSent(),
                counters.framesReceived(),
                counters.gone(),
                false,
                counters.full());
        return new Snapshot(JobStatus.State.WAITING, description, both, calls, unmatched, logs, framesSentTo);
    }

    boolean isGone() {
        return state == JobStatus.State.LEFT || state == JobStatus.State.FAILED;
    }

    List<Call> waits() {
        return calls.stream().filter(call -> call.threadId() != 0).toList();
    }

    @Nullable
    CallLog log(long communicator) {
        for (CallLog log : logs) {
            if (log.communicator() == communicator) {
                return log;
            }
        }
        return null;
    }
}
