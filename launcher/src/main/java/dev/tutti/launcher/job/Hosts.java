package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Where a job's ranks run. */
public interface Hosts {
    /** Returns whether all of the first ranks run on the launcher's own host. */
    boolean areLocal();

    /** Returns whether all later ranks will too. */
    boolean stayLocal();

    /**
     * Finds slots for more ranks, with consecutive numbers and one application for each. Throws a UsageException if
     * they cannot run.
     */
    void place(int first, List<AppContext> applications, IntPredicate hasDied) throws IOException;

    /** Starts one of the first ranks, or one that has been placed. One thread at a time calls it. */
    Process start(int rank, Map<String, String> rendezvous) throws IOException;

    /** Returns what a rank runs, unless it has been released. */
    Optional<AppContext> applicationOf(int rank);

    /** Kills one rank, and what it has started. */
    void kill(int rank, Process process);

    /** Notes that a rank is out of the job with no exit, as it would be if its host were down. It does not block. */
    void distrust(int rank);

    /** Frees a rank's slot. It does not block. */
    void release(int rank);

    /** Returns, once, what a rank that has ended threw, if it could report that. */
    Optional<FailureReport> failure(int rank);

    /** If a rank has ended because its host was lost, returns once the rest of a sentence that starts "rank 2". */
    Optional<String> loss(int rank);

    /** Returns a line that says where a rank ran, or nothing if all ranks are local. */
    String describeHost(int rank);

    /** Sends a signal, such as {@code USR1}, to every rank that runs. Any thread may call it. */
    void signal(String name);

    /** Has the other hosts end their ranks, and waits for their last output. */
    void stopRanks() throws InterruptedException;
}
