package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.connection.Lingering;
import dev.tutti.runtime.bootstrap.names.NameClient;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.ProcessManager;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector.Role;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.network.PortRange;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bootstrap of a rank that reaches its coordinator over TCP. It owns the coordinators that run in this rank. */
public final class ProcessBootstrap implements BootstrapClient {
    /** How long a rank 0 that could not join goes on serving, so that ranks that start later hear why. */
    private static final long FAILED_JOIN_MILLIS = 5_000;

    /** How long the serving rank's close waits for the others before it leaves its coordinator to a thread. */
    private static final long LAST_RANK_MILLIS = 1_000;

    /** How long the coordinator has to name the ranks that a slow join waits for. */
    private static final long MISSING_RANKS_NANOS = 1_000_000_000;

    private final Rendezvous job;
    private final boolean launched;
    private final PortRange ports;
    private final CoordinatorClient client;

    /** The job's first coordinator, if it runs in this rank. */
    private final @Nullable CoordinatorServer first;

    private @Nullable CoordinatorServer standby;

    /** Set while the standbys' addresses are being swapped, which the first two exchanges do along the way. */
    private @Nullable StandbyAddresses standbyAddresses;

    private @Nullable PeerProcesses peers;
    private @Nullable HostLayout layout;

    /** Kept until the layout tells which of its process ids are of this host. */
    private @Nullable Modex firstRound;

    private long failedJoinMillis = FAILED_JOIN_MILLIS;
    private boolean gatheredBefore;

    private ProcessBootstrap(
            Rendezvous job, boolean launched, @Nullable CoordinatorServer first, JoinSettings settings) {
        this.job = job;
        this.launched = launched;
        this.first = first;
        ports = settings.ports();
        client = new CoordinatorClient(
                job, new Credentials(job.secret(), settings.encrypts()), launched, settings.heartbeats());
    }

    /**
     * Joins a job at an address that the user or the launcher has given.
     *
     * @param launched whether the coordinator is in a launcher; if not, rank 0 starts it and the others wait for that
     */
    public static BootstrapClient join(Rendezvous job, boolean launched, JoinSettings settings) {
        CoordinatorAddress address = CoordinatorAddress.parse(job.address());
        if (job.rank() == 0 && !launched) {
            Credentials credentials = new Credentials(job.secret(), settings.encrypts());
            Lingering.awaitEnd(address, settings.timeout());
            return joinOwn(job, CoordinatorServer.at(address, settings.ports(), job.size(), credentials), settings);
        }
        ProcessBootstrap bootstrap = new ProcessBootstrap(job, launched, null, settings);
        bootstrap.client.join(address, !launched, settings.timeout());
        return bootstrap;
    }

