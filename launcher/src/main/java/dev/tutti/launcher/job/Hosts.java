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

    /** Returns what a rank that has ended threw, if it lived to tell. */
    Optional<FailureReport> failure(int rank);

    /** Returns how a rank that has ended went with its host, if it did; "rank 2" precedes it. */
    Optional<String> loss(int rank);

    /** Returns a line that says where a rank ran, or nothing if that goes without saying. */
    String whereabouts(int rank);

    /** Has the other hosts end their ranks, and waits a little for them. */
    void dismiss() throws InterruptedException;
}
