package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.ListNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One peer's offers that no receive has matched, and the ways to let that peer go on although none does. */
final class RtsQueue extends ListNode<RtsQueue> {
    /** The most offers that one relief answers, which bounds the control frames in the queue. */
    private static final int BATCH = 8192;

    private static final long LEAST_LOAN = 1 << 20;
    private static final long MOST_LOAN = 16 << 20;

    /** So many starved offers in a row are a burst, and not a sender that is merely ahead. */
    private static final int BURST = 32;

    private static final class ById extends KeyedQueue<Rts> {
        @Override
        long key(Rts offer) {
            return offer.id;
        }

        @Override
        long serial(Rts offer) {
            return offer.message.order;
        }
    }

    final int peer;
    private final Outbound outbound;
    private final Credit[] credit;
    private final BacklogBudget reserve;

    /** Of short messages, which would have been eager had there been credit. */
    private final ById starved = new ById();

    /** Of long and synchronous messages. */
    private final ById plain = new ById();

    /** Those that the reserve pays for. */
    private final ById reserved = new ById();

    /** The starved offers that have come since there was none. */
    private int burst;

    /** Whether the peer's last offer was the last that it may make. */
    private boolean atBound;

    /** The order of the message that held the peer up when last looked at, and since when it has. */
    private long watched = -1;

    private long watchedSince;

    RtsQueue(int peer, Outbound outbound, Credit[] credit, BacklogBudget reserve) {
        this.peer = peer;
        this.outbound = outbound;
        this.credit = credit;
        this.reserve = reserve;
    }

    /** Adds an offer, with the flags of its frame. */
    void add(Rts offer, int flags) {
        boolean isStarved = (flags & Frame.STARVED) != 0;
        burst = !isStarved ? burst : starved.first() == null ? 1 : burst + 1;
        (isStarved ? starved : plain).recent.add(offer);
        if (Frame.lane(offer.message.context) == 0) {
            atBound = (flags & Frame.AT_BOUND) != 0;
        }
        if (flags != 0) {
            reserve.wantedBy(this);
        }
        if (burst >= BURST && reserve.relievesAtOnce() && fetch() > 0) {
            int lane = Frame.lane(offer.message.context);
            if (credit[lane].lent() == 0) {
                lend(lane, MOST_LOAN);
            }
        }
    }

    @Nullable
    UnexpectedMessage find(long id) {
        Rts offer = reserved.find(id);
        offer = offer != null ? offer : starved.find(id);
        offer = offer != null ? offer : plain.find(id);
        return offer == null ? null : offer.message;
    }

    /** Returns the message whose bytes were asked for under that id. */
    @Nullable
    UnexpectedMessage fetched(long id) {
        Rts offer = reserved.find(id);
        return offer != null && offer.message.fetched ? offer.message : null;
    }

    /** Returns whether the peer may be waiting only because this rank holds no more. */
    boolean holdUpPeer() {
        return oldest() != null;
    }

    /** Returns for how long the same offer has been seen to hold the peer up. */
    long heldUpFor(long now) {
        long order = Objects.requireNonNull(oldest()).message.order;
        if (order != watched) {
            watched = order;
            watchedSince = now;
        }
        return now - watchedSince;
    }

    /** Lets the peer go on at the reserve's cost, and returns false if that has too little left. */
    boolean relieve() {
        Rts first = starved.first();
        int answered = fetch();
        if (first != null && answered > 0) {
            // Loans double, so that a long backlog stalls only a few times.
            int lane = Frame.lane(first.message.context);
            lend(lane, Math.clamp(credit[lane].lent(), LEAST_LOAN, MOST_LOAN));
        }
        for (Rts offer = plain.first(); atBound && offer != null && answered < BATCH && charge(offer, 0); ) {
            outbound.control(Frame.PARKED, offer.id, 0);
            answered++;
            offer = plain.first();
        }
        atBound &= answered == 0;
        return answered > 0;
    }

    /** Asks for the bytes of starved offers, and returns of how many. */
    private int fetch() {
        int fetched = 0;
        for (Rts offer = starved.first(); offer != null && fetched < BATCH && charge(offer, offer.message.length); ) {
            offer.message.fetched = true;
            outbound.control(Frame.CTS, offer.id, 0);
            fetched++;
            offer = starved.first();
        }
        return fetched;
    }

    private @Nullable Rts oldest() {
        Rts offer = starved.first();
        return offer == null && atBound ? plain.first() : offer;
    }

    private boolean charge(Rts offer, long bytes) {
        int cost = (int) bytes + Credit.OVERHEAD;
        if (cost > reserve.left()) {
            return false;
        }
        reserve.take(cost);
        offer.message.reserved = cost;
        reserved.recent.add(offer);
        return true;
    }

    // A loan that the peer does not use is not repaid, so none takes much of what other peers may need.
    private void lend(int lane, long bytes) {
        long loan = Math.min(Math.min(bytes, reserve.limit() / 8), reserve.left() / 2);
        reserve.take(loan);
        credit[lane].lend(loan);
        outbound.control(Frame.CREDIT, lane, loan);
    }
}
