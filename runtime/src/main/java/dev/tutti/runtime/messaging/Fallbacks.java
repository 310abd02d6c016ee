package dev.tutti.runtime.messaging;

import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.messaging.FallbackEndpoint.Leg;
import dev.tutti.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A rank's peers that have a second transport, in case the first does not connect: see {@link FallbackEndpoint}. This
 * polls the transports for such a rank, so that it knows by which one a frame or a loss has come.
 */
public final class Fallbacks {
    /** A transport that no pair uses yet is left out of most polls, since asking it may take a system call. */
    private static final int POLLS_FOR_ONE_OF_A_STANDBY = 1024;

    /** A longer time between two polls is a pause of this rank, which is not the transport's fault. */
    private static final long LONGEST_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MOST_HALVINGS = 5;

    private static final class Polled {
        final String name;
        final Transport transport;
        boolean inUse;

        Polled(String name, Transport transport, boolean inUse) {
            this.name = name;
            this.transport = transport;
            this.inUse = inUse;
        }
    }

    private final MessageLayer messages;
    private final PeerDepartures departures;
    private final List<String> chosen;
    private final Map<String, Polled> byName = new LinkedHashMap<>();
    private final Polled[] transports;
    private final @Nullable FallbackEndpoint[] endpoints;
    private final List<FallbackEndpoint> underWay = new ArrayList<>();
    private long longestPatienceNanos = Long.MAX_VALUE;
    private long lastStep;
    private int pollsUntilStandby;
    private int beingPolled;
    private int fallbacksInARow;
    private boolean warned;

    Fallbacks(MessageLayer messages, PeerDepartures departures, Map<String, Transport> open, List<String> chosen) {
        this.messages = messages;
        this.departures = departures;
        this.chosen = chosen;
        open.forEach((name, transport) -> byName.put(name, new Polled(name, transport, chosen.contains(name))));
        transports = byName.values().toArray(Polled[]::new);
        endpoints = new FallbackEndpoint[chosen.size()];
    }

    /**
     * Gives a peer a second transport. The peer must do the same for this rank.
     *
     * @param address the peer's, for that transport
     * @param named whether the user asked for the first transport by name, so that it is an error if it does not connect
     */
    public void add(int rank, String transport, byte[] address, boolean named) {
        Peer peer = messages.peer(rank);
        FallbackEndpoint endpoint = new FallbackEndpoint(
                this,
                peer,
                new Leg(chosen.get(rank), peer.out.endpoint()),
                new Leg(transport, polled(transport).transport.endpoint(rank, address)),
                named);
        endpoints[rank] = endpoint;
        peer.out.use(endpoint);
    }

    /** Has pairs fall back before their link counts as silent. */
    void keepWithin(HeartbeatTimeouts silence) {
        longestPatienceNanos = TimeUnit.MILLISECONDS.toNanos(silence.overdue() / 3);
    }

    boolean poll() {
        boolean all = --pollsUntilStandby < 0 || !underWay.isEmpty();
        if (all) {
            pollsUntilStandby = POLLS_FOR_ONE_OF_A_STANDBY;
        }
        boolean moved = false;
        for (beingPolled = 0; beingPolled < transports.length; beingPolled++) {
            Polled each = transports[beingPolled];
            moved |= (all || each.inUse) && each.transport.poll();
        }
        return underWay.isEmpty() ? moved : advance() || moved;
    }

    /** Has the next poll ask every transport. */
    void pollAllNext() {
        pollsUntilStandby = 0;
    }

    /** Returns whether a pair waits for time to pass, so that the rank may sleep only briefly. */
    boolean isUnderWay() {
        return !underWay.isEmpty();
    }

    /** Takes a PROBE or a CONFIRM from the transport being polled, and returns false if it breaks the protocol. */
    boolean received(int rank, int type, MemorySegment payload) {
        FallbackEndpoint endpoint = endpoints[rank];
        return endpoint != null && endpoint.received(transports[beingPolled].name, type, payload);
    }

    /** Takes a loss from the transport being polled, and returns whether the peer is lost with it. */
    boolean lost(int rank, String reason) {
        FallbackEndpoint endpoint = endpoints[rank];
        return endpoint == null || endpoint.lost(transports[beingPolled].name, reason);
    }

    /**
     * Notes that a pair begins to agree, and returns how long its primary may take. That halves with each pair in a row
     * that has fallen back, or a rank with no cable would wait the whole time for each of its peers in turn.
     */
    long begin(FallbackEndpoint endpoint) {
        if (underWay.isEmpty()) {
            lastStep = System.nanoTime();
        }
        underWay.add(endpoint);
        long wanted = TimeUnit.NANOSECONDS.convert(
                polled(endpoint.primary.transport).transport.fallbackAfter().orElseThrow());
        return Math.min(wanted, longestPatienceNanos) >> Math.min(fallbacksInARow, MOST_HALVINGS);
    }

    void connected() {
        fallbacksInARow = 0;
    }

    /** The lower rank of a pair warns, and of its first such pair only. */
    void fellBack(FallbackEndpoint endpoint, String ownReason, String peersReason) {
        int rank = messages.rank();
        int peer = endpoint.peer.rank;
        String primary = endpoint.primary.transport;
        String secondary = endpoint.secondary.transport;
        fallbacksInARow++;
        polled(secondary).inUse = true;
        chosen.set(peer, secondary);
        if (rank < peer && !warned) {
            warned = true;
            String reasons = ownReason.equals(peersReason)
                    ? ownReason
                    : "at rank " + rank + ", " + ownReason + ". At rank " + peer + ", " + peersReason;
            LoggerFactory.getLogger(Fallbacks.class)
                    .warn(
                            "Ranks {} and {} use {}, because {} does not connect them ({}). Other pairs may follow."
                                    + " To skip the attempt, set transport to ^{}.",
                            rank,
                            peer,
                            secondary,
                            primary,
                            reasons,
                            primary);
        }
    }

    void lose(Peer peer, String reason) {
        departures.lost(peer, reason);
    }

    private boolean advance() {
        long now = System.nanoTime();
        long step = Math.min(now - lastStep, LONGEST_STEP_NANOS);
        lastStep = now;
        return underWay.removeIf(endpoint -> !endpoint.advance(step));
    }

    private Polled polled(String name) {
        return Objects.requireNonNull(byName.get(name));
    }
}
