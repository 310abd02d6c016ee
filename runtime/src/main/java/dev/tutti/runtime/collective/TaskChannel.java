package dev.tutti.runtime.collective;

import dev.tutti.BadArgumentException;
import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.ListNode;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Primitives;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.CallCounters;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The messages of one task: those of one layer with one tag. Channels and their sends and receives are pooled. */
final class TaskChannel extends ListNode<TaskChannel> implements Channel, Awaited {
    private static final int INCOMING = -1;

    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final ChannelTable table;
    private final List<Send> sends = new ArrayList<>();
    private final List<ChannelReceive> receives = new ArrayList<>();
    private int sendsInUse;
    private int receivesInUse;
    private int pending;
    private @Nullable TuttiException failure;
    private ScratchPool.@Nullable Block scratch;
    /** The call, if its signature leaves out the primitives, so that each message must name its own. */
    private @Nullable Collective irregular;

    private boolean open;
    private int layer;
    private int tag;
    private long signature;

    /** The index in the {@link CallCounters} to which blocking code's waits for it are added. */
    int operation = CallCounters.UNREPORTED;

    TaskChannel(ProgressEngine engine, MatchingContext matching, ChannelTable table) {
        this.engine = engine;
        this.matching = matching;
        this.table = table;
    }

    void open(int inLayer, int withTag, @Nullable Collective irregularCall, long callSignature) {
        open = true;
        layer = inLayer;
        tag = withTag;
        irregular = irregularCall;
        signature = callSignature;
        failure = null;
    }

    @Override
    @NotInlined
    public void send(Data data, long offset, long length, int peer) {
        checkTransfer(data, offset, length, peer);
        Send send = sendsInUse < sends.size() ? sends.get(sendsInUse) : newSend();
        sendsInUse++;
        Collective call = irregular;
        send.setBuffer(data, offset, length, call == null ? signature : signatureOf(call, data, offset, length, peer));
        pending++;
        matching.send(send, peer, layer, tag, false);
    }

    /** Starts a send that ends only once it is matched. The detail travels in the low half of its signature. */
    void sendSynchronous(Data data, int peer, int detail) {
        checkTransfer(data, 0, data.bytes(), peer);
        Send send = sendsInUse < sends.size() ? sends.get(sendsInUse) : newSend();
        sendsInUse++;
        send.setBuffer(data, 0, data.bytes(), signature | Integer.toUnsignedLong(detail));
        pending++;
        matching.send(send, peer, layer, tag, true);
    }

    /** Returns the oldest unmatched message of each peer that has sent one. Throws if one is of another call. */
    List<UnexpectedMessage> arrivals() {
        List<UnexpectedMessage> arrivals = matching.findEach(layer, tag);
        for (UnexpectedMessage message : arrivals) {
            TuttiException mistake =
                    disagreement(matching.peerOf(message.sender()), Signature.withoutOrder(message.signature(), false));
            if (mistake != null) {
                throw mistake;
            }
        }
        return arrivals;
    }

    /** Starts to receive one of the {@link #arrivals}. */
    void receive(UnexpectedMessage message, Data data) {
        int peer = matching.peerOf(message.sender());
        ChannelReceive receive = nextReceive(data, 0, data.bytes(), peer);
        receive.setCopy(data, 0, data.bytes(), peer, message.signature());
        pending++;
        matching.receive(receive, message);
    }

    @Override
    public void receive(Data data, long offset, long length, int peer) {
        ChannelReceive receive = nextReceive(data, offset, length, peer);
        pending++;
        matching.receive(receive, peer, layer, tag);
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
        ChannelReceive receive = nextReceive(target, targetOffset, length, peer);
        receive.setReduction(op, type, incomingOnLeft, own, ownOffset);
        pending++;
        matching.receive(receive, peer, layer, tag);
    }

    @Override
    public boolean idle() {
        if (failure != null) {
            throw failure;
        }
        return pending == 0;
    }

    @Override
    public Data scratch(long bytes) {
        if (scratch == null || scratch.data().bytes() < bytes) {
            releaseScratch();
            scratch = table.scratch().acquire(bytes);
        }
        return scratch.data();
    }

    /** Hands its scratch block to the caller, who must release it. The next call of {@link #scratch} gets another. */
    ScratchPool.Block takeScratch() {
        ScratchPool.Block taken = Objects.requireNonNull(scratch);
        scratch = null;
        return taken;
    }

    @Override
    @NotInlined
    public void close() {
        if (open) {
            if (pending > 0) {
                fail(new TuttiException("A collective was abandoned."));
            }
            open = false;
            irregular = null;
            releaseScratch();
            table.recycle(this);
        }
    }

    @Override
    public boolean ready() {
        return pending == 0 || failure != null;
    }

    @Override
    public int operation() {
        return operation;
    }

    @Override
    public String describe() {
        return RankList.of(awaitedPeers().stream().map(table::name).toList()) + " in " + Signature.name(signature)
                + " on " + table;
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        dependencies.add(dependency());
    }

    WaitDependency dependency() {
        return new WaitDependency(
                WaitDependency.Kind.COLLECTIVE,
                matching.commonId(),
                0,
                awaitedPeers().stream().map(matching::jobRank).toList());
    }

    private SortedSet<Integer> awaitedPeers() {
        SortedSet<Integer> peers = new TreeSet<>();
        sends.stream().filter(send -> !send.ready()).forEach(send -> peers.add(send.destination()));
        receives.stream().filter(receive -> !receive.ready()).forEach(receive -> peers.add(receive.peer()));
        return peers;
    }

