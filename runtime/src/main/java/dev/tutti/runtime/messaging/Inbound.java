package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The messages that come from one peer: it matches each, and puts its frames together. */
final class Inbound {
    private static final class Cleared extends KeyedQueue<Receive> {
        @Override
        long key(Receive receive) {
            return receive.offerId;
        }

        @Override
        long serial(Receive receive) {
            return receive.offerId;
        }
    }

    private final int peer;
    private final Matcher matcher;
    private final Outbound outbound;
    private final Credit[] credit;
    private final BacklogBudget reserve;
    private final RtsQueue offers;
    private final Optional<RemoteMemory> remoteMemory;
    private final SingleCopyGuard singleCopy;
    private final List<Receive> behind;

    /** Receives that have answered an offer and wait for its first frame. */
    private final Cleared cleared = new Cleared();

    /** The bytes that the message under way still has to come; they go to one of these two, or nowhere. */
    private long remaining;

    private @Nullable Receive filling;
    private @Nullable UnexpectedMessage storing;
    private @Nullable TuttiException gone;

    /** The payload of the last RTS frame. */
    private final long[] words = new long[Frame.RTS_WORDS];

    /** The memory that the last frame lay in. */
    private PackedBuffer buffer = Frame.NO_BUFFER;

    /** A receive whose pieces wait for its own thread is added to {@code behind}. */
    Inbound(
            int peer,
            Matcher matcher,
            Outbound outbound,
            Credit[] credit,
            BacklogBudget reserve,
            Optional<RemoteMemory> remoteMemory,
            SingleCopyGuard singleCopy,
            List<Receive> behind) {
        this.peer = peer;
        this.matcher = matcher;
        this.outbound = outbound;
        this.credit = credit;
        this.reserve = reserve;
        offers = new RtsQueue(peer, outbound, credit, reserve);
        this.remoteMemory = remoteMemory;
        this.singleCopy = singleCopy;
        this.behind = behind;
    }

    int peer() {
        return peer;
    }

    // The frames' handlers return false for one that breaks the protocol.

    @NotInlined
    boolean eager(long context, int tag, int length, long signature, MemorySegment memory, long at, int bytes) {
        if (remaining != 0 || !credit[Frame.lane(context)].hold(length)) {
            return false;
        }
        remaining = length;
        MatchQueues queues = matcher.find(peer, context);
        Receive receive = queues == null ? null : queues.receiveFor(tag);
        if (receive == null) {
            unexpected(queues, context, tag, length, signature);
        } else {
            release(context, length);
            filling = receive.match(this, tag, length, signature) ? receive : null;
        }
        return more(memory, at, bytes);
    }

    @NotInlined
    boolean offer(long context, int tag, int flags, long signature, MemorySegment memory, long at, int bytes) {
        if (bytes != Frame.RTS_BYTES) {
            return false;
        }
        bufferOf(memory).get(at, Data.of(words), 0, bytes);
        if (words[0] < 0 || ((flags & Frame.STARVED) != 0 && words[0] > credit[0].longest())) {
            return false;
        }
        UnexpectedMessage message = matcher.pool().create(peer, context, tag, words[0], signature);
        message.eager = false;
        Rts offer = message.offer();
        offer.id = words[1];
        offer.source = words[2] == 0 ? null : new Rts.Source(words[2], words[3], words[4], words[5]);
        message.fetched = false;
        MatchQueues queues = matcher.find(peer, context);
        queues = queues != null ? queues : matcher.create(peer, context);
        Receive receive = queues == null ? null : queues.receiveFor(tag);
        if (queues == null) {
            drop(message);
        } else if (receive != null) {
            take(message, receive, queues.matching);
        } else {
            matcher.keep(message, queues);
            offers.add(offer, flags);
        }
        return true;
    }

