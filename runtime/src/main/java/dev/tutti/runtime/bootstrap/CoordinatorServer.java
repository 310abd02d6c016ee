package dev.tutti.runtime.bootstrap;

import dev.tutti.ConfigurationException;
import dev.tutti.JobStatus;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.connection.AddressClaim;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.connection.EventLoop;
import dev.tutti.runtime.bootstrap.connection.Lingering;
import dev.tutti.runtime.bootstrap.connection.RendezvousFile;
import dev.tutti.runtime.bootstrap.connection.SocketProbes;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.FailureDetector;
import dev.tutti.runtime.membership.FailureDetector.Role;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.status.socket.RankStatusSocket;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Serves a {@link Coordinator} over TCP, in the launcher or in a rank. Each rank stays connected for as long as it is
 * in the job, which is how the others learn of its death even if they never talked to it.
 *
 * <p>It serves a {@link Lobby} too, for those who come to join the job later. One with no ranks serves only that.
 */
public final class CoordinatorServer implements AutoCloseable {
    /** How many connections may be unproved, beyond one for each rank. Past it, the oldest is dropped. */
    private static final int SPARE_CONNECTIONS = 64;

    private static final long HANDSHAKE_MILLIS = 60_000;
    private static final long ACCEPT_RETRY_MILLIS = 10;

    /** Loading the status socket's classes would slow the job's start, and a short job needs none. */
    private static final long STATUS_DELAY_NANOS = 1_000_000_000;

    private final Role role;
    private final Credentials credentials;
    private final Coordinator coordinator;
    private final EventLoop loop;
    private final ServerSocketChannel listener;
    private final InetSocketAddress bound;
    private final long openedAt = System.nanoTime();

    /** By rank. Written by the loop, under the coordinator's lock. */
    private final @Nullable RankConnection[] ranks;

    /** The oldest first. Only the loop touches it. */
    private final SequencedSet<RankConnection> unproved = new LinkedHashSet<>();

    private volatile @Nullable SocketProbes probes;
    private volatile @Nullable BiConsumer<Integer, String> onExpulsion;
    private volatile @Nullable Thread statusThread;
    private volatile @Nullable Lobby lobby;
    private volatile boolean yielded;
    private @Nullable RendezvousFile file;
    private String published = "";
    private String address = "";
    private boolean warned;

    CoordinatorServer(InetSocketAddress address, PortRange ports, int size, Credentials credentials, Role role) {
        this(address, ports, size, credentials, role, null);
    }

    private CoordinatorServer(
            InetSocketAddress address,
            PortRange ports,
            int size,
            Credentials credentials,
            Role role,
            @Nullable Lobby lobby) {
        this.lobby = lobby;
        this.credentials = credentials;
        this.role = role;
        ranks = new RankConnection[size];
        Driver driver = new Driver();
        coordinator = new Coordinator(size, role, driver);
        loop = new EventLoop(
                size == 0 ? "tutti-lobby" : role == Role.STANDBY ? "tutti-coordinator-standby" : "tutti-coordinator",
                driver);
        ServerSocketChannel socket = null;
        try {
            socket = ports.listen(address, size + SPARE_CONNECTIONS);
            var _ = loop.register(socket, SelectionKey.OP_ACCEPT, driver);
            bound = (InetSocketAddress) socket.getLocalAddress();
        } catch (IOException | UnsupportedAddressTypeException e) {
            EventLoop.closeQuietly(socket);
            loop.close();
            if (e instanceof PortRange.FullException) {
                throw new ConfigurationException("Cannot listen for the job's ranks: " + e.getMessage() + ".", e);
            }
            throw new TuttiException(
                    "Cannot serve the rendezvous at " + address + ": "
                            + Objects.requireNonNullElse(e.getMessage(), "this host has no IPv6")
                            + ". Give an address of rank 0's host, and a free port. " + RankConnection.AS_NEWCOMER
                            + ".",
                    e);
        }
        listener = socket;
        loop.start();
    }

    /**
     * Serves a launcher's job: on loopback if all ranks are on this host, and otherwise on every interface. It leaves
     * the choice of TLS to the ranks, whose program may set it.
     */
    public static CoordinatorServer onFreePort(int size, boolean oneHost, PortRange ports, String secret) {
        return new CoordinatorServer(freePort(oneHost), ports, size, new Credentials(secret, false), Role.SOLE);
    }

    /** As {@link #onFreePort}, in rank 0 of a job that some other launcher has started. */
    public static CoordinatorServer inRankZero(int size, boolean oneHost, JoinSettings settings, String secret) {
        Credentials credentials = new Credentials(secret, settings.encrypts());
        return new CoordinatorServer(freePort(oneHost), settings.ports(), size, credentials, Role.FIRST);
    }