    /** Joins rank 0 to its own coordinator, which is closed when the rank goes. */
    public static ProcessBootstrap joinOwn(Rendezvous job, CoordinatorServer server, JoinSettings settings) {
        try {
            ProcessBootstrap bootstrap = new ProcessBootstrap(job, false, server, settings);
            // Its own coordinator is sure to answer. The timeout is for the ranks that may not come, and names them.
            WaitTimeout unlimited = new WaitTimeout(
                    job.rank(), Duration.ZERO, settings.timeout().warnAfter());
            bootstrap.client.join(server.fromThisHost(), false, unlimited);
            return bootstrap;
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
    }

    /** As {@link #joinOwn}, for a later domain. A failure there waits for nobody: those who come late are refused. */
    public static BootstrapClient joinOwnLater(Rendezvous domain, CoordinatorServer server, JoinSettings settings) {
        ProcessBootstrap bootstrap = joinOwn(domain, server, settings);
        bootstrap.failedJoinMillis = 0;
        return bootstrap;
    }

    /** Joins a coordinator whose address rank 0 has published. It is running, so a refused connection is final. */
    public static BootstrapClient joinPublished(Rendezvous job, JoinSettings settings) {
        CoordinatorAddress address = CoordinatorAddress.parse(job.address());
        ProcessBootstrap bootstrap = new ProcessBootstrap(job, false, null, settings);
        bootstrap.client.join(address, false, settings.timeout());
        return bootstrap;
    }

    /** Joins a later domain. Its coordinator is running, so a refused connection is final. */
    public static BootstrapClient joinInvited(
            Invitation invitation, int rank, String jobSecret, JoinSettings settings) {
        String secret = Invitation.secret(jobSecret, invitation.key());
        Rendezvous domain = new Rendezvous(rank, invitation.size(), invitation.address(), secret);
        ProcessBootstrap bootstrap = new ProcessBootstrap(domain, invitation.launched(), null, settings);
        bootstrap.client.join(CoordinatorAddress.parse(domain.address()), false, settings.timeout());
        return bootstrap;
    }

    public Rendezvous rendezvous() {
        return job;
    }

    /** Returns what is known of the other ranks' processes. A launcher's ranks need none of it. */
    public PeerProcesses peers() {
        if (peers == null) {
            peers = new PeerProcesses();
            client.inbox().reportDeathsTo(peers);
        }
        return peers;
    }

    @Override
    public int rank() {
        return job.rank();
    }

    @Override
    public int size() {
        return job.size();
    }

    @Override
    public String secretText() {
        return job.secret();
    }

    @Override
    public void renumber(RankNumbers numbers) {
        client.renumber(numbers);
    }

    @Override
    public InetAddress localAddress() {
        return client.localAddress();
    }

    @Override
    public HostLayout layout(WaitTimeout timeout) {
        if (layout == null) {
            layout = HostLayout.exchange(this, HostIdentity.current(), timeout);
            if (firstRound != null) {
                peers().read(firstRound, layout.hosts(), rank());
                firstRound = null;
            }
        }
        return layout;
    }

    @Override
    public Modex exchange(Map<String, byte[]> mine, WaitTimeout timeout) {
        boolean introduces = !gatheredBefore && !launched && size() > 1;
        if (introduces) {
            standbyAddresses = new StandbyAddresses(job, client.localAddress(), client.remoteAddress());
        }
        Map<String, byte[]> own =
                introduces ? PeerProcesses.addTo(mine, ProcessHandle.current().pid()) : mine;
        byte[] values = Modex.encode(standbyAddresses == null ? own : standbyAddresses.addTo(own));
        client.sendToCoordinator(new ControlMessage(Kind.ALLGATHER, rank(), values));
        Modex all = client.inbox().awaitAllgather(timeout, () -> missingRanks() + " to join at " + job.address());
        gatheredBefore = true;
        firstRound = introduces ? all : null;
        if (standbyAddresses != null) {
            prepareFailover(standbyAddresses, all);
        }
        return all;
    }

    @Override
    public Optional<ProcessManager> processManager() {
        return launched ? Optional.of(client.spawns()) : Optional.empty();
    }

    @Override
    public void committed() {
        client.sendToCoordinator(ControlMessage.ofText(Kind.COMMITTED, rank(), ""));
    }

    @Override
    public NameClient names() {
        return client.names();
    }

    @Override
    public void listen(JobListener listener) {
        client.inbox().listen(listener);
    }

    @Override
    public void reportUnreachable(int rank, String reason) {
        client.reportUnreachable(rank, reason);
    }

    @Override
    public void toMonitor(byte[] message) {
        client.sendToCoordinator(new ControlMessage(Kind.STATUS, rank(), message));
    }

    @Override
    public Optional<TuttiException> leave(long[] framesSent, FinalLogs logs) {
        client.leave(new ControlMessage(Kind.FINAL_LOGS, rank(), logs.encode()), logs.checksum(), framesSent);
        close(LAST_RANK_MILLIS, true);
        return client.inbox().finalDifference();
    }

    // Once every rank has come, all hear the verdict at once, and need this rank's coordinator no longer.
    @Override
    public void fail(String how) {
        client.abort(how);
        close(gatheredBefore ? 0 : failedJoinMillis, false);
    }

    private void prepareFailover(StandbyAddresses addresses, Modex all) {
        if (standby == null) {
            standby =
                    new CoordinatorServer(addresses.toListenOn(all), ports, size(), client.credentials(), Role.STANDBY);
            addresses.listeningOn(standby.port());
        } else {
            List<InetSocketAddress> standbys = addresses.resolve(all);
            standby.setStandbyAddresses(standbys);
            client.enableFailover(standby.coordinator(), standbys);
            standbyAddresses = null;
        }
    }

    private String missingRanks() {
        String names =
                first == null ? askForMissingRanks() : first.coordinator().missingRanks();
        return names.isEmpty() ? "all " + size() + " ranks" : names;
    }

    private String askForMissingRanks() {
        client.sendToCoordinator(ControlMessage.ofText(Kind.MISSING_RANKS, rank(), ""));
        for (long start = System.nanoTime(); System.nanoTime() - start < MISSING_RANKS_NANOS; Threads.pause(1)) {
            String names = client.inbox().takeMissingRanks();
            if (names != null) {
                return names;
            }
        }
        return "";
    }

    private void close(long serveMillis, boolean linger) {
        client.close();
        if (standby != null) {
            standby.closeWhenFinished(serveMillis, linger);
        }
        if (first != null) {
            first.closeWhenFinished(serveMillis, linger);
        }
    }
}