    boolean data(long id, long length, MemorySegment memory, long at, int bytes) {
        Receive receive = cleared.find(id);
        UnexpectedMessage fetched = receive == null ? offers.fetched(id) : null;
        if (remaining != 0
                || (receive != null && receive.length != length)
                || (fetched != null && fetched.length != length)) {
            return false;
        }
        remaining = length;
        filling = receive;
        if (receive != null) {
            receive.unlink();
        } else if (fetched != null) {
            fetched.dropOffer();
            store(fetched);
        }
        return more(memory, at, bytes);
    }

    @NotInlined
    boolean more(MemorySegment memory, long at, int bytes) {
        if (bytes > remaining) {
            return false;
        }
        remaining -= bytes;
        Receive receive = filling;
        UnexpectedMessage unexpected = storing;
        if (remaining == 0) {
            filling = null;
            storing = null;
        }
        if (receive != null) {
            if (!receive.accept(bufferOf(memory), at, bytes) && !behind.contains(receive)) {
                behind.add(receive);
            }
        } else if (unexpected != null) {
            bufferOf(memory).get(at, Data.of(unexpected.bytes), unexpected.stored, bytes);
            unexpected.stored += bytes;
        }
        return true;
    }

    void withdrawn(long id) {
        Receive receive = cleared.find(id);
        if (receive != null) {
            receive.abort(givenUp());
        }
        UnexpectedMessage unexpected = offers.find(id);
        if (unexpected != null) {
            lose(unexpected, givenUp());
        }
    }

    /** Gives an offer back, unless a receive or a matched probe has it, or its bytes have been asked for. */
    void recall(long id) {
        UnexpectedMessage unexpected = offers.find(id);
        if (unexpected == null || unexpected.setAside || unexpected.fetched) {
            outbound.control(Frame.KEPT, id, 0);
        } else {
            remove(unexpected);
            matcher.pool().recycle(unexpected);
            outbound.control(Frame.RECALLED, id, 0);
        }
    }

    void broken() {
        cutShort(givenUp());
    }

    /** Gives a receive a message that came before it. */
    @NotInlined
    void take(UnexpectedMessage unexpected, Receive receive, MatchingContext matching) {
        if (unexpected.lost != null) {
            receive.finish(unexpected.lost);
            return;
        }
        remove(unexpected);
        if (unexpected.outOfMemory || (!unexpected.eager && gone != null)) {
            receive.finish(unexpected.outOfMemory ? outOfMemory(unexpected, matching) : gone);
            return;
        }
        boolean wanted = receive.match(this, unexpected.tag, unexpected.length, unexpected.signature);
        if (unexpected.eager) {
            if (unexpected == storing) {
                storing = null;
                filling = wanted ? receive : null;
            }
            if (wanted) {
                receive.accept(
                        unexpected.bytes, unexpected.stored, matcher.pool().bounce());
            }
        } else {
            answer(unexpected.offer(), receive, wanted, matching);
        }
        matcher.pool().recycle(unexpected);
    }

    /** Discards a message whose communicator is closed. */
    void drop(UnexpectedMessage unexpected) {
        remove(unexpected);
        if (!unexpected.eager) {
            outbound.control(Frame.REFUSED, unexpected.offer().id, 0);
        }
        if (unexpected == storing) {
            storing = null;
        }
    }

    /** Fails the receive whose bytes are coming, if it is of that context. */
    void abortFilling(long context, TuttiException cause) {
        if (filling != null && filling.context == context) {
            filling.abort(cause);
        }
    }

    void abandon(Receive receive) {
        if (receive == filling) {
            filling = null;
        }
    }

    /** Returns the receives that have matched a message of this peer and wait for its bytes. */
    List<Receive> pending() {
        List<Receive> receives = new ArrayList<>();
        cleared.addTo(receives);
        if (filling != null) {
            receives.add(filling);
        }
        return receives;
    }

    /** Fails what waits for more from the peer. Whole messages that have come can still be received. */
    void close(TuttiException cause) {
        gone = cause;
        cutShort(cause);
        pending().forEach(receive -> receive.abort(cause));
        offers.unlink();
        for (Credit lane : credit) {
            long _ = lane.recover(lane.lent());
        }
    }