    /** Serves a job in its rank 0, at the address that the user has given. */
    static CoordinatorServer at(CoordinatorAddress address, PortRange ports, int size, Credentials credentials) {
        InetSocketAddress socket = address.toServe();
        CoordinatorServer server;
        try {
            server = new CoordinatorServer(socket, ports, size, credentials, Role.FIRST);
        } catch (TuttiException e) {
            server = AddressClaim.make(
                    socket, e, () -> new CoordinatorServer(socket, ports, size, credentials, Role.FIRST));
        }
        try {
            server.publishAt(address);
            return server;
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
    }

    /** Serves a lobby alone. Its coordinator is a standby of no ranks, which never acts. */
    public static CoordinatorServer ofLobby(
            InetSocketAddress address, PortRange ports, Credentials credentials, Lobby lobby) {
        return new CoordinatorServer(address, ports, 0, credentials, Role.STANDBY, lobby);
    }

    /** Returns where ranks find it. */
    public synchronized String address() {
        if (address.isEmpty()) {
            try {
                address = CoordinatorAddress.of(bound.getAddress(), port());
            } catch (IOException e) {
                throw new TuttiException("Cannot serve the rendezvous: " + e.getMessage() + ".", e);
            }
        }
        return address;
    }

    /** As {@link #address}, but empty if this host has only loopback. */
    public String addressesForOtherHosts() {
        try {
            return CoordinatorAddress.of(bound.getAddress(), port());
        } catch (IOException _) {
            return "";
        }
    }

    /** As {@link #address}, but loopback if this host has nothing else. */
    public String widestAddress() {
        String addresses = addressesForOtherHosts();
        return addresses.isEmpty() ? fromThisHost().text() : addresses;
    }

    public int port() {
        return bound.getPort();
    }

    /** Returns the variables that make a process this job's rank. */
    public Map<String, String> environment(int rank) {
        return Map.of(
                Environment.RANK,
                Integer.toString(rank),
                Environment.SIZE,
                Integer.toString(ranks.length),
                Environment.ADDRESS,
                address(),
                Environment.SECRET,
                credentials.text(),
                Environment.SERVED,
                "true");
    }

    /** Notes that a rank's process has ended, so that no rank waits for it to join; "Rank 3" precedes {@code how}. */
    public void exited(int rank, String how) {
        coordinator.exited(rank, how);
    }

    /** As {@link #exited}, for a program that has failed. It counts as dead even if it has closed its job. */
    public void failed(int rank, String how) {
        coordinator.programFailed(rank, how);
    }

    /** Reports each rank that is put out of the job, whose process may never end. The listener must not block. */
    public void onExpulsion(BiConsumer<Integer, String> listener) {
        onExpulsion = listener;
    }

    /** Returns the ranks that have left or been lost, in that order. */
    public List<Integer> departures() {
        return coordinator.departures();
    }

    /** Returns whether a rank's connection has closed with no word from it, as it does when its process ends. */
    public boolean hasDied(int rank) {
        return coordinator.hasDied(rank);
    }

    /** Asks the ranks what they are doing. Any thread may call this; a rank has 1.5 s to answer. */
    public JobStatus status() {
        return coordinator.monitor().status();
    }

    /** Returns the job's id, or "" if this server has not seen rank 0 join. */
    public String jobId() {
        return coordinator.jobId();
    }

    @Override
    public synchronized void close() {
        Lobby open = lobby;
        if (open != null && ranks.length > 0 && (role == Role.SOLE || awaitFinished(0))) {
            open.endWithJob();
        }
        if (file != null) {
            file.withdraw(published);
        }
        coordinator.stop();
        loop.close();
        Thread status = statusThread;
        if (status != null) {
            status.interrupt();
            Threads.join(status);
        }
        coordinator.closeMonitorIfFinished();
    }

    /**
     * Closes once all ranks have gone. If that takes long and {@code linger} is set, it goes on serving, which spares the
     * others a failover. That must not keep the JVM alive: mpirun and srun learn that a rank has thrown only from its exit.
     */
    void closeWhenFinished(long waitMillis, boolean linger) {
        if (!coordinator.isActive() || awaitFinished(waitMillis) || !linger) {
            close();
        } else {
            lobby().announceClosing();
            Lingering.start(port(), () -> closeWhenFinished(Long.MAX_VALUE, false));
        }
    }

    Coordinator coordinator() {
        return coordinator;
    }

    /** Returns its lobby, which a job that nobody joins later does not need. */
    public Lobby lobby() {
        // Not the server's own lock: close() holds that while it waits for the loop, which calls this.
        synchronized (listener) {
            Lobby open = lobby;
            if (open == null) {
                open = Lobby.ofCoordinator();
                lobby = open;
            }
            return open;
        }
    }

    int lobbyPriority() {
        Lobby open = lobby;
        return open == null ? Lobby.OF_COORDINATOR : open.priority();
    }

    /** Returns whether it is a waiting newcomer's, which has yet to hear from a job. */
    boolean isProvisional() {
        Lobby open = lobby;
        return open != null && open.isProvisional();
    }

    /** Stops listening, for a rank 0 that starts or for a job that has {@code anotherSecret}. The owner then closes it. */
    void yieldAddress(boolean anotherSecret) {
        if (anotherSecret) {
            LoggerFactory.getLogger(CoordinatorServer.class)
                    .warn(
                            "A job with another secret has called at port {} for newcomers. Check {}.",
                            port(),
                            Environment.SECRET);
        }
        yielded = true;
        loop.stop();
    }

    public boolean hasYielded() {
        return yielded;
    }

    /** Writes where it listens, if the job's address is a file. It removes the file when it closes. */
    public synchronized void publishAt(CoordinatorAddress jobAddress) {
        if (jobAddress.isFile()) {
            published = widestAddress();
            file = new RendezvousFile(jobAddress.text());
            file.write(published);
        }
    }

    public CoordinatorAddress fromThisHost() {
        InetAddress host = bound.getAddress();
        return CoordinatorAddress.parse(
                CoordinatorAddress.write(host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host, port()));
    }

    /** Tells a standby where the other ranks' standbys are, which it probes once it has taken over. */
    void setStandbyAddresses(List<InetSocketAddress> addresses) {
        probes = new SocketProbes(loop, addresses, coordinator::probed);
    }

    /** Makes a connection a rank's, in place of any that it had. */
    void register(int rank, RankConnection connection) {
        RankConnection earlier = ranks[rank];
        if (earlier != null) {
            earlier.channel().close();
        }
        ranks[rank] = connection;
        unproved.remove(connection);
    }

    /** Called by the loop for each encrypted connection. */
    void warnIfSecretIsShort() {
        if (role != Role.STANDBY && credentials.isShort() && !warned) {
            warned = true;
            LoggerFactory.getLogger(CoordinatorServer.class)
                    .warn(
                            "The job's secret has fewer than {} characters, so an impostor on the network may guess it."
                                    + " Use random text, as from: head -c 32 /dev/urandom | base64",
                            Credentials.LONG_SECRET);
        }
    }

    void forget(RankConnection connection) {
        unproved.remove(connection);
    }

    public static InetSocketAddress freePort(boolean oneHost) {
        return oneHost ? new InetSocketAddress(InetAddress.getLoopbackAddress(), 0) : new InetSocketAddress(0);
    }

    private boolean awaitFinished(long millis) {
        try {
            return coordinator.awaitFinished(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Joins the coordinator to the event loop, in both directions. */
    private final class Driver implements FailureDetector.Network, EventLoop.Owner, Runnable {
        /** Accepts one connection. */
        @Override
        public void run() {
            SocketChannel socket = null;
            try {
                socket = listener.accept();
                if (socket != null) {
                    RankConnection connection = new RankConnection(CoordinatorServer.this, loop, credentials);
                    connection.greet(socket);
                    unproved.add(connection);
                }
            } catch (IOException | OutOfMemoryError _) {
                // Out of descriptors or memory for now. A rank that is hung up on calls again.
                EventLoop.closeQuietly(socket);
                Threads.pause(ACCEPT_RETRY_MILLIS);
            }
        }

        @Override
        public long tick() {
            while (!unproved.isEmpty()
                    && (unproved.size() > ranks.length + SPARE_CONNECTIONS
                            || unproved.getFirst().ageMillis() > HANDSHAKE_MILLIS)) {
                unproved.removeFirst().channel().close();
            }
            if (role != Role.SOLE
                    && statusThread == null
                    && System.nanoTime() - openedAt >= STATUS_DELAY_NANOS
                    && coordinator.isActive()) {
                statusThread = Thread.ofPlatform()
                        .daemon()
                        .name("tutti-status-keeper")
                        .start(new RankStatusSocket(
                                port(), ranks.length, coordinator::jobId, CoordinatorServer.this::status));
            }
            Lobby open = lobby;
            if (open != null) {
                open.tick();
            }
            return coordinator.tick();
        }

        @Override
        public void outOfMemory() {
            coordinator.excuseSilence();
        }

        @Override
        public void send(int rank, ControlMessage message) {
            RankConnection connection = ranks[rank];
            if (connection != null) {
                connection.channel().send(message);
            }
        }

        @Override
        public void probe(int rank) {
            Objects.requireNonNull(probes).probe(rank);
        }

        @Override
        public void cancelProbes() {
            Objects.requireNonNull(probes).cancel();
        }

        @Override
        public void shutDown() {
            loop.stop();
        }

        @Override
        public void expelled(int rank, String how) {
            BiConsumer<Integer, String> launcher = onExpulsion;
            if (launcher != null) {
                launcher.accept(rank, how);
            }
        }
    }
}
