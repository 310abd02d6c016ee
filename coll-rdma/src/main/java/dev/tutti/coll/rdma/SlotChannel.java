package dev.tutti.coll.rdma;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Watch;
import dev.tutti.transport.Rdma;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call's messages, through the slots. Calls run one at a time and in the same order on all ranks, so the next slot
 * from a peer is for the next receive from that peer, and nothing is matched. A slot's header only serves to catch ranks
 * that disagree.
 */
final class SlotChannel implements Channel, Rdma.Completion {
    private final RdmaSlots slots;
    private final Channel messages;
    private final Watch watch;
    private final Collective call;
    private final int rank;
    private final long number;
    private final long signature;
    private final int piece;
    private final List<SlotTransfer> sends = new ArrayList<>();
    private final List<SlotTransfer> receives = new ArrayList<>();
    private final BitSet writtenTo = new BitSet();

    /** A peer that is known to be gone, and whether all its signals have been delivered since. */
    private @Nullable PeerSlots gonePeer;

    private boolean signalsDrained;

    SlotChannel(CollContext context, RdmaSlots slots, Collective call, long number, int piece) {
        this.slots = slots;
        this.call = call;
        this.number = number;
        this.piece = piece;
        messages = context.open(call);
        watch = context.watch();
        rank = context.rank();
        signature = watch.signature(call);
    }

    @Override
    public void send(Data data, long offset, long length, int peer) {
        if (slots.isUsable()) {
            sends.add(new SlotTransfer(slots.peerSlots(peer), data, offset, length, null));
            writtenTo.set(peer);
            write();
        } else {
            messages.send(data, offset, length, peer);
        }
    }

    @Override
    public void receive(Data data, long offset, long length, int peer) {
        if (slots.isUsable()) {
            receives.add(new SlotTransfer(slots.peerSlots(peer), data, offset, length, null));
        } else {
            messages.receive(data, offset, length, peer);
        }
    }

    @Override
    public void receiveReduce(
            Op op,
            Datatype type,
            boolean incomingOnLeft,
            Data own,
            long ownOffset,
            Data target,
            long targetOffset,
            long length,
            int peer) {
        if (slots.isUsable()) {
            SlotTransfer.Reducing reducing = new SlotTransfer.Reducing(op, type, incomingOnLeft, own, ownOffset);
            receives.add(new SlotTransfer(slots.peerSlots(peer), target, targetOffset, length, reducing));
        } else {
            messages.receiveReduce(op, type, incomingOnLeft, own, ownOffset, target, targetOffset, length, peer);
        }
    }

    @Override
    public boolean idle() {
        if (!slots.isUsable()) {
            return messages.idle();
        }
        write();
        read();
        if (sends.isEmpty() && receives.isEmpty()) {
            return true;
        }
        // Throws if a write has failed: the peer may need that write before it sends what this rank waits for.
        isFlushed();
        checkUnreadSlots();
        watchPeers();
        return false;
    }

    /** Returns whether all that was sent is in place, or is for a rank that has gone since and so cannot say. */
    boolean isFlushed() {
        boolean flushed = true;
        for (int peer = writtenTo.nextSetBit(0); peer >= 0; peer = writtenTo.nextSetBit(peer + 1)) {
            PeerSlots peerSlots = slots.peerSlots(peer);
            if (!peerSlots.isFlushed() && !watch.waitingFor(peer, call)) {
                peerSlots.throwIfFailed();
                flushed = false;
            }
        }
        return flushed;
    }

    @Override
    public Data scratch(long bytes) {
        return messages.scratch(bytes);
    }

    @Override
    public void close() {
        messages.close();
    }

    @Override
    public void completed(long fetched) {
        signalsDrained = true;
    }

    @Override
    public void failed(int peer, String status) {
        signalsDrained = true;
    }

    // In both directions, a transfer ends or runs out of slots before a later one with the same peer moves, so order is
    // kept.

