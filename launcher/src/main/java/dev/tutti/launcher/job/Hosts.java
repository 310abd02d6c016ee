package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.FailureReport;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Where a job's ranks run. */
public interface Hosts {
    /** Returns whether all ranks run on the launcher's own host. */
    boolean areLocal();

    Process start(int rank, Map<String, String> rendezvous) throws IOException;

    /** Returns what a rank that has ended threw, if it could report that. */
    Optional<FailureReport> failure(int rank);

    /** If a rank has ended because its host was lost, returns the rest of a sentence that starts "rank 2". */
    Optional<String> loss(int rank);

    /** Returns a line that says where a rank ran, or nothing if all ranks are local. */
    String describeHost(int rank);

    /** Sends a signal, such as {@code USR1}, to every rank that runs. Any thread may call it. */
    void signal(String name);

    /** Has the other hosts end their ranks, and waits for their last output. */
    void stopRanks() throws InterruptedException;
}
