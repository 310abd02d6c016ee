package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.Chain;
import dev.tutti.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The messages that come from one peer: it matches each, and puts its frames together. */
final class Inbound {
    private final int peer;
    private final Matcher matcher;
    private final Outbound outbound;
    private final Credit[] credit;
    private final Optional<RemoteMemory> remoteMemory;
    private final SingleCopy singleCopy;
    private final List<Receive> behind;

    /** Receives that have answered an offer and wait for its first frame. */
    private final Chain<Receive> cleared = new Chain<>();

    /** The bytes that the message under way still has to come; they go to one of these two, or nowhere. */
    private long remaining;

    private @Nullable Receive filling;
    private @Nullable UnexpectedMessage storing;
    private @Nullable TuttiException gone;

    /** The memory that the last frame lay in. */
    private PackedBuffer buffer = Frame.NO_BUFFER;

    /** A receive whose pieces wait for its own thread is added to {@code behind}. */
    Inbound(
            int peer,
            Matcher matcher,
            Outbound outbound,
            Credit[] credit,
            Optional<RemoteMemory> remoteMemory,
            SingleCopy singleCopy,
            List<Receive> behind) {
        this.peer = peer;
        this.matcher = matcher;
        this.outbound = outbound;
        this.credit = credit;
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
        Receive receive = matcher.receiveFor(peer, context, tag);
        if (receive == null && matcher.isOpen(context)) {
            store(context, tag, length, signature);
        } else {
            release(context, length);
            filling = receive != null && receive.match(this, tag, length, signature) ? receive : null;
        }
        return more(memory, at, bytes);
    }

    @NotInlined
    boolean offer(long context, int tag, long signature, MemorySegment memory, long at, int bytes) {
        if (bytes != Frame.RTS_BYTES) {
            return false;
        }
        long[] words = new long[Frame.RTS_WORDS];
        bufferOf(memory).get(at, Data.of(words), 0, bytes);
        if (words[0] < 0) {
            return false;
        }
        UnexpectedMessage offer = matcher.pool().create(peer, context, tag, words[0], signature);
        offer.eager = false;
        offer.id = words[1];
        offer.address = words[2];
        offer.guardAddress = words[3];
        offer.guardValue = words[4];
        offer.key = words[5];
        Receive receive = matcher.receiveFor(peer, context, tag);
        if (receive != null) {
            take(offer, receive);
        } else if (matcher.isOpen(context)) {
            matcher.keep(offer);
        } else {
            drop(offer);
        }
        return true;
    }

    boolean data(long id, long length, MemorySegment memory, long at, int bytes) {
        Receive receive = clearedFor(id);
        if (remaining != 0 || (receive != null && receive.length != length)) {
            return false;
        }
        remaining = length;
        filling = receive;
        if (receive != null) {
            receive.unlink();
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
        Receive receive = clearedFor(id);
        if (receive != null) {
            receive.abort(givenUp());
        }
        for (UnexpectedMessage unexpected : matcher.keptFrom(peer)) {
            if (!unexpected.eager && unexpected.id == id) {
                lose(unexpected, givenUp());
            }
        }
    }

    /** Gives an offer back, unless a receive or a matched probe has it. */
    void recall(long id) {
        for (UnexpectedMessage unexpected : matcher.keptFrom(peer, 0)) {
            if (!unexpected.eager && unexpected.id == id) {
                matcher.pool().recycle(unexpected);
                outbound.control(Frame.RECALLED, id, 0);
                return;
            }
        }
        outbound.control(Frame.KEPT, id, 0);
    }

    void broken() {
        cutShort(givenUp());
    }

    /** Gives a receive a message that came before it. */
    @NotInlined
    void take(UnexpectedMessage unexpected, Receive receive) {
        unexpected.unlink();
        TuttiException lost = unexpected.lost != null || unexpected.eager ? unexpected.lost : gone;
        if (lost != null) {
            receive.finish(lost);
            return;
        }
        boolean wanted = receive.match(this, unexpected.tag, unexpected.length, unexpected.signature);
        if (unexpected.eager) {
            release(unexpected.context, unexpected.length);
            if (unexpected == storing) {
                storing = null;
                filling = wanted ? receive : null;
            }
            if (wanted) {
                receive.accept(
                        unexpected.bytes, unexpected.stored, matcher.pool().bounce());
            }
        } else if (!wanted || unexpected.length == 0 || readDirectly(unexpected, receive)) {
            outbound.control(Frame.TAKEN, unexpected.id, 0);
            if (wanted) {
                receive.finish(null);
            }
        } else {
            receive.offerId = unexpected.id;
            cleared.add(receive);
            outbound.control(Frame.CTS, unexpected.id, 0);
        }
        matcher.pool().recycle(unexpected);
    }

    /** Discards a message whose communicator is closed. */
    void drop(UnexpectedMessage unexpected) {
        unexpected.unlink();
        if (unexpected.eager) {
            release(unexpected.context, unexpected.length);
        } else {
            outbound.control(Frame.REFUSED, unexpected.id, 0);
        }
        if (unexpected == storing) {
            storing = null;
        }
    }

    void abandon(Receive receive) {
        if (receive == filling) {
            filling = null;
        }
    }

    /** Returns the receives that have matched a message of this peer and wait for its bytes. */
    List<Receive> pending() {
        List<Receive> receives = new ArrayList<>(cleared.snapshot());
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
    }

    @NotInlined
    private void store(long context, int tag, int length, long signature) {
        UnexpectedMessage unexpected = matcher.pool().create(peer, context, tag, length, signature);
        unexpected.eager = true;
        // A spare buffer that is much too long would hold more than the credit allows for.
        if (unexpected.bytes.length < length || unexpected.bytes.length > 4L * length + 64) {
            unexpected.bytes = new byte[length];
        }
        matcher.keep(unexpected);
        storing = unexpected;
    }

    private void cutShort(TuttiException cause) {
        remaining = 0;
        if (filling != null) {
            filling.abort(cause);
        }
        if (storing != null) {
            release(storing.context, storing.length);
            lose(storing, cause);
            storing = null;
        }
    }

    private static void lose(UnexpectedMessage unexpected, TuttiException cause) {
        unexpected.lost = cause;
        unexpected.unlink();
    }

    private boolean readDirectly(UnexpectedMessage offer, Receive receive) {
        if (offer.address == 0 || remoteMemory.isEmpty()) {
            return false;
        }
        try {
            Optional<MemorySegment> target = receive.directTarget();
            return target.isPresent() && singleCopy.read(remoteMemory.get(), offer, target.get());
        } catch (IllegalStateException e) {
            // The target's arena is closed, which the first frame will report.
            return false;
        }
    }

    private @Nullable Receive clearedFor(long id) {
        Receive receive = cleared.first();
        while (receive != null && receive.offerId != id) {
            receive = receive.next();
        }
        return receive;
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

    private PackedBuffer bufferOf(MemorySegment memory) {
        if (buffer.segment() != memory) {
            buffer = PackedBuffer.of(memory);
        }
        return buffer;
    }
}
