package dev.tutti.runtime.bootstrap.lobby;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.Lobby;
import dev.tutti.runtime.bootstrap.LobbyMessage;
import dev.tutti.runtime.bootstrap.LobbyMessage.Step;
import dev.tutti.runtime.bootstrap.connection.ControlChannel;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.Stage;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.connection.EventLoop;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection to a {@link Lobby}, on a thread of its own. A <em>search</em> calls at once all the addresses that
 * the lobby's may stand for, and keeps the first that answers.
 *
 * <p>The job's address outlives whoever serves it. A client whose search finds nobody listens there itself if it can,
 * and searches again. It thus finds its own lobby only if the address leads to it, as it then does for everybody.
 *
 * <p>Its monitor lock guards it and its subclasses.
 */
public abstract sealed class LobbyClient implements CoordinatorHandshake.Client, EventLoop.Owner, AutoCloseable
        permits LobbyGuest, LobbyHost {
    /** How long an address may take to greet. It leaves time for TCP to send a lost first packet again. */
    private static final long GREETING_MILLIS = 2_500;

    private static final long WELCOME_MILLIS = 60_000;
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 400;

    /** How long a client whose lobby has made way for somebody leaves the address free. */
    private static final long YIELD_MILLIS = 2_000;

    /** How often a waiting thread looks whether its wait should end. */
    private static final long CHECK_MILLIS = 50;

    final LobbyAddress address;
    private final int role;
    private final Credentials credentials;
    private final HeartbeatTimeouts timeouts;
    private final PortRange ports;
    private final EventLoop loop;

    // The search under way.
    private final Map<CoordinatorHandshake, InetSocketAddress> attempts = new HashMap<>();
    private final List<IOException> failures = new ArrayList<>();
    private boolean searching;
    private long searchBegan;

    private long nextSearch;
    private long pause = FIRST_PAUSE_MILLIS;

    // The connection.
    private @Nullable ControlChannel link;
    private @Nullable InetSocketAddress linkedTo;
    private long lastHeard;
    private long nextHeartbeat;

    private @Nullable CoordinatorServer own;
    private long mayServeFrom;
    private boolean stopped;

    LobbyClient(LobbyAddress address, int role, Credentials credentials, JoinSettings settings) {
        this.address = address;
        this.role = role;
        this.credentials = credentials;
        timeouts = settings.heartbeats();
        ports = settings.ports();
        loop = new EventLoop(role == Lobby.HOST ? "tutti-lobby-host" : "tutti-lobby-guest", this);
    }

    /** Returns the body of its ENTER, for a connection that does or does not leave this host. */
    abstract byte[] introduction(boolean leavesHost);

    abstract void handle(LobbyMessage message) throws ProtocolException;

    /** Returns whether it is to search, which a guest may do while it has a connection. */
    abstract boolean wantsSearch();

    /** Hears that no address has let it in, and why. */
    abstract void searchFailed(List<IOException> failures);

    /** Hears that the connection has ended; if by a {@link ProtocolException}, then for a reason that will last. */
    abstract void disconnected(IOException cause);

    /** Returns the lobby to serve at the job's address, now that nobody else does; or null to leave that to others. */
    abstract @Nullable Lobby lobbyToServe();

    final void start() {
        loop.start();
    }

    public final synchronized boolean isConnected() {
        return link != null;
    }

    final synchronized void send(ControlMessage message) {
        if (link != null) {
            link.send(message);
        }
    }

    /** Waits until a condition holds under the lock. {@code check} throws to end the wait, also for an interrupt. */
    public final void await(BooleanSupplier condition, Runnable check) {
        while (true) {
            synchronized (this) {
                try {
                    if (!condition.getAsBoolean()) {
                        wait(CHECK_MILLIS);
                    }
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                }
                if (condition.getAsBoolean()) {
                    return;
                }
            }
            check.run();
        }
    }

    /** Closes its own lobby if the job has turned out to use another. */
    final synchronized void closeUnusedLobby() {
        if (own != null && own.lobby().priority() != Lobby.ATTENDED) {
            closeOwnLobby();
        }
    }

    /** Hangs up and ends the thread. A lobby that it serves stays open. */
    final void hangUp() {
        synchronized (this) {
            stopped = true;
            unlink(new IOException("it has been closed"));
        }
        loop.close();
    }

    /** If it is closed {@code withJob}, by a rank that leaves in good order, the guests of its own lobby hear of that. */
    public final void close(boolean withJob) {
        hangUp();
        synchronized (this) {
            if (withJob && own != null) {
                own.lobby().endWithJob();
            }
            closeOwnLobby();
        }
    }

    @Override
    public final void close() {
        close(false);
    }

    @Override
    public final Credentials credentials() {
        return credentials;
    }

    @Override
    public final synchronized void welcomed(ControlChannel channel) throws IOException {
        if (stopped || (link != null && !wantsSearch())) {
            throw new IOException("the search is over");
        }
        boolean leavesHost = channel.leavesHost();
        unlink(new IOException("another lobby has answered"));
        attempts.forEach((attempt, target) -> {
            if (attempt.channel() == channel) {
                linkedTo = target;
            } else {
                attempt.channel().close();
            }
        });
        endSearch();
        link = channel;
        lastHeard = Clock.SYSTEM.millis();
        nextHeartbeat = lastHeard + timeouts.interval();
        channel.send(LobbyMessage.of(Step.ENTER, timeouts.overdue(), introduction(leavesHost)));
    }

    @Override
    public final synchronized void handshakeFailed(IOException cause) {
        failures.add(cause);
    }

    @Override
    public final synchronized void received(ControlMessage message) throws ProtocolException {
        if (message.kind() == Kind.REFUSED) {
            throw new ProtocolException(message.text());
        }
        lastHeard = Clock.SYSTEM.millis();
        handle(LobbyMessage.decode(message));
        notifyAll();
    }

    @Override
    public final synchronized void closed(IOException cause) {
        unlink(cause);
    }

    @Override
    public final long tick() {
        boolean beginSearch;
        boolean rereadFile = false;
        synchronized (this) {
            long now = Clock.SYSTEM.millis();
            if (own != null && own.hasYielded()) {
                closeOwnLobby();
                mayServeFrom = now + YIELD_MILLIS;
            }
            if (link != null && now - lastHeard > timeouts.overdue()) {
                unlink(new SocketTimeoutException("it " + timeouts.exceeded()));
            } else if (link != null && now >= nextHeartbeat) {
                nextHeartbeat = now + timeouts.interval();
                link.send(LobbyMessage.of(Step.HEARTBEAT, 0));
                rereadFile = address.location().isFile();
            }
            if (searching && isSearchOver(now)) {
                failSearch(now);
            }
            beginSearch = !searching && !stopped && now >= nextSearch && wantsSearch();
        }
        // A name service or a file system may take long, so the lock is not held.
        if (beginSearch) {
            search(resolve());
        } else if (rereadFile) {
            followFile(resolve());
        }
        synchronized (this) {
            return wantsSearch() ? FIRST_PAUSE_MILLIS : timeouts.tick();
        }
    }

    /** A client that cannot keep up its heartbeat is dropped, and searches again. */
    @Override
    public final void outOfMemory() {}

    private List<InetSocketAddress> resolve() {
        try {
            return address.location().resolve();
        } catch (IOException e) {
            handshakeFailed(e);
            return List.of();
        }
    }

    private synchronized void search(List<InetSocketAddress> targets) {
        searching = true;
        searchBegan = Clock.SYSTEM.millis();
        for (InetSocketAddress target : targets) {
            attempts.put(new CoordinatorHandshake(loop, target, role, address.id(), this), target);
        }
    }

    /** Whoever was last to write the file has the job's address. */
    private synchronized void followFile(List<InetSocketAddress> listed) {
        failures.clear();
        if (!listed.isEmpty() && !listed.contains(linkedTo)) {
            unlink(new IOException("the address has moved"));
        }
    }

    private boolean isSearchOver(long now) {
        for (CoordinatorHandshake attempt : attempts.keySet()) {
            long limit = attempt.stage() == Stage.AWAITING_WELCOME ? WELCOME_MILLIS : GREETING_MILLIS;
            if (attempt.stage() != Stage.FAILED && now - searchBegan < limit) {
                return false;
            }
        }
        return true;
    }

    private void failSearch(long now) {
        List<IOException> all = new ArrayList<>(failures);
        for (CoordinatorHandshake attempt : attempts.keySet()) {
            if (attempt.stage() != Stage.FAILED) {
                attempt.channel().close();
                all.add(new SocketTimeoutException("no answer came"));
            }
        }
        endSearch();
        pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
        if (link == null) {
            searchFailed(all);
            if (address.mayBeServed() && now >= mayServeFrom) {
                serve();
            }
            notifyAll();
        }
    }

    private void endSearch() {
        searching = false;
        attempts.clear();
        failures.clear();
        nextSearch = Clock.SYSTEM.millis() + pause;
    }

    private void serve() {
        try {
            Lobby lobby = own == null ? lobbyToServe() : null;
            if (lobby != null) {
                own = CoordinatorServer.ofLobby(address.location().toServe(), ports, credentials, lobby);
                nextSearch = 0;
            }
            if (own != null) {
                own.publishAt(address.location());
            }
        } catch (TuttiException _) {
            // The address is another host's, or somebody has just taken it. The searches go on.
        }
    }

    private void unlink(IOException cause) {
        if (link != null) {
            link.close();
            link = null;
            pause = FIRST_PAUSE_MILLIS;
            nextSearch = Clock.SYSTEM.millis() + pause;
            disconnected(cause);
            notifyAll();
        }
    }

    private synchronized void closeOwnLobby() {
        if (own != null) {
            own.close();
            own = null;
        }
    }
}