    private void write() {
        MemorySegment memory = slots.memory();
        for (SlotTransfer send : sends) {
            PeerSlots peerSlots = send.peerSlots;
            while (!send.isDone() && peerSlots.canWrite()) {
                watch.failFor(peerSlots.rank);
                long slot = peerSlots.outgoing();
                memory.set(JAVA_LONG, slot + RdmaLayout.CALL, number);
                memory.set(JAVA_LONG, slot + RdmaLayout.SIGNATURE, signature);
                memory.set(JAVA_LONG, slot + RdmaLayout.LENGTH, send.length);
                memory.set(JAVA_INT, slot + RdmaLayout.PIECE_LENGTH, piece);
                int packed = send.pack(memory, slot + RdmaLayout.PIECE, piece);
                peerSlots.write(packed);
                watch.sent(packed);
                watch.progressed();
            }
        }
        sends.removeIf(SlotTransfer::isDone);
    }

    private void read() {
        MemorySegment memory = slots.memory();
        for (SlotTransfer receive : receives) {
            PeerSlots peerSlots = receive.peerSlots;
            while (!receive.isDone() && peerSlots.canRead()) {
                check(peerSlots, receive);
                receive.unpack(memory, peerSlots.incoming() + RdmaLayout.PIECE, piece);
                peerSlots.release();
                peerSlots.returnCredits();
                watch.progressed();
            }
        }
        receives.removeIf(SlotTransfer::isDone);
    }

    private void check(PeerSlots peerSlots, SlotTransfer receive) {
        long length = header(peerSlots, RdmaLayout.LENGTH);
        if (!checkCallNumber(peerSlots)) {
            throw outOfStep(peerSlots, "has gone on to a later call without sending what this one needs");
        } else if (length != receive.length) {
            throw new TruncationException(
                    call.kind() + ": rank " + rank + " expects " + receive.length + " B, but rank " + peerSlots.rank
                            + " has " + length + " B. Their buffers must be of the same size.");
        } else if (length > Math.min(piece, pieceLength(peerSlots)) && pieceLength(peerSlots) != piece) {
            throw new TuttiException(call.kind() + ": ranks " + rank + " and " + peerSlots.rank
                    + " reduce elements of different sizes. Give both the same datatype.");
        }
    }

    /** Ranks that disagree may choose different algorithms, and then wait for each other with no receive seeing it. */
    private void checkUnreadSlots() {
        BitSet unchecked = slots.unchecked;
        for (int peer = unchecked.nextSetBit(0); peer >= 0; peer = unchecked.nextSetBit(peer + 1)) {
            if (slots.peerSlots(peer).canRead()) {
                checkCallNumber(slots.peerSlots(peer));
            } else {
                unchecked.clear(peer);
            }
        }
    }

    /** Returns whether the link's next slot is for this call rather than a later one; throws if it cannot be right. */
    private boolean checkCallNumber(PeerSlots peerSlots) {
        long theirs = header(peerSlots, RdmaLayout.CALL);
        if (theirs < number) {
            throw outOfStep(peerSlots, "wrote for an earlier call that has ended without it");
        } else if (theirs == number && header(peerSlots, RdmaLayout.SIGNATURE) != signature) {
            watch.checkSignature(call, peerSlots.rank, header(peerSlots, RdmaLayout.SIGNATURE));
        }
        return theirs == number;
    }

    private TuttiException outOfStep(PeerSlots peerSlots, String how) {
        return new TuttiException(call.kind() + " on rank " + rank + ": rank " + peerSlots.rank + " " + how
                + ". Their calls, roots or sizes differ.");
    }

    private long header(PeerSlots peerSlots, int word) {
        return slots.memory().get(JAVA_LONG, peerSlots.incoming() + word);
    }

    private int pieceLength(PeerSlots peerSlots) {
        return slots.memory().get(JAVA_INT, peerSlots.incoming() + RdmaLayout.PIECE_LENGTH);
    }

    /**
     * Fails the call for a peer that is gone. The news can overtake that peer's last signals, so a receive fails only
     * after those have been delivered.
     */
    private void watchPeers() {
        for (SlotTransfer send : sends) {
            if (watch.waitingFor(send.peerSlots.rank, call)) {
                watch.failFor(send.peerSlots.rank);
            }
        }
        for (SlotTransfer receive : receives) {
            if (receive.peerSlots == gonePeer && signalsDrained) {
                watch.failFor(receive.peerSlots.rank);
            } else if (watch.waitingFor(receive.peerSlots.rank, call) && (gonePeer == null || signalsDrained)) {
                gonePeer = receive.peerSlots;
                signalsDrained = false;
                slots.afterEarlierSignals(this);
            }
        }
    }
}