    boolean carries(UnexpectedMessage unexpected) {
        return unexpected.layer() == layer && unexpected.tag() == tag;
    }

    /** Returns how a message's call differs from this one, or null if it does not. */
    @Nullable
    TuttiException disagreement(int peer, long theirs) {
        return Signature.agree(signature, theirs) ? null : difference(peer, signature, theirs);
    }

    @Nullable
    TuttiException checkEnvelope(int peer, long mine, long expected, long theirs, long length) {
        return mine == theirs && length == expected ? null : mismatch(peer, mine, expected, theirs, length);
    }

    private @Nullable TuttiException mismatch(int peer, long mine, long expected, long theirs, long length) {
        long own = Signature.withoutOrder(mine, table.isInter());
        long other = Signature.withoutOrder(theirs, table.isInter());
        if (!Signature.agree(own, other)) {
            return difference(peer, own, other);
        }
        if (length != expected) {
            return wrongLength(peer, own, expected, other, length);
        }
        return own == mine || Signature.sameOrder(mine, theirs)
                ? null
                : Signature.differentOrder(table.name(table.rank()), own, table.name(peer));
    }

    private TuttiException difference(int peer, long mine, long theirs) {
        return Signature.difference(table.name(table.rank()), mine, table.name(peer), theirs);
    }

    private TuttiException wrongLength(int peer, long mine, long expected, long theirs, long length) {
        return mine == Signature.CREATION
                ? new TuttiException("Rank " + table.name(peer) + " is making another kind of communicator.")
                : Signature.sizes(table.name(table.rank()), mine, expected, table.name(peer), theirs, length);
    }

    /**
     * Returns the signature with the primitives of one message.
     *
     * @param destination the peer that it goes to, or {@link #INCOMING}
     */
    @NotInlined
    private long signatureOf(Collective call, Data data, long offset, long length, int destination) {
        if (length == 0) {
            return signature;
        }
        Data input = call.input();
        Data output = call.output();
        boolean isScratch = scratch != null && data != input && data != output;
        Blocks blocks = data == input ? call.inputBlocks() : data == output ? call.outputBlocks() : null;
        long primitives;
        if (call instanceof Collective.Reduction && (isScratch || data == input || data == output)) {
            // All its buffers have one order. Where a piece of scratch belongs is unknown, so each piece names that.
            Data whole = isScratch ? input : data;
            primitives = Primitives.withOrder(whole, 0, whole.bytes());
        } else if (isScratch && !table.isInter()) {
            primitives = primitivesInScratch(call, length, destination);
        } else if (blocks != null && data.type().primitives() == 0) {
            primitives = primitivesAt(blocks, offset, length);
        } else {
            primitives = Primitives.withOrder(data, offset, length);
        }
        return Signature.inMessage(signature, primitives);
    }

    /** Scratch stands in for the call's buffer. An in-place alltoall sends each peer its block from a copy there. */
    private static long primitivesInScratch(Collective call, long length, int destination) {
        if (destination == INCOMING) {
            return Primitives.of(call.output());
        }
        Blocks blocks = call.inputBlocks();
        return blocks != null && blocks == call.outputBlocks() && length == blocks.bytes(destination)
                ? Primitives.withOrder(blocks.block(destination), 0, length)
                : Primitives.of(call.input());
    }

    /** Returns the primitives of a packed range within one block, or 0 if it spans several. */
    private static long primitivesAt(Blocks blocks, long offset, long length) {
        long end = 0;
        for (int block = 0; block < blocks.size(); block++) {
            long start = end;
            end += blocks.bytes(block);
            if (offset < end) {
                return offset + length <= end ? Primitives.withOrder(blocks.block(block), offset - start, length) : 0;
            }
        }
        return 0;
    }

    void transferEnded(@Nullable TuttiException cause) {
        pending--;
        if (failure == null && cause != null) {
            failure = cause;
        }
    }

    /** Ends all transfers, and makes the task throw. */
    void fail(TuttiException cause) {
        if (failure == null) {
            failure = cause;
        }
        sends.forEach(send -> send.abort(cause));
        receives.forEach(receive -> receive.abort(cause));
        engine.noteEvent();
    }

    private Send newSend() {
        Send send = new Send(engine) {
            @Override
            protected void ended(@Nullable TuttiException cause) {
                transferEnded(cause);
            }
        };
        sends.add(send);
        return send;
    }

    @NotInlined
    private ChannelReceive nextReceive(Data data, long offset, long length, int peer) {
        checkTransfer(data, offset, length, peer);
        if (receivesInUse == receives.size()) {
            receives.add(new ChannelReceive(engine, this));
        }
        ChannelReceive receive = receives.get(receivesInUse++);
        Collective call = irregular;
        receive.setCopy(
                data,
                offset,
                length,
                peer,
                call == null ? signature : signatureOf(call, data, offset, length, INCOMING));
        return receive;
    }

    private void checkTransfer(Data data, long offset, long length, int peer) {
        if (!open) {
            throw new TuttiException("A task used its channel after closing it.");
        }
        if (peer < 0 || peer >= matching.peers()) {
            throw new BadArgumentException("peer", peer + " is not from 0 to " + (matching.peers() - 1) + ".");
        }
        if ((offset | length) < 0 || length > data.bytes() - offset) {
            throw new BadArgumentException(
                    "length", length + " B from offset " + offset + " lie outside " + data + ".");
        }
        if (idle()) {
            sendsInUse = 0;
            receivesInUse = 0;
        }
    }

    private void releaseScratch() {
        if (scratch != null) {
            table.scratch().release(scratch);
            scratch = null;
        }
    }
}
