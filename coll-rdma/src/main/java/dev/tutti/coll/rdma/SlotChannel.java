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

    /** A peer that is gone, and whether all its signals have been heard since. */
    private @Nullable PeerSlots gone;

    private boolean allHeard;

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
            sends.add(new SlotTransfer(slots.link(peer), data, offset, length, null));
            writtenTo.set(peer);
            write();
        } else {
            messages.send(data, offset, length, peer);
        }
    }

    @Override
    public void receive(Data data, long offset, long length, int peer) {
        if (slots.isUsable()) {
            receives.add(new SlotTransfer(slots.link(peer), data, offset, length, null));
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
            receives.add(new SlotTransfer(slots.link(peer), target, targetOffset, length, reducing));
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
        // A write that has failed may be just what a peer waits for, before it sends what this rank waits for.
        isFlushed();
        inspectUnread();
        watchPeers();
        return false;
    }

    /** Returns whether all that was sent is in place, or is for a rank that has gone since and so cannot say. */
    boolean isFlushed() {
        boolean flushed = true;
        for (int peer = writtenTo.nextSetBit(0); peer >= 0; peer = writtenTo.nextSetBit(peer + 1)) {
            PeerSlots link = slots.link(peer);
            if (!link.isFlushed() && !watch.waitingFor(peer, call)) {
                link.throwIfFailed();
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
        allHeard = true;
    }

    @Override
    public void failed(int peer, String status) {
        allHeard = true;
    }

    // In both directions, a transfer ends or its link runs dry before a later one on that link gets its turn.

    private void write() {
        MemorySegment memory = slots.memory();
        for (SlotTransfer send : sends) {
            PeerSlots link = send.link;
            while (!send.isDone() && link.canWrite()) {
                watch.failFor(link.rank);
                long slot = link.outgoing();
                memory.set(JAVA_LONG, slot + RdmaLayout.CALL, number);
                memory.set(JAVA_LONG, slot + RdmaLayout.SIGNATURE, signature);
                memory.set(JAVA_LONG, slot + RdmaLayout.LENGTH, send.length);
                memory.set(JAVA_INT, slot + RdmaLayout.CUT, piece);
                link.write(send.pack(memory, slot + RdmaLayout.PIECE, piece));
                watch.progressed();
            }
        }
        sends.removeIf(SlotTransfer::isDone);
    }

    private void read() {
        MemorySegment memory = slots.memory();
        for (SlotTransfer receive : receives) {
            PeerSlots link = receive.link;
            while (!receive.isDone() && link.canRead()) {
                check(link, receive);
                receive.unpack(memory, link.incoming() + RdmaLayout.PIECE, piece);
                link.release();
                link.report();
                watch.progressed();
            }
        }
        receives.removeIf(SlotTransfer::isDone);
    }

    private void check(PeerSlots link, SlotTransfer receive) {
        long length = header(link, RdmaLayout.LENGTH);
        if (!inspect(link)) {
            throw outOfStep(link, "has gone on to a later call without sending what this one needs");
        } else if (length != receive.length) {
            throw new TruncationException(call.kind() + ": rank " + rank + " expects " + receive.length
                    + " B, but rank " + link.rank + " has " + length + " B. Their buffers must be of the same size.");
        } else if (length > Math.min(piece, cut(link)) && cut(link) != piece) {
            throw new TuttiException(call.kind() + ": ranks " + rank + " and " + link.rank
                    + " reduce elements of different sizes. Give both the same datatype.");
        }
    }

    /** Ranks that disagree may choose different algorithms, and then wait for each other with no receive seeing it. */
    private void inspectUnread() {
        BitSet unseen = slots.unseen;
        for (int peer = unseen.nextSetBit(0); peer >= 0; peer = unseen.nextSetBit(peer + 1)) {
            if (slots.link(peer).canRead()) {
                inspect(slots.link(peer));
            } else {
                unseen.clear(peer);
            }
        }
    }

    /** Returns whether the link's next slot is for this call rather than a later one; throws if it cannot be right. */
    private boolean inspect(PeerSlots link) {
        long theirs = header(link, RdmaLayout.CALL);
        if (theirs < number) {
            throw outOfStep(link, "wrote for an earlier call that has ended without it");
        } else if (theirs == number && header(link, RdmaLayout.SIGNATURE) != signature) {
            watch.checkSignature(call, link.rank, header(link, RdmaLayout.SIGNATURE));
        }
        return theirs == number;
    }

    private TuttiException outOfStep(PeerSlots link, String how) {
        return new TuttiException(call.kind() + " on rank " + rank + ": rank " + link.rank + " " + how
                + ". Their calls, roots or sizes differ.");
    }

    private long header(PeerSlots link, int word) {
        return slots.memory().get(JAVA_LONG, link.incoming() + word);
    }

    private int cut(PeerSlots link) {
        return slots.memory().get(JAVA_INT, link.incoming() + RdmaLayout.CUT);
    }

    /** The news that a peer has left can overtake its last signals, so it counts only once those have been heard. */
    private void watchPeers() {
        for (SlotTransfer send : sends) {
            if (watch.waitingFor(send.link.rank, call)) {
                watch.failFor(send.link.rank);
            }
        }
        for (SlotTransfer receive : receives) {
            if (receive.link == gone && allHeard) {
                watch.failFor(receive.link.rank);
            } else if (watch.waitingFor(receive.link.rank, call) && (gone == null || allHeard)) {
                gone = receive.link;
                allHeard = false;
                slots.afterEarlierSignals(this);
            }
        }
    }
}
