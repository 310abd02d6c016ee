package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.bootstrap.LobbyMessage.Step;
import dev.tutti.runtime.bootstrap.connection.ControlChannel;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where outsiders that have proved the job's secret wait to be taken in: at the job's address, or at a port. A {@link
 * CoordinatorServer} does its I/O. Each client is a {@code LobbyGuest}, which is a newcomer or the root of a group that
 * connects; or a {@code LobbyHost}, which is a root that admits or accepts.
 *
 * <pre>
 * guest              lobby               host
 *   ENTER ---------->  STATE ------------>      so a host knows without asking when nobody waits
 *                      &lt;------------- TAKE
 *                      GUEST..., TAKEN --->     the host opens the new domain's coordinator
 *   &lt;--------- INVITE  &lt;----------- INVITE
 *   CONNECTED ------>  CONNECTED -------->      or GONE; from here on, that coordinator watches the guest
 * </pre>
 *
 * <p>Its monitor lock guards it.
 */
public final class Lobby {
    /** What a guest claims as its rank in the handshake. In place of a size it gives the lobby's id. */
    public static final int GUEST = -2;

    /** The same, for a host. */
    public static final int HOST = -3;

    /** The id of the lobby at the job's address. A port's is random. */
    public static final int OF_JOB = 0;

    // The priorities. A name may lead to several lobbies, and guests move to one that has a higher priority.

    /** No host is here, and no coordinator. */
    public static final int UNATTENDED = 0;

    /** It is part of the job's first coordinator, where a host will look. */
    static final int OF_COORDINATOR = 1;

    /** A host is here. */
    public static final int ATTENDED = 2;

    private static final long ENTER_MILLIS = 60_000;
    private static final long CHECK_MILLIS = 100;

    private final int id;
    private final int basePriority;
    private final Set<Client> clients = new LinkedHashSet<>();
    private final Set<Client> hosts = new LinkedHashSet<>();

    /** By id, the earliest first. */
    private final Map<Long, Client> guests = new LinkedHashMap<>();

    private boolean provisional;
    private boolean closing;
    private long arrivals;
    private long nextCheck;

    private Lobby(int id, int basePriority, boolean provisional) {
        this.id = id;
        this.basePriority = basePriority;
        this.provisional = provisional;
    }

    static Lobby ofCoordinator() {
        return new Lobby(OF_JOB, OF_COORDINATOR, false);
    }

    /** Returns one that a rank of a running job serves. */
    public static Lobby ofRank(int id) {
        return new Lobby(id, UNATTENDED, false);
    }

    /** Returns one that a waiting newcomer serves, because nobody else listens at the job's address. */
    public static Lobby ofNewcomer() {
        return new Lobby(OF_JOB, UNATTENDED, true);
    }

    int id() {
        return id;
    }

    public synchronized int priority() {
        return hosts.isEmpty() ? basePriority : ATTENDED;
    }

    /** Returns whether it has yet to hear from a job. That may not have started, or may have another secret. */
    synchronized boolean isProvisional() {
        return provisional;
    }

    /** Takes a connection whose other end has proved the secret, and returns what is to hear from it. */
    synchronized ControlChannel.Receiver add(ControlChannel channel, boolean isHost) {
        Client client = new Client(channel, isHost);
        clients.add(client);
        return client;
    }

    /** Drops the clients that have fallen silent. */
    synchronized void tick() {
        long now = Clock.SYSTEM.millis();
        if (now >= nextCheck) {
            nextCheck = now + CHECK_MILLIS;
            for (Client client : List.copyOf(clients)) {
                if (now - client.lastHeard > client.silenceMillis) {
                    drop(client);
                }
            }
        }
    }

    /** Says that the rank that serves it has closed its job, so that its end may be the job's. */
    synchronized void announceClosing() {
        closing = true;
        guests.values().forEach(guest -> guest.send(Step.CLOSING, 0));
    }

