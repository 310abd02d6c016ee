package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.names.NameClient;
import dev.tutti.runtime.bootstrap.spawn.ProcessManager;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Secret;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One rank's link to its job's coordinator, through which the ranks swap addresses and hear who has gone. */
public interface BootstrapClient {
    int rank();

    int size();

    String secretText();

    default Secret secret() {
        return new Secret(secretText());
    }

    /** Says by which numbers its errors name the ranks of a later domain. */
    default void renumber(RankNumbers numbers) {}

    /** Returns the address from which this rank reached the coordinator. */
    InetAddress localAddress();

    /** Waits until every rank has published some values, and returns them all. Throws if a rank goes first. */
    Modex exchange(Map<String, byte[]> mine, WaitTimeout timeout);

    /** As {@link #exchange}, for one value from each rank. */
    default List<byte[]> allgather(byte[] mine, WaitTimeout timeout) {
        return exchange(Map.of("value", mine), timeout).required("value");
    }

    /** Returns how the job is spread over hosts. The first call is the first exchange, and so waits for all ranks. */
    HostLayout layout(WaitTimeout timeout);

    /** Returns what has started this rank, if that can start more. */
    default Optional<ProcessManager> processManager() {
        return Optional.empty();
    }

    /** Says that all ranks have agreed to keep a new domain. From now on, its newcomers count like any rank. */
    default void committed() {}

    /** Returns the way to the launch's published names. */
    NameClient names();

    /** Starts the reports of ranks that go. Called before the last {@link #exchange}, so that none is missed. */
    void listen(JobListener listener);

    /** Reports that this rank cannot reach another. One of the two is then reported as failed, to all. */
    void reportUnreachable(int rank, String reason);

    /** Sends a message to the job's monitor. It is lost if the coordinator is. */
    void toMonitor(byte[] message);

    /**
     * Leaves in good order, with the number of frames that it has sent to each rank. Returns a failure if this rank is
     * the last, and the ranks' collectives were not the same.
     */
    Optional<TuttiException> leave(long[] framesSent, FinalLogs logs);

    /** Leaves as a failed rank, which has aborted or could not join; {@code how} continues the sentence "Rank 3 ...". */
    void fail(String how);
}
