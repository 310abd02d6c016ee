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

/** The receiving side of the protocol with one peer: it matches each message, and reassembles its fragments. */
final class Inbound {
    private static final class ById extends KeyedQueue<Receive> {
        @Override
        long key(Receive receive) {
            return receive.rtsId;
        }

        @Override
        long serial(Receive receive) {
            return receive.rtsId;
        }
    }

    private final int peer;
    private final Matcher matcher;
    private final Outbound outbound;
    private final Credit[] credit;
    private final BacklogBudget budget;
    private final RtsQueue rtsQueue;
    private final SingleCopyGuard copyGuard;
    private final List<Receive> deferred;

    /** The receives that have sent a CTS, and wait for the DATA frame. */
    private final ById awaitingData = new ById();

    /**
     * How many bytes of the current message are still to come. They go into the receive {@code filling}, into the
     * unexpected message {@code storing}, or nowhere if both are null.
     */
    private long remaining;

    private @Nullable Receive filling;
    private @Nullable UnexpectedMessage storing;
    private @Nullable TuttiException gone;

    /** The payload of the last RTS frame. */
    private final long[] words = new long[Frame.RTS_WORDS];

    /** The memory that the last frame lay in. */
    private PackedBuffer buffer = Frame.NO_BUFFER;

    /** A receive whose fragments only its own thread can place is added to {@code deferred}. */
    Inbound(
            int peer,
            Matcher matcher,
            Outbound outbound,
            Credit[] credit,
            BacklogBudget budget,
            SingleCopyGuard copyGuard,
            List<Receive> deferred) {
        this.peer = peer;
        this.matcher = matcher;
        this.outbound = outbound;
        this.credit = credit;
        this.budget = budget;
        rtsQueue = new RtsQueue(peer, outbound, credit, budget);
        this.copyGuard = copyGuard;
        this.deferred = deferred;
    }

    int peer() {
        return peer;
    }

    // A frame's handler returns false if the frame breaks the protocol.

    @NotInlined
    boolean onEager(long context, int tag, int length, long signature, MemorySegment memory, long at, int bytes) {
        if (remaining != 0 || !credit[Frame.lane(context)].hold(length)) {
            return false;
        }
        remaining = length;
        MatchQueues queues = matcher.find(peer, context);
        Receive receive = queues == null ? null : queues.receiveFor(tag);
        if (receive == null) {
            storeUnexpected(queues, context, tag, length, signature);
        } else {
            returnCredit(context, length);
            filling = receive.match(this, tag, length, signature) ? receive : null;
        }
        return onFragment(memory, at, bytes);
    }

    @NotInlined
    boolean onRts(long context, int tag, int flags, long signature, MemorySegment memory, long at, int bytes) {
        if (bytes != Frame.RTS_BYTES) {
            return false;
        }
        bufferOf(memory).get(at, Data.of(words), 0, bytes);
        if (words[0] < 0 || ((flags & Frame.NO_CREDIT) != 0 && words[0] > credit[0].longest())) {
            return false;
        }
        UnexpectedMessage message = matcher.pool().create(peer, context, tag, words[0], signature);
        message.eager = false;
        Rts rts = message.rts();
        rts.id = words[1];
        rts.source = words[2] == 0 ? null : new Rts.Source(words[2], words[3], words[4], words[5]);
        message.fetched = false;
        MatchQueues queues = matcher.find(peer, context);
        queues = queues != null ? queues : matcher.create(peer, context);
        Receive receive = queues == null ? null : queues.receiveFor(tag);
        if (queues == null) {
            drop(message);
        } else if (receive != null) {
            receiveUnexpected(message, receive, queues.matching);
        } else {
            matcher.addUnexpected(message, queues);
            rtsQueue.add(rts, flags);
        }
        return true;
    }

