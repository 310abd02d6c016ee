package dev.tutti.runtime.job;

import dev.tutti.BadArgumentException;
import dev.tutti.Port;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.bootstrap.lobby.LobbyHost;
import dev.tutti.runtime.bootstrap.lobby.LobbyPort;
import dev.tutti.runtime.communicator.JoinSupport;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a rank keeps open for outsiders until it closes its job: its ports, and its watch of the job's address. */
final class Lobbies {
    private final RankJob job;

    /** Set by the first {@code admit} that this rank is the root of. */
    private volatile @Nullable LobbyHost host;

    // Guarded by this.
    private final Set<LobbyPort> ports = new HashSet<>();
    private @Nullable LobbyGuest arrival;
    private boolean closed;

    Lobbies(RankJob job, boolean closed) {
        this.job = job;
        this.closed = closed;
    }

    /** Takes over the guest that this rank came as, which may still serve the job's address. */
    synchronized void keep(LobbyGuest guest) {
        arrival = guest;
    }

    /** Returns false if no newcomer waits. It asks nobody. */
    boolean mayHaveNewcomers() {
        LobbyHost watch = host;
        return watch == null ? !job.address().isEmpty() : watch.mayHaveGuests();
    }

    /** Returns the watch of the job's address, which it starts if need be. */
    synchronized LobbyHost host() {
        checkOpen();
        LobbyHost watch = host;
        if (watch == null) {
            watch = LobbyHost.atJob(job.address(), job.secret(), job.isLaunched(), settings());
            host = watch;
        }
        return watch;
    }

    /** A port can be reached from other hosts only if the job can. */
    synchronized Port openPort() {
        checkOpen();
        boolean oneHost = job.address().isEmpty()
                ? new JoinSupport(job.world()).isOnOneHost()
                : LobbyPort.isLoopback(job.address());
        LobbyPort port = new LobbyPort(job.secret(), oneHost, settings(), this::forget);
        ports.add(port);
        return port;
    }

    /** Returns the argument of an {@code accept}, which must be one of this rank's open ports. */
    synchronized LobbyPort own(@Nullable Port port) {
        checkOpen();
        if (port instanceof LobbyPort open && ports.contains(open)) {
            return open;
        }
        throw new BadArgumentException(
                "port",
                (port == null ? "is null on the root" : port.name() + " is closed, or another rank's")
                        + ". The root must give one that it has opened with job.openPort().");
    }

    /** If the rank leaves {@code inGoodOrder}, newcomers that wait at an address that it serves hear of that. */
    void close(boolean inGoodOrder) {
        List<LobbyPort> open;
        LobbyGuest guest;
        synchronized (this) {
            closed = true;
            open = List.copyOf(ports);
            guest = arrival;
        }
        open.forEach(LobbyPort::close);
        LobbyHost watch = host;
        if (watch != null) {
            watch.close(inGoodOrder);
        }
        if (guest != null) {
            guest.close(inGoodOrder);
        }
    }

    private synchronized void forget(LobbyPort port) {
        ports.remove(port);
    }

    private JoinSettings settings() {
        return RankSettings.forJoin(job.number(), job.configuration);
    }

    private void checkOpen() {
        if (closed) {
            throw new TuttiException("Rank " + job.number() + " has closed its job.");
        }
    }
}
