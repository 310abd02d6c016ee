package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.ListNode;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The RTS frames from one peer that no receive has matched.
 *
 * <p>The peer may be blocked behind them, because it is out of credit or its {@link RtsWindow} is full. This rank can
 * unblock it at the cost of its {@link BacklogBudget}: it fetches the short messages, lends credit, and defers the
 * other RTS frames.
 */
final class RtsQueue extends ListNode<RtsQueue> {
    /** The most RTS frames that are answered at a time, which bounds the control queue. */
    private static final int BATCH = 8192;

    private static final long LEAST_LOAN = 1 << 20;
    private static final long MOST_LOAN = 16 << 20;

    /** So many RTS frames in a row without credit are a burst, and not a sender that is merely ahead. */
    private static final int BURST = 32;

    private static final class ById extends KeyedQueue<Rts> {
        @Override
        long key(Rts rts) {
            return rts.id;
        }

        @Override
        long serial(Rts rts) {
            return rts.message.order;
        }
    }

    final int peer;
    private final Outbound outbound;
    private final Credit[] credit;
    private final BacklogBudget budget;

    /** Of short messages, which would have been eager had there been credit. */
    private final ById withoutCredit = new ById();

    /** Of long and synchronous messages. */
    private final ById others = new ById();

    /** Those that are charged to the budget: fetched or deferred. */
    private final ById charged = new ById();

    /** How many have been added to {@link #withoutCredit} since it was last empty. */
    private int burst;

    /** Whether the peer's last RTS filled its window. */
    private boolean windowFull;

    /** The order of the message that blocked the peer at the last check, and since when it has. */
    private long blockingOrder = -1;

    private long blockedSince;

    RtsQueue(int peer, Outbound outbound, Credit[] credit, BacklogBudget budget) {
        this.peer = peer;
        this.outbound = outbound;
        this.credit = credit;
        this.budget = budget;
    }

    /** Adds an RTS, with the flags of its frame. */
    void add(Rts rts, int flags) {
        boolean noCredit = (flags & Frame.NO_CREDIT) != 0;
        burst = !noCredit ? burst : withoutCredit.first() == null ? 1 : burst + 1;
        (noCredit ? withoutCredit : others).recent.add(rts);
        if (Frame.lane(rts.message.context) == 0) {
            windowFull = (flags & Frame.WINDOW_FULL) != 0;
        }
        if (flags != 0) {
            budget.addBlocked(this);
        }
        if (burst >= BURST && budget.allowsBurst() && fetch() > 0) {
            int lane = Frame.lane(rts.message.context);
            if (credit[lane].lent() == 0) {
                lend(lane, MOST_LOAN);
            }
        }
    }

    @Nullable
    UnexpectedMessage find(long id) {
        Rts rts = charged.find(id);
        rts = rts != null ? rts : withoutCredit.find(id);
        rts = rts != null ? rts : others.find(id);
        return rts == null ? null : rts.message;
    }

    /** Returns the message whose bytes were asked for under that id. */
    @Nullable
    UnexpectedMessage fetched(long id) {
        Rts rts = charged.find(id);
        return rts != null && rts.message.fetched ? rts.message : null;
    }

    /** Returns whether the peer may be blocked by flow control alone. */
    boolean blocksSender() {
        return oldest() != null;
    }

    /** Returns for how many nanoseconds the same RTS has been seen to block the peer. */
    long blockedFor(long now) {
        long order = Objects.requireNonNull(oldest()).message.order;
        if (order != blockingOrder) {
            blockingOrder = order;
            blockedSince = now;
        }
        return now - blockedSince;
    }

    /** Lets the peer go on at the budget's cost, and returns false if too little of that is left. */
    boolean unblockSender() {
        Rts first = withoutCredit.first();
        int answered = fetch();
        if (first != null && answered > 0) {
            // Loans double, so that a long backlog stalls only a few times.
            int lane = Frame.lane(first.message.context);
            lend(lane, Math.clamp(credit[lane].lent(), LEAST_LOAN, MOST_LOAN));
        }
        for (Rts rts = others.first(); windowFull && rts != null && answered < BATCH && charge(rts, 0); ) {
            outbound.control(Frame.DEFER, rts.id, 0);
            answered++;
            rts = others.first();
        }
        windowFull &= answered == 0;
        return answered > 0;
    }

    /** Sends a CTS for the short messages that lacked credit, and returns for how many. */
    private int fetch() {
        int fetched = 0;
        for (Rts rts = withoutCredit.first(); rts != null && fetched < BATCH && charge(rts, rts.message.length); ) {
            rts.message.fetched = true;
            outbound.control(Frame.CTS, rts.id, 0);
            fetched++;
            rts = withoutCredit.first();
        }
        return fetched;
    }

    private @Nullable Rts oldest() {
        Rts rts = withoutCredit.first();
        return rts == null && windowFull ? others.first() : rts;
    }

    private boolean charge(Rts rts, long bytes) {
        int cost = (int) bytes + Credit.OVERHEAD;
        if (cost > budget.left()) {
            return false;
        }
        budget.allocate(cost);
        rts.message.chargedBytes = cost;
        charged.recent.add(rts);
        return true;
    }

    // A loan that the peer does not use is never repaid, so one loan must leave enough for the other peers.
    private void lend(int lane, long bytes) {
        long loan = Math.min(Math.min(bytes, budget.limit() / 8), budget.left() / 2);
        budget.allocate(loan);
        credit[lane].lend(loan);
        outbound.control(Frame.CREDIT, lane, loan);
    }
}
