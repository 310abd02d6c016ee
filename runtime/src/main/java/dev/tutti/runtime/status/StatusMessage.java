package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import java.util.List;

/** What a rank's {@link StallWatch} and the coordinator's {@link JobMonitor} tell each other. */
public sealed interface StatusMessage {
    /** From a rank: one of its calls has been pending for a second. */
    record Stalled() implements StatusMessage {}

    /** From a rank: it wants a {@link Report}. */
    record ReportWanted(long id) implements StatusMessage {}

    /**
     * From a rank, for a {@link Question}.
     *
     * @param others the threads of its JVM that could yet call Tutti; any, unless it has searched
     */
    record Answer(long round, Snapshot snapshot, OtherCallers.Found others) implements StatusMessage {}

    /**
     * Asks a rank for a snapshot.
     *
     * @param communicators whose logs it must include
     * @param receivers the ranks for which it must count the frames that it has sent
     * @param withSources whether to look up source lines
     * @param ranksInJvm above 0, it must search its JVM, which has so many of the job's ranks, for other callers
     * @param waitingThreads the threads of that JVM that wait for the job
     */
    record Question(
            long round,
            List<Long> communicators,
            List<Integer> receivers,
            boolean withSources,
            int ranksInJvm,
            List<Long> waitingThreads)
            implements StatusMessage {}

    record Report(long id, JobStatus status) implements StatusMessage {}

    /** The rank must fail its collectives on a communicator. */
    record Disagreement(long communicator, String text) implements StatusMessage {}

    /** A sender has closed a communicator, and so many frames hold all that it sent to this rank. */
    record SenderClosed(long communicator, int sender, long frames, String text) implements StatusMessage {}

    /** The rank must fail its waits, if its activity is still the same. */
    record Deadlock(long activity, String text) implements StatusMessage {}

    /** The rank must log this. */
    record Warning(String text) implements StatusMessage {}
}
