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
        if (sendsInUse == sends.size()) {
            sends.add(new Send(engine) {
                @Override
                protected void ended(@Nullable TuttiException cause) {
                    transferEnded(cause);
                }
            });
        }
        Send send = sends.get(sendsInUse++);
        Collective call = irregular;
        send.setBuffer(
                data, offset, length, call == null ? signature : signatureOf(call, data, offset, length, call.input()));
        pending++;
        matching.send(send, peer, layer, tag, false);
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
        if (!Signature.agree(mine, theirs)) {
            return difference(peer, mine, theirs);
        }
        return length == expected ? null : wrongLength(peer, mine, expected, theirs, length);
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
     * @param usual the call's buffer for messages in this direction, for which scratch may stand in
     */
    @NotInlined
    private long signatureOf(Collective call, Data data, long offset, long length, Data usual) {
        // Between two groups, scratch may hold either buffer's primitives, which only a reduction has alike.
        boolean isScratch = scratch != null
                && data != call.input()
                && data != call.output()
                && (!table.isInter() || call instanceof Collective.Reduction);
        int primitives = length == 0 ? 0 : Primitives.of(isScratch ? usual : data);
        Blocks blocks = data == call.input() ? call.inputBlocks() : data == call.output() ? call.outputBlocks() : null;
        if (length > 0 && primitives == 0 && blocks != null) {
            primitives = primitivesAt(blocks, offset, length);
        }
        return Signature.withPrimitives(signature, primitives);
    }

    /** Returns the primitives of the block that holds a packed range, or 0 if it spans several. */
    private static int primitivesAt(Blocks blocks, long offset, long length) {
        long end = 0;
        for (int block = 0; block < blocks.size(); block++) {
            end += blocks.bytes(block);
            if (offset < end) {
                return offset + length <= end ? Primitives.of(blocks.block(block)) : 0;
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
                call == null ? signature : signatureOf(call, data, offset, length, call.output()));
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
