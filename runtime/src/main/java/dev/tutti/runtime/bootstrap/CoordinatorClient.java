package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.connection.ControlChannel;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.connection.EventLoop;
import dev.tutti.runtime.bootstrap.connection.FirstConnection;
import dev.tutti.runtime.bootstrap.connection.SocketProbes;
import dev.tutti.runtime.bootstrap.names.NameClient;
import dev.tutti.runtime.bootstrap.spawn.SpawnClient;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Member;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a rank's {@link Member} over TCP, on an event loop that ends when the rank is out of the job. Its monitor lock
 * guards the member.
 */
final class CoordinatorClient implements Member.Network, CoordinatorHandshake.Client, EventLoop.Owner {
    /** How long a rank that goes waits for a coordinator to have read its last message. */
    private static final long ACKNOWLEDGEMENT_MILLIS = 5_000;

    private final Rendezvous job;
    private final Credentials credentials;
    private final HeartbeatTimeouts timeouts;
    private final RankInbox inbox;
    private final Member member;
    private final EventLoop loop;

    /** The connection, or the attempt at one. */
    private @Nullable ControlChannel channel;

    private List<InetSocketAddress> standbys = List.of();
    private @Nullable SocketProbes probes;
    private @Nullable SpawnClient spawns;
    private @Nullable NameClient names;
    private long nextJobTick;

    private volatile boolean closed;

    // The two ends of the first connection.
    private @Nullable InetAddress localAddress;
    private @Nullable InetAddress remoteAddress;

    CoordinatorClient(Rendezvous job, Credentials credentials, boolean launched, HeartbeatTimeouts timeouts) {
        this.job = job;
        this.credentials = credentials;
        this.timeouts = timeouts;
        inbox = new RankInbox(job.rank(), job.size(), this::confirmProgress);
        member = new Member(job.rank(), job.size(), launched, timeouts, Clock.SYSTEM, this, inbox);
        loop = new EventLoop("tutti-membership-" + job.rank(), this);
    }

    /** Makes the {@link FirstConnection}, and starts the thread. */
    void join(CoordinatorAddress address, boolean retry, WaitTimeout timeout) {
        try {
            new FirstConnection(loop, job, this, timeout).make(address, retry);
            loop.start();
        } catch (RuntimeException | Error e) {
            loop.close();
            throw e;
        }
    }

    @Override
    public Credentials credentials() {
        return credentials;
    }

    RankInbox inbox() {
        return inbox;
    }

    synchronized SpawnClient spawns() {
        if (spawns == null) {
            spawns = new SpawnClient(job.rank(), this::sendToCoordinator, this::isFinished);
        }
        return spawns;
    }

    synchronized NameClient names() {
        if (names == null) {
            names = new NameClient(job.rank(), this::sendToCoordinator, () -> isFinished() || closed);
        }
        return names;
    }

    /** Returns whether this rank is out of the job. */
    synchronized boolean isFinished() {
        return member.isFinished();
    }

    synchronized void renumber(RankNumbers numbers) {
        inbox.renumber(numbers);
        member.renumber(numbers);
    }

    synchronized InetAddress localAddress() {
        return Objects.requireNonNull(localAddress);
    }

    synchronized InetAddress remoteAddress() {
        return Objects.requireNonNull(remoteAddress);
    }

    synchronized void enableFailover(Member.Standby own, List<InetSocketAddress> addresses) {
        standbys = addresses;
        member.enableFailover(own);
    }

    synchronized void sendToCoordinator(ControlMessage message) {
        member.send(message);
    }

    synchronized void reportUnreachable(int rank, String reason) {
        member.reportUnreachable(rank, reason);
    }

    synchronized void leave(ControlMessage finalLogs, long checksum, long[] framesSent) {
        member.sendReliably(finalLogs);
        member.leave(checksum, framesSent);
    }

    synchronized void abort(String how) {
        member.abort(how);
    }

    /** Waits for the verdict on this rank, after {@link #leave} or {@link #abort}, and ends the thread. */
    void close() {
        closed = true;
        loop.await(ACKNOWLEDGEMENT_MILLIS);
        loop.close();
    }

    private synchronized void confirmProgress() {
        member.confirmProgress();
    }

    // What the member asks of the network, under the lock.

    @Override
    public void send(ControlMessage message) {
        Objects.requireNonNull(channel).send(message);
    }

    @Override
    public void connect(int coordinator) {
        channel = new CoordinatorHandshake(loop, standbys.get(coordinator), job.rank(), job.size(), this).channel();
    }

    @Override
    public void disconnect() {
        Objects.requireNonNull(channel).close();
    }

    @Override
    public void probe(int rank) {
        if (probes == null) {
            probes = new SocketProbes(loop, standbys, this::probed);
        }
        probes.probe(rank);
    }

    @Override
    public void cancelProbes() {
        if (probes != null) {
            probes.cancel();
        }
    }

    // What the loop tells the member.

    @Override
    public synchronized void welcomed(ControlChannel connection) throws IOException {
        if (localAddress == null) {
            remoteAddress = connection.remoteAddress();
            localAddress = connection.localAddress();
        }
        channel = connection;
        member.connected();
        if (names != null) {
            names.restore();
        }
    }

    @Override
    public synchronized void handshakeFailed(IOException cause) {
        member.connectFailed(cause instanceof ProtocolException);
    }

    @Override
    public void received(ControlMessage message) throws ProtocolException {
        boolean handled;
        synchronized (this) {
            handled = member.receive(message);
        }
        if (message.kind() == ControlMessage.Kind.SPAWN) {
            spawns().answered(message.body());
        } else if (message.kind() == ControlMessage.Kind.NAME) {
            names().answered(message);
        } else if (!handled && !inbox.receive(message)) {
            throw new ProtocolException("a message of kind " + message.kind());
        }
    }

    @Override
    public synchronized void closed(IOException cause) {
        member.disconnected();
    }

    @Override
    public long tick() {
        long millis;
        synchronized (this) {
            millis = member.tick();
            if (member.isFinished()) {
                loop.stop();
            }
        }
        long now = Clock.SYSTEM.millis();
        if (now >= nextJobTick) {
            nextJobTick = now + timeouts.tick();
            inbox.tick();
        }
        return Math.min(millis, nextJobTick - now);
    }

    @Override
    public synchronized void outOfMemory() {
        member.excuseSilence();
    }

    private synchronized void probed(int rank, boolean refused) {
        member.probed(rank, refused);
    }
}
