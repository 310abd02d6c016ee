package dev.tutti.runtime.bootstrap.lobby;

import dev.tutti.Port;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.Lobby;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A port: a {@link Lobby} on a free TCP port, whose host is the rank that has opened it. */
public final class LobbyPort implements Port {
    private final CoordinatorServer server;
    private final LobbyHost host;
    private final String name;
    private final Consumer<LobbyPort> afterClose;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Listens on every interface, or only on loopback if it is for {@code oneHost}. */
    public LobbyPort(String secret, boolean oneHost, JoinSettings settings, Consumer<LobbyPort> afterClose) {
        this.afterClose = afterClose;
        int id = ThreadLocalRandom.current().nextInt() | Integer.MIN_VALUE;
        Credentials credentials = new Credentials(secret, settings.encrypts());
        server = CoordinatorServer.ofLobby(
                CoordinatorServer.freePort(oneHost), settings.ports(), credentials, Lobby.ofRank(id));
        try {
            name = new LobbyAddress(CoordinatorAddress.parse(server.widestAddress()), id, false).portName();
            host = LobbyHost.at(new LobbyAddress(server.fromThisHost(), id, false), credentials, settings);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Returns whether a job's address is one that no other host can reach. */
    public static boolean isLoopback(String jobAddress) {
        return CoordinatorAddress.parse(jobAddress).isLoopback();
    }

    @Override
    public String name() {
        return name;
    }

    /**
     * Waits for a group, and reserves it.
     *
     * @param check throws to end the wait, also for an interrupt
     */
    public LobbyHost.Reservation takeGroup(Runnable check) {
        Runnable checkAll = () -> {
            if (closed.get()) {
                throw new TuttiException("Cannot accept at the port " + name + ": it has been closed.");
            }
            check.run();
        };
        while (true) {
            checkAll.run();
            host.awaitGuests(checkAll);
            LobbyHost.Reservation taken = host.take(1, checkAll);
            if (taken.ranks() > 0) {
                return taken;
            }
            taken.close();
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            server.lobby().turnAway("it has been closed");
            host.close();
            server.close();
            afterClose.accept(this);
        }
    }

    @Override
    public String toString() {
        return "port " + name;
    }
}