    /** Deals with an eager message that no receive has been found for. */
    @NotInlined
    private void unexpected(@Nullable MatchQueues known, long context, int tag, int length, long signature) {
        MatchQueues queues = known != null ? known : matcher.create(peer, context);
        // A peer's first message may be for a receive from any source.
        Receive receive = queues == null || known != null ? null : queues.receiveFor(tag);
        if (queues == null || receive != null) {
            release(context, length);
            filling = receive != null && receive.match(this, tag, length, signature) ? receive : null;
        } else {
            UnexpectedMessage unexpected = matcher.pool().create(peer, context, tag, length, signature);
            store(unexpected);
            matcher.keep(unexpected, queues);
        }
    }

    private void store(UnexpectedMessage unexpected) {
        int length = (int) unexpected.length;
        unexpected.eager = true;
        // A spare buffer that is much too long would hold more than the credit allows for.
        if (unexpected.bytes.length < length || unexpected.bytes.length > 4L * length + 64) {
            try {
                unexpected.bytes = new byte[length];
            } catch (OutOfMemoryError _) {
                // The message keeps its place, so that its receive fails and does not take the next one.
                unexpected.outOfMemory = true;
                return;
            }
        }
        storing = unexpected;
    }

    private void answer(Rts offer, Receive receive, boolean wanted, MatchingContext matching) {
        if (!wanted || offer.message.length == 0 || (!offer.message.fetched && readDirectly(offer, receive))) {
            outbound.control(Frame.TAKEN, offer.id, 0);
            if (wanted) {
                receive.finish(null);
            }
            return;
        }
        receive.offerId = offer.id;
        cleared.recent.add(receive);
        if (Frame.lane(receive.context) == 0) {
            matching.transfers.add(receive);
        }
        if (!offer.message.fetched) {
            outbound.control(Frame.CTS, offer.id, 0);
        }
    }

    /** Takes a message out of the queues, and gives back what it has cost. */
    private void remove(UnexpectedMessage unexpected) {
        unexpected.unlink();
        if (!unexpected.eager) {
            unexpected.offer().unlink();
        }
        if (unexpected.reserved > 0) {
            reserve.giveBack(unexpected.reserved);
            unexpected.reserved = 0;
        } else if (unexpected.eager) {
            release(unexpected.context, unexpected.length);
        }
    }

    private TuttiException outOfMemory(UnexpectedMessage unexpected, MatchingContext matching) {
        return new TuttiException("Rank " + matching.ownJobRank() + " of the job was out of memory when a message of "
                + unexpected.length + " B with tag " + unexpected.tag + " came from rank " + peer
                + ", and has lost it. Give it a larger heap (-Xmx).");
    }

    private void cutShort(TuttiException cause) {
        remaining = 0;
        if (filling != null) {
            filling.abort(cause);
        }
        if (storing != null) {
            lose(storing, cause);
            storing = null;
        }
    }

    private void lose(UnexpectedMessage unexpected, TuttiException cause) {
        unexpected.lost = cause;
        remove(unexpected);
    }

    private boolean readDirectly(Rts offer, Receive receive) {
        Rts.Source source = offer.source;
        if (source == null || remoteMemory.isEmpty()) {
            return false;
        }
        try {
            Optional<MemorySegment> target = receive.directTarget();
            return target.isPresent() && singleCopy.read(remoteMemory.get(), source, target.get());
        } catch (IllegalStateException e) {
            // The target's arena is closed, which the first frame will report.
            return false;
        }
    }

    @NotInlined
    private void release(long context, long length) {
        int lane = Frame.lane(context);
        long returned = credit[lane].free(length);
        if (returned > 0) {
            outbound.control(Frame.CREDIT, lane, returned);
        }
    }

    private TuttiException givenUp() {
        return new TuttiException("Rank " + peer + " of the job gave up a message that it had begun to send.");
    }

    @SuppressWarnings("MemorySegmentReferenceEquality") // An equal segment only costs a new buffer.
    private PackedBuffer bufferOf(MemorySegment memory) {
        if (buffer.segment() != memory) {
            buffer = PackedBuffer.of(memory);
        }
        return buffer;
    }
}
