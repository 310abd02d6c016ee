package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.Link;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One peer's offers that no receive has matched, and the ways to let that peer go on although none does. */
final class Offers extends Link<Offers> {
    /** The most offers that one relief answers, which bounds the control frames in the queue. */
    private static final int BATCH = 8192;

    private static final long LEAST_LOAN = 1 << 20;

    private static final class ById extends KeyedQueue<Offer> {
        @Override
        long key(Offer offer) {
            return offer.id;
        }

        @Override
        long serial(Offer offer) {
            return offer.message.order;
        }
    }

    final int peer;
    private final Outbound outbound;
    private final Credit[] credit;
    private final Reserve reserve;

    /** Of short messages, which would have been eager had there been credit. */
    private final ById starved = new ById();

    /** Of long and synchronous messages. */
    private final ById plain = new ById();

    /** Those that the reserve pays for. */
    private final ById reserved = new ById();

    /** Whether the peer's last offer was the last that it may make. */
    private boolean atBound;

    /** The order of the message that held the peer up when last looked at, and since when it has. */
    private long watched = -1;

    private long watchedSince;

    Offers(int peer, Outbound outbound, Credit[] credit, Reserve reserve) {
        this.peer = peer;
        this.outbound = outbound;
        this.credit = credit;
        this.reserve = reserve;
    }

    /** Adds an offer, with the flags of its frame. */
    void add(Offer offer, int flags) {
        ((flags & Frame.STARVED) != 0 ? starved : plain).recent.add(offer);
        if (Frame.lane(offer.message.context) == 0) {
            atBound = (flags & Frame.AT_BOUND) != 0;
        }
        if (flags != 0) {
            reserve.wantedBy(this);
        }
    }

    @Nullable
    UnexpectedMessage find(long id) {
        Offer offer = reserved.find(id);
        offer = offer != null ? offer : starved.find(id);
        offer = offer != null ? offer : plain.find(id);
        return offer == null ? null : offer.message;
    }

    /** Returns the message whose bytes were asked for under that id. */
    @Nullable
    UnexpectedMessage fetched(long id) {
        Offer offer = reserved.find(id);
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
        Offer first = starved.first();
        int answered = 0;
        for (Offer offer = first; offer != null && answered < BATCH && charge(offer, offer.message.length); ) {
            offer.message.fetched = true;
            outbound.control(Frame.CTS, offer.id, 0);
            answered++;
            offer = starved.first();
        }
        if (first != null && answered > 0) {
            lend(Frame.lane(first.message.context));
        }
        for (Offer offer = plain.first(); atBound && offer != null && answered < BATCH && charge(offer, 0); ) {
            outbound.control(Frame.PARKED, offer.id, 0);
            answered++;
            offer = plain.first();
        }
        atBound &= answered == 0;
        return answered > 0;
    }

    private @Nullable Offer oldest() {
        Offer offer = starved.first();
        return offer == null && atBound ? plain.first() : offer;
    }

    private boolean charge(Offer offer, long bytes) {
        int cost = (int) bytes + Credit.OVERHEAD;
        if (cost > reserve.left()) {
            return false;
        }
        reserve.take(cost);
        offer.message.reserved = cost;
        reserved.recent.add(offer);
        return true;
    }

    // Loans double, so that a long backlog stalls only a few times. None takes what other peers may need.
    private void lend(int lane) {
        long loan = Math.min(Math.max(LEAST_LOAN, credit[lane].lent()), reserve.left() / 2);
        reserve.take(loan);
        credit[lane].lend(loan);
        outbound.control(Frame.CREDIT, lane, loan);
    }
}