    /** Tells the guests that the job has ended; or that it may have, if a host is still here. */
    public synchronized void endWithJob() {
        if (hosts.isEmpty()) {
            turnAway("the job has ended");
        } else {
            announceClosing();
        }
    }

    /** Makes the guests fail that have not been invited. */
    public synchronized void turnAway(String reason) {
        for (Client client : List.copyOf(clients)) {
            if (!client.isHost && !client.invited) {
                client.channel.send(ControlMessage.ofText(Kind.REFUSED, 0, reason));
                drop(client);
            }
        }
    }

    private void enter(Client client, LobbyMessage message) {
        client.silenceMillis = message.number;
        client.introduction = message.body;
        client.entered = true;
        if (client.isHost) {
            provisional = false;
            hosts.add(client);
            clients.forEach(this::sendState);
        } else {
            guests.put(client.id, client);
            sendState(client);
            hosts.forEach(this::sendState);
            if (closing) {
                client.send(Step.CLOSING, 0);
            }
        }
    }

    private void take(Client host, long most) {
        for (Client guest : waiting().stream().limit(Math.max(0, most)).toList()) {
            guest.takenBy = host;
            host.channel.send(LobbyMessage.of(Step.GUEST, guest.id, guest.introduction));
        }
        hosts.forEach(this::sendState);
        host.send(Step.TAKEN, 0);
    }

    private void invite(Client host, LobbyMessage message) {
        Client guest = guests.get(message.number);
        if (guest != null && guest.takenBy == host) {
            guest.invited = true;
            guest.channel.send(LobbyMessage.of(Step.INVITE, 0, message.body));
        }
    }

    private void release(Client host) {
        for (Client guest : guests.values()) {
            if (guest.takenBy == host && !guest.invited) {
                guest.takenBy = null;
            }
        }
        hosts.forEach(this::sendState);
    }

    private void drop(Client client) {
        client.channel.close();
        clients.remove(client);
        guests.remove(client.id);
        if (hosts.remove(client)) {
            release(client);
            guests.values().forEach(this::sendState);
        } else if (client.takenBy != null) {
            client.takenBy.send(Step.GONE, client.id);
        } else {
            hosts.forEach(this::sendState);
        }
    }

    private void sendState(Client client) {
        if (client.entered) {
            client.send(Step.STATE, client.isHost ? waiting().size() : priority());
        }
    }

    private List<Client> waiting() {
        return guests.values().stream().filter(guest -> guest.takenBy == null).toList();
    }

    /** The lobby's end of one connection. */
    private final class Client implements ControlChannel.Receiver {
        final long id = arrivals++;
        final ControlChannel channel;
        final boolean isHost;
        long lastHeard = Clock.SYSTEM.millis();
        long silenceMillis = ENTER_MILLIS;
        byte[] introduction = new byte[0];
        boolean entered;

        @Nullable
        Client takenBy;

        boolean invited;

        Client(ControlChannel channel, boolean isHost) {
            this.channel = channel;
            this.isHost = isHost;
        }

        void send(Step step, long number) {
            channel.send(LobbyMessage.of(step, number));
        }

        @Override
        public void received(ControlMessage received) throws ProtocolException {
            LobbyMessage message = LobbyMessage.decode(received);
            synchronized (Lobby.this) {
                lastHeard = Clock.SYSTEM.millis();
                boolean hosting = hosts.contains(this);
                if (message.step == Step.ENTER && !entered) {
                    enter(this, message);
                } else if (message.step == Step.HEARTBEAT) {
                    sendState(this);
                } else if (message.step == Step.CONNECTED && invited) {
                    Objects.requireNonNull(takenBy).send(Step.CONNECTED, id);
                } else if (message.step == Step.TAKE && hosting) {
                    take(this, message.number);
                } else if (message.step == Step.INVITE && hosting) {
                    invite(this, message);
                } else if (message.step == Step.RELEASE && hosting) {
                    release(this);
                } else {
                    throw message.unexpected();
                }
            }
        }

        @Override
        public void closed(IOException cause) {
            synchronized (Lobby.this) {
                drop(this);
            }
        }
    }
}
