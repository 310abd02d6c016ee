package dev.tutti.runtime.bootstrap.lobby;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.Lobby;
import dev.tutti.runtime.bootstrap.LobbyMessage;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.HangUpException;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.membership.Clock;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Waits in a {@link Lobby} to be taken in: a newcomer at the job's address, or the root of a group at a port. It
 * introduces itself with:
 *
 * <pre>
 * ranks:32 | all on the lobby's host:8
 * </pre>
 */
public final class LobbyGuest extends LobbyClient {
    static final int INTRODUCTION_LENGTH = Integer.BYTES + 1;

    /** How long another rank has to take the job's address over from one that has closed its job. */
    private static final long TAKEOVER_MILLIS = 3_000;

    /** How often a port or a launcher is searched for if it is slow, or hangs up as one does that strangers flood. */
    private static final int MOST_SEARCHES = 6;

    private static final long NEVER = Long.MAX_VALUE;

    private final int ranks;
    private final boolean oneHost;

    private int lobbyPriority = Lobby.ATTENDED;
    private boolean lobbyIsClosing;
    private long jobEndsAt = NEVER;
    private int failedSearches;
    private @Nullable String ticket;
    private @Nullable String failure;

    private LobbyGuest(LobbyAddress address, String secret, JoinSettings settings, int ranks, boolean oneHost) {
        super(address, Lobby.GUEST, new Credentials(secret, settings.encrypts()), settings);
        this.ranks = ranks;
        this.oneHost = oneHost;
    }

    /** Starts to wait at a job's address, which is a launcher's if the job is {@code launched}. */
    public static LobbyGuest atJob(String address, String secret, boolean launched, JoinSettings settings) {
        LobbyGuest guest = new LobbyGuest(LobbyAddress.ofJob(address, launched), secret, settings, 1, true);
        guest.start();
        return guest;
    }

    /** Starts to wait at a port, for a group of so many ranks, which may all be on this host. */
    public static LobbyGuest atPort(String name, String secret, JoinSettings settings, int ranks, boolean oneHost) {
        LobbyGuest guest = new LobbyGuest(LobbyAddress.ofPort(name), secret, settings, ranks, oneHost);
        guest.start();
        return guest;
    }

    /**
     * Waits to be invited, or throws why it will not be.
     *
     * @param check throws to end the wait, also for an interrupt
     */
    public Ticket awaitTicket(Runnable check) {
        await(this::isSettled, check);
        synchronized (this) {
            if (ticket != null) {
                return Ticket.parse(ticket);
            }
            String what = address.isPort()
                    ? "connect to the port " + address.portName()
                    : "join the job at " + address.location().text() + " as a newcomer";
            throw new TuttiException("Cannot " + what + ": " + failure + ".");
        }
    }

    /** Says that its ranks have connected to the new domain's coordinator. If it hangs up before this, the join fails. */
    public void confirm() {
        send(LobbyMessage.of(LobbyMessage.Step.CONNECTED, 0));
    }

    /** Hangs up. If it has come to serve the job's address, it does so until it is closed. */
    public void leaveLobby() {
        hangUp();
    }

    /** Continues the sentence "... waited for". */
    public String awaited() {
        if (address.isPort()) {
            return "the port " + address.portName() + " to accept";
        }
        synchronized (this) {
            boolean found = isConnected() && lobbyPriority != Lobby.UNATTENDED;
            return "the job at " + address.location().text() + " to " + (found ? "" : "answer and ") + "call admit()";
        }
    }

    @Override
    public synchronized boolean isWorthEntering(int priority) {
        return !isConnected() || priority > lobbyPriority;
    }

    @Override
    byte[] introduction(boolean leavesHost) {
        return ByteBuffer.allocate(INTRODUCTION_LENGTH)
                .putInt(ranks)
                .put((byte) (oneHost && !leavesHost ? 1 : 0))
                .array();
    }

    @Override
    void handle(LobbyMessage message) throws ProtocolException {
        switch (message.step) {
            case STATE -> {
                lobbyPriority = (int) message.number;
                if (lobbyPriority != Lobby.UNATTENDED) {
                    jobEndsAt = NEVER;
                    closeUnusedLobby();
                }
            }
            case CLOSING -> lobbyIsClosing = true;
            case INVITE -> ticket = new String(message.body, StandardCharsets.UTF_8);
            default -> throw message.unexpected();
        }
    }

    public @Override boolean wantsSearch() {
        return !isSettled() && (!isConnected() || (address.mayBeServed() && lobbyPriority != Lobby.ATTENDED));
    }

    @Override
    void searchFailed(List<IOException> failures) {
        List<IOException> refusals =
                failures.stream().filter(ProtocolException.class::isInstance).toList();
        boolean mayPass =
                failures.stream().anyMatch(e -> e instanceof HangUpException || e instanceof SocketTimeoutException);
        if (!refusals.isEmpty()) {
            failure = reasons(refusals);
        } else if (!address.mayBeServed() && (!mayPass || ++failedSearches == MOST_SEARCHES)) {
            failure = (address.isPort() ? "it is closed, or cannot be reached" : "its launcher has ended") + " ("
                    + reasons(failures) + ")" + (address.isPort() ? loopbackAdvice() : "");
        }
    }

    @Override
    void disconnected(IOException cause) {
        if (cause instanceof ProtocolException) {
            failure = cause.getMessage();
        } else if (address.isPort()) {
            failure = "the rank that opened it is gone ("
                    + Objects.requireNonNullElse(cause.getMessage(), "its connection has closed") + ")";
        } else if (lobbyIsClosing) {
            jobEndsAt = Clock.SYSTEM.millis() + TAKEOVER_MILLIS;
        }
        lobbyIsClosing = false;
        // It does not search beside its next lobby before that has said what it is.
        lobbyPriority = Lobby.ATTENDED;
    }

    /** A newcomer never writes the job's file, since that could undo what a starting rank 0 has written. */
    @Override
    @Nullable
    Lobby lobbyToServe() {
        return failure != null || address.location().isFile() ? null : Lobby.ofNewcomer();
    }

    private boolean isSettled() {
        if (failure == null && Clock.SYSTEM.millis() >= jobEndsAt) {
            failure = "the rank that listened there has closed its job, and no other has taken its place";
        }
        return ticket != null || failure != null;
    }

    private String loopbackAdvice() {
        return address.location().isLoopback()
                ? ". Its job listens on loopback only. To be reached from other hosts, that job needs a rendezvous that"
                        + " they can reach"
                : "";
    }

    private static String reasons(List<IOException> failures) {
        return String.join(
                "; ", failures.stream().map(IOException::getMessage).distinct().toList());
    }
}