    boolean onData(long id, long length, MemorySegment memory, long at, int bytes) {
        Receive receive = awaitingData.find(id);
        UnexpectedMessage fetched = receive == null ? rtsQueue.fetched(id) : null;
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
            fetched.dropRts();
            store(fetched);
        }
        return onFragment(memory, at, bytes);
    }

    @NotInlined
    boolean onFragment(MemorySegment memory, long at, int bytes) {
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
            if (!receive.accept(bufferOf(memory), at, bytes) && !deferred.contains(receive)) {
                deferred.add(receive);
            }
        } else if (unexpected != null) {
            bufferOf(memory).get(at, Data.of(unexpected.bytes), unexpected.stored, bytes);
            unexpected.stored += bytes;
        }
        return true;
    }

    void onWithdraw(long id) {
        Receive receive = awaitingData.find(id);
        if (receive != null) {
            receive.abort(abortedBySender());
        }
        UnexpectedMessage unexpected = rtsQueue.find(id);
        if (unexpected != null) {
            markLost(unexpected, abortedBySender());
        }
    }

    /** Drops an RTS for a sender that cancels, unless a receive or a matched probe has it, or a CTS has been sent. */
    void onCancel(long id) {
        UnexpectedMessage unexpected = rtsQueue.find(id);
        if (unexpected == null || unexpected.setAside || unexpected.fetched) {
            outbound.control(Frame.CANCEL_NACK, id, 0);
        } else {
            remove(unexpected);
            matcher.pool().recycle(unexpected);
            outbound.control(Frame.CANCEL_ACK, id, 0);
        }
    }

    void onAbort() {
        failCurrentMessage(abortedBySender());
    }

    /** Completes or continues a receive with a message that came before it. */
    @NotInlined
    void receiveUnexpected(UnexpectedMessage unexpected, Receive receive, MatchingContext matching) {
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
            replyToRts(unexpected.rts(), receive, wanted, matching);
        }
        matcher.pool().recycle(unexpected);
    }

    /** Discards a message whose communicator is closed. */
    void drop(UnexpectedMessage unexpected) {
        remove(unexpected);
        if (!unexpected.eager) {
            outbound.control(Frame.REJECT, unexpected.rts().id, 0);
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
        awaitingData.addTo(receives);
        if (filling != null) {
            receives.add(filling);
        }
        return receives;
    }

    /** Fails what waits for more from the peer. Whole messages that have come can still be received. */
    void close(TuttiException cause) {
        gone = cause;
        failCurrentMessage(cause);
        pending().forEach(receive -> receive.abort(cause));
        rtsQueue.unlink();
        for (Credit lane : credit) {
            long _ = lane.recover(lane.lent());
        }
    }

    /** Stores an eager message for which no posted receive was found. */
    @NotInlined
    private void storeUnexpected(@Nullable MatchQueues known, long context, int tag, int length, long signature) {
        MatchQueues queues = known != null ? known : matcher.create(peer, context);
        // A peer's first message may be for a receive from any source.
        Receive receive = queues == null || known != null ? null : queues.receiveFor(tag);
        if (queues == null || receive != null) {
            returnCredit(context, length);
            filling = receive != null && receive.match(this, tag, length, signature) ? receive : null;
        } else {
            UnexpectedMessage unexpected = matcher.pool().create(peer, context, tag, length, signature);
            store(unexpected);
            matcher.addUnexpected(unexpected, queues);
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

    private void replyToRts(Rts rts, Receive receive, boolean wanted, MatchingContext matching) {
        if (!wanted || rts.message.length == 0 || (!rts.message.fetched && readDirectly(rts, receive))) {
            outbound.control(Frame.FIN, rts.id, 0);
            if (wanted) {
                receive.finish(null);
            }
            return;
        }
        receive.rtsId = rts.id;
        awaitingData.recent.add(receive);
        if (Frame.lane(receive.context) == 0) {
            matching.transfers.add(receive);
        }
        if (!rts.message.fetched) {
            outbound.control(Frame.CTS, rts.id, 0);
        }
    }

    /** Takes a message out of the queues, and returns the credit or the budget that it has used. */
    private void remove(UnexpectedMessage unexpected) {
        unexpected.unlink();
        if (!unexpected.eager) {
            unexpected.rts().unlink();
        }
        if (unexpected.chargedBytes > 0) {
            budget.release(unexpected.chargedBytes);
            unexpected.chargedBytes = 0;
        } else if (unexpected.eager) {
            returnCredit(unexpected.context, unexpected.length);
        }
    }

    private TuttiException outOfMemory(UnexpectedMessage unexpected, MatchingContext matching) {
        return new TuttiException("Rank " + matching.ownJobRank() + " of the job was out of memory when a message of "
                + unexpected.length + " B with tag " + unexpected.tag + " came from rank " + peer
                + ", and has lost it. Give it a larger heap (-Xmx).");
    }

    private void failCurrentMessage(TuttiException cause) {
        remaining = 0;
        if (filling != null) {
            filling.abort(cause);
        }
        if (storing != null) {
            markLost(storing, cause);
            storing = null;
        }
    }

    private void markLost(UnexpectedMessage unexpected, TuttiException cause) {
        unexpected.lost = cause;
        remove(unexpected);
    }

    private boolean readDirectly(Rts rts, Receive receive) {
        Rts.Source source = rts.source;
        RemoteMemory remote =
                source == null ? null : outbound.endpoint().remoteMemory().orElse(null);
        if (source == null || remote == null) {
            return false;
        }
        try {
            Optional<MemorySegment> target = receive.directTarget();
            return target.isPresent() && copyGuard.read(remote, source, target.get());
        } catch (IllegalStateException e) {
            // The target's arena is closed, which the first frame will report.
            return false;
        }
    }

    @NotInlined
    private void returnCredit(long context, long length) {
        int lane = Frame.lane(context);
        long returned = credit[lane].free(length);
        if (returned > 0) {
            outbound.control(Frame.CREDIT, lane, returned);
        }
    }

    private TuttiException abortedBySender() {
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
