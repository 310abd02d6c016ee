package dev.tutti.runtime.bootstrap.lobby;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.Lobby;
import dev.tutti.runtime.bootstrap.LobbyMessage;
import dev.tutti.runtime.bootstrap.LobbyMessage.Step;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Takes the guests of a {@link Lobby} into a job, for the root of an {@code admit} or an {@code accept}. */
public final class LobbyHost extends LobbyClient {
    /** False only while it is known that nobody can be taken. */
    private volatile boolean mayHaveGuests = true;

    /** Whether the first search has failed, or its lobby has said how many wait. */
    private boolean informed;

    private boolean lobbyIsHere;
    private boolean warned;

    /** Calls on different communicators may share the host, and take turns. */
    private @Nullable Reservation current;

    /** Set from a TAKE until its answer has ended, even if the call has given up. */
    private boolean answerDue;

    private LobbyHost(LobbyAddress address, Credentials credentials, JoinSettings settings) {
        super(address, Lobby.HOST, credentials, settings);
    }

    /** Starts to watch a job's address, which is a launcher's if the job is {@code launched}. */
    public static LobbyHost atJob(String address, String secret, boolean launched, JoinSettings settings) {
        return at(LobbyAddress.ofJob(address, launched), new Credentials(secret, settings.encrypts()), settings);
    }

    static LobbyHost at(LobbyAddress address, Credentials credentials, JoinSettings settings) {
        LobbyHost host = new LobbyHost(address, credentials, settings);
        host.start();
        return host;
    }

    /** Returns false if nobody waits. It only reads a field, since the lobby tells of each arrival. */
    public boolean mayHaveGuests() {
        return mayHaveGuests;
    }

    /**
     * Reserves the guests that wait, possibly none, until the result is closed.
     *
     * @param check throws to end the wait for the lobby's answer, also for an interrupt
     */
    public Reservation take(int most, Runnable check) {
        Reservation taken = new Reservation();
        await(() -> informed && (current == taken || begin(taken, most)), check);
        try {
            await(() -> !answerDue, check);
            return taken;
        } catch (RuntimeException | Error e) {
            taken.close();
            throw e;
        }
    }

    /** Waits until somebody may be there to {@link #take}. */
    void awaitGuests(Runnable check) {
        await(() -> mayHaveGuests, check);
    }

    private boolean begin(Reservation next, int most) {
        if (current != null || answerDue) {
            return false;
        }
        current = next;
        if (isConnected() && mayHaveGuests) {
            answerDue = true;
            send(LobbyMessage.of(Step.TAKE, most));
        }
        return true;
    }

    @Override
    byte[] introduction(boolean leavesHost) {
        lobbyIsHere = !leavesHost;
        return new byte[0];
    }

    @Override
    void handle(LobbyMessage message) throws ProtocolException {
        switch (message.step) {
            case STATE -> {
                informed = true;
                mayHaveGuests = message.number > 0;
                closeUnusedLobby();
            }
            case GUEST -> {
                if (current != null) {
                    current.add(message);
                }
            }
            case TAKEN -> answerDue = false;
            case CONNECTED, GONE -> {
                if (current != null) {
                    current.update(message);
                }
            }
            default -> throw message.unexpected();
        }
    }

    @Override
    boolean wantsSearch() {
        return !isConnected();
    }

    @Override
    void searchFailed(List<IOException> failures) {
        informed = true;
        mayHaveGuests = false;
        for (IOException failure : failures) {
            if (failure instanceof ProtocolException && !warned) {
                warned = true;
                LoggerFactory.getLogger(LobbyHost.class)
                        .warn(
                                "admit() cannot look for newcomers at {}, where something else listens now: {}.",
                                address.location().text(),
                                failure.getMessage());
            }
        }
    }

    @Override
    void disconnected(IOException cause) {
        informed = true;
        mayHaveGuests = false;
        if (current != null) {
            current.loseAll();
        }
        answerDue = false;
    }

    @Override
    Lobby lobbyToServe() {
        return Lobby.ofRank(Lobby.OF_JOB);
    }

    /** The guests of one call. They follow each other in the new domain, in the order in which they came. */
    public final class Reservation implements AutoCloseable {
        private final List<Guest> guests = new ArrayList<>();
        private @Nullable Guest lost;

        private Reservation() {}

        /** Returns how many ranks they stand for. */
        public int ranks() {
            synchronized (LobbyHost.this) {
                return guests.stream().mapToInt(guest -> guest.ranks).sum();
            }
        }

        /** Returns whether all those ranks are on this host. */
        public boolean areOnThisHost() {
            synchronized (LobbyHost.this) {
                return guests.stream().allMatch(guest -> guest.onThisHost);
            }
        }

        /**
         * Sends them into a domain whose last ranks they are, and waits until all have connected to its coordinator.
         *
         * @param check throws to end the wait, also for an interrupt
         * @return the first rank there of a guest that was lost before that
         */
        public Optional<Integer> invite(Invitation invitation, Runnable check) {
            synchronized (LobbyHost.this) {
                int rank = invitation.size() - ranks();
                for (Guest guest : guests) {
                    guest.firstRank = rank;
                    // After a loss the others go on waiting, and the ids may be those of an earlier lobby.
                    if (lost == null) {
                        send(LobbyMessage.of(
                                Step.INVITE,
                                guest.id,
                                new Ticket(invitation, rank).text().getBytes(UTF_8)));
                    }
                    rank += guest.ranks;
                }
            }
            await(() -> lost != null || guests.stream().allMatch(guest -> guest.connected), check);
            synchronized (LobbyHost.this) {
                return Optional.ofNullable(lost).map(guest -> guest.firstRank);
            }
        }

        /** Lets those that have not been invited wait for another call. */
        @Override
        public void close() {
            synchronized (LobbyHost.this) {
                if (current == this) {
                    current = null;
                    send(LobbyMessage.of(Step.RELEASE, 0));
                    LobbyHost.this.notifyAll();
                }
            }
        }

        private void add(LobbyMessage message) throws ProtocolException {
            ByteBuffer in = ByteBuffer.wrap(message.body);
            int ranks = in.remaining() == LobbyGuest.INTRODUCTION_LENGTH ? in.getInt() : 0;
            if (ranks < 1 || ranks > Rendezvous.MAX_SIZE) {
                throw new ProtocolException("a malformed introduction");
            }
            guests.add(new Guest(message.number, ranks, lobbyIsHere && in.get() != 0));
        }

        private void update(LobbyMessage message) {
            for (Guest guest : guests) {
                if (guest.id == message.number) {
                    guest.connected |= message.step == Step.CONNECTED;
                    lose(guest);
                }
            }
        }

        private void loseAll() {
            if (answerDue) {
                guests.clear();
            }
            guests.forEach(this::lose);
        }

        /** The end of a guest that has connected is for the domain's coordinator to find. */
        private void lose(Guest guest) {
            if (!guest.connected && lost == null) {
                lost = guest;
            }
        }
    }

    private static final class Guest {
        final long id;
        final int ranks;
        final boolean onThisHost;
        int firstRank;
        boolean connected;

        Guest(long id, int ranks, boolean onThisHost) {
            this.id = id;
            this.ranks = ranks;
            this.onThisHost = onThisHost;
        }
    }
}
