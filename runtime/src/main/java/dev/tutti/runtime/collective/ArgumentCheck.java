package dev.tutti.runtime.collective;

import dev.tutti.BadArgumentException;
import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.Topology;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.messaging.Primitives;
import org.jspecify.annotations.Nullable;

/** Checks a collective's arguments, once, so that no module has to. */
final class ArgumentCheck {
    private static final String SEND = "send";
    private static final String RECEIVE = "receive";

    private final Membership members;
    private final int rank;
    private final int size;
    private final boolean inter;

    /** The number of ranks that this one has a block for. */
    private final int peers;

    ArgumentCheck(Membership members) {
        this.members = members;
        rank = members.rank();
        size = members.size();
        inter = members.remoteSize() > 0;
        peers = inter ? members.remoteSize() : size;
    }

    // Not a pattern switch: that is linked on first use, and then tries each type in turn.
    @NotInlined
    void check(Collective call) {
        switch (Calls.kind(required(call, "call"))) {
            case BARRIER -> {}
            case BCAST -> bcast((Collective.Bcast) call);
            case GATHER -> gather((Collective.Gather) call);
            case GATHERV -> gatherv((Collective.Gatherv) call);
            case SCATTER -> scatter((Collective.Scatter) call);
            case SCATTERV -> scatterv((Collective.Scatterv) call);
            case ALLGATHER -> allgather(call.input(), call.output());
            case ALLGATHERV ->
                ownBlock(((Collective.Allgatherv) call).send(), blocks(call.outputBlocks(), RECEIVE, peers));
            case ALLTOALL -> alltoall(call.input(), call.output());
            case ALLTOALLV, ALLTOALLW -> alltoall(call.inputBlocks(), call.outputBlocks());
            case REDUCE -> reduce((Collective.Reduce) call);
            case ALLREDUCE -> reduction(Calls.input(call), Calls.output(call), ((Collective.Allreduce) call).op());
            case REDUCE_SCATTER -> reduceScatter((Collective.ReduceScatter) call);
            case REDUCE_SCATTER_BLOCK -> reduceScatterBlock((Collective.ReduceScatterBlock) call);
            case SCAN, EXSCAN -> scan(call.input(), call.output(), ((Collective.Reduction) call).op());
            default -> neighbors(call);
        }
    }

    @NotInlined
    private void neighbors(Collective call) {
        switch (call.kind()) {
            case NEIGHBOR_ALLGATHER -> {
                checkDivisible(required(call.output(), RECEIVE), RECEIVE, sources());
                checkDisjoint(call.input(), call.output());
            }
            case NEIGHBOR_ALLGATHERV ->
                checkDisjoint(
                        call.input(),
                        blocks(call.outputBlocks(), RECEIVE, sources()).packed());
            case NEIGHBOR_ALLTOALL -> {
                checkDivisible(required(call.input(), SEND), SEND, destinations());
                checkDivisible(required(call.output(), RECEIVE), RECEIVE, sources());
                checkDisjoint(call.input(), call.output());
            }
            default -> neighborAlltoall(call.inputBlocks(), call.outputBlocks());
        }
    }

    @NotInlined
    private void bcast(Collective.Bcast call) {
        Data data = required(call.data(), "data");
        if (!isRoot(call.root()) && takesPart(call.root())) {
            writable(data, "data");
        }
    }

    @NotInlined
    private void allgather(Data send, Data receive) {
        checkDivisible(required(receive, RECEIVE), RECEIVE, peers);
        if (separate(send, receive) && !inter) {
            checkSize(receive, RECEIVE, send, size);
        }
    }

    @NotInlined
    private void alltoall(Data send, Data receive) {
        checkDivisible(required(send, SEND), SEND, peers);
        checkDivisible(required(receive, RECEIVE), RECEIVE, peers);
        if (separate(send, receive) && !inter) {
            checkSize(receive, RECEIVE, send, 1);
        }
    }

    @NotInlined
    private void reduction(Data send, @Nullable Data receive, Op op) {
        required(op, "op").unit(required(send, SEND).type());
        Data result = required(receive, RECEIVE);
        if (separate(send, result)) {
            op.unit(result.type());
            checkSize(result, RECEIVE, send, 1);
        }
    }

    @NotInlined
    private void scan(Data send, Data receive, Op op) {
        if (inter) {
            throw new BadArgumentException("call", "an intercommunicator has no scan or exscan.");
        }
        reduction(send, receive, op);
    }

    private void reduce(Collective.Reduce call) {
        boolean root = isRoot(call.root());
        if (root && !inter) {
            reduction(call.send(), call.receive(), call.op());
        } else if (root) {
            required(call.op(), "op").unit(writable(call.receive(), RECEIVE).type());
        } else if (takesPart(call.root())) {
            required(call.op(), "op").unit(required(call.send(), SEND).type());
        }
    }

    private void gather(Collective.Gather call) {
        Data send = required(call.send(), SEND);
        if (isRoot(call.root())) {
            Data receive = writable(call.receive(), RECEIVE);
            if (!inter && separate(send, receive)) {
                checkSize(receive, RECEIVE, send, size);
            }
            checkDivisible(receive, RECEIVE, peers);
        }
    }

    private void scatter(Collective.Scatter call) {
        if (isRoot(call.root())) {
            Data send = required(call.send(), SEND);
            if (!inter && send != call.receive() && separate(send, call.receive())) {
                checkSize(send, SEND, call.receive(), size);
            }
            checkDivisible(send, SEND, peers);
        } else if (takesPart(call.root())) {
            writable(call.receive(), RECEIVE);
        }
    }

    private void gatherv(Collective.Gatherv call) {
        if (isRoot(call.root())) {
            Blocks receive = blocks(call.receive(), RECEIVE, peers);
            writable(receive.packed(), RECEIVE);
            if (!inter) {
                ownBlock(call.send(), receive);
            }
        } else if (takesPart(call.root())) {
            required(call.send(), SEND);
        }
    }

    private void scatterv(Collective.Scatterv call) {
        Data receive = call.receive();
        if (isRoot(call.root())) {
            Blocks send = blocks(call.send(), SEND, peers);
            if (!inter && receive != null) {
                checkDisjoint(send.packed(), receive);
                checkSize(receive, RECEIVE, send.block(rank), 1);
            }
        } else if (takesPart(call.root())) {
            writable(receive, RECEIVE);
        }
    }

    private void ownBlock(@Nullable Data send, Blocks receive) {
        if (separate(send == null ? receive.packed() : send, receive.packed()) && send != null && !inter) {
            checkSize(receive.block(rank), RECEIVE, send, 1);
        }
    }

    private void alltoall(@Nullable Blocks send, @Nullable Blocks receive) {
        Blocks received = blocks(receive, RECEIVE, peers);
        Data output = received.packed();
        if (send == receive) {
            separate(output, output);
        } else {
            Blocks sent = blocks(send, SEND, peers);
            checkDisjoint(sent.packed(), output);
            if (!inter) {
                checkSize(received.block(rank), RECEIVE, sent.block(rank), 1);
            }
        }
    }

    private void reduceScatter(Collective.ReduceScatter call) {
        Blocks send = blocks(call.send(), SEND, size);
        required(call.op(), "op").unit(send.packed().type());
        Data receive = call.receive();
        if (receive == null) {
            separate(send.packed(), send.packed());
        } else {
            checkDisjoint(send.packed(), receive);
            checkSize(receive, RECEIVE, send.block(rank), 1);
        }
    }

    private void reduceScatterBlock(Collective.ReduceScatterBlock call) {
        int unit = required(call.op(), "op").unit(required(call.send(), SEND).type());
        if (separate(call.send(), call.receive())) {
            checkSize(call.send(), SEND, call.receive(), size);
        }
        checkDivisible(call.send(), SEND, size);
        if (unit > 0 && call.send().bytes() / size % unit != 0) {
            throw new BadArgumentException(SEND, "its " + size + " blocks would cut an element in two.");
        }
    }

    private void neighborAlltoall(@Nullable Blocks send, @Nullable Blocks receive) {
        checkDisjoint(
                blocks(send, SEND, destinations()).packed(),
                blocks(receive, RECEIVE, sources()).packed());
    }

    private boolean isRoot(int root) {
        if ((root < 0 || root >= peers)
                && !(inter && (root == Intercommunicator.ROOT || root == Communicator.NULL_RANK))) {
            throw new BadArgumentException(
                    "root", root + " is not from 0 to " + (peers - 1) + (inter ? ", nor ROOT or NULL_RANK." : "."));
        }
        return root == (inter ? Intercommunicator.ROOT : rank);
    }

    private static boolean takesPart(int root) {
        return root != Communicator.NULL_RANK;
    }

    /** Checks a pair of buffers, and returns false for the in-place form. */
    private boolean separate(Data send, Data receive) {
        if (send != receive || required(send, SEND).bytes() == 0) {
            checkDisjoint(send, receive);
            return true;
        }
        if (inter) {
            throw new BadArgumentException(RECEIVE, "an intercommunicator has no in-place calls. Give two buffers.");
        }
        writable(receive, "data");
        return false;
    }

    @NotInlined
    private static void checkDisjoint(Data send, Data receive) {
        if (required(send, SEND).overlaps(writable(receive, RECEIVE))) {
            throw new BadArgumentException(
                    RECEIVE, "overlaps send. Give separate memory, or use the call's in-place form, with one buffer.");
        }
    }

    @NotInlined
    private void checkSize(Data data, String argument, Data block, int blocks) {
        if (data.bytes() != block.bytes() * blocks
                || (data.type() != block.type() && !holds(data, blocks == 1 ? 0 : rank, block))) {
            throw wrongSize(data, argument, block, blocks);
        }
    }

    /** Returns whether the block with that index in the data has the primitives of another, in their order. */
    private static boolean holds(Data data, int index, Data block) {
        long given = Primitives.withOrder(block, 0, block.bytes());
        long held = Primitives.withOrder(data, index * block.bytes(), block.bytes());
        return Primitives.fit(Primitives.set(given), Primitives.set(held)) && Primitives.sameOrder(given, held);
    }

    private static BadArgumentException wrongSize(Data data, String argument, Data block, int blocks) {
        return new BadArgumentException(
                argument,
                data.bytes() == block.bytes() * blocks
                        ? "holds " + data.type() + ", but the other buffer " + block.type() + "."
                        : "has " + Primitives.amount(data.bytes(), data) + ", but must have "
                                + Primitives.amount(block.bytes() * blocks, data)
                                + (blocks == 1 ? "" : ", a block for each of " + blocks + " ranks")
                                + ". Data.of(array, offset, count) takes part of an array.");
    }

    @NotInlined
    private static void checkDivisible(Data data, String argument, int blocks) {
        // A primitive cannot be cut, but one derived element may well hold all the blocks.
        if (blocks > 0 && data.bytes() % ((long) blocks * Primitives.width(data.type())) != 0) {
            throw new BadArgumentException(
                    argument,
                    "has " + Primitives.amount(data.bytes(), data) + ", which is not " + blocks + " equal blocks.");
        }
    }

    private static Blocks blocks(@Nullable Blocks blocks, String argument, int expected) {
        Blocks checked = required(blocks, argument);
        if (checked.size() != expected) {
            throw new BadArgumentException(
                    argument, "has " + checked.size() + " blocks, but must have " + expected + ".");
        }
        return checked;
    }

    private static Data writable(@Nullable Data data, String argument) {
        Data checked = required(data, argument);
        if (checked.isReadOnly() && checked.bytes() > 0) {
            throw new BadArgumentException(argument, "is read-only, and cannot receive.");
        }
        if (checked.overlapsItself()) {
            throw new BadArgumentException(
                    argument, "overlaps itself, and cannot receive. Give each element its own place.");
        }
        return checked;
    }

    private static <T> T required(@Nullable T value, String argument) {
        if (value == null) {
            throw new BadArgumentException(argument, "is missing, and this rank needs it.");
        }
        return value;
    }

    private int sources() {
        return topology().sources().size();
    }

    private int destinations() {
        return topology().destinations().size();
    }

    private Topology topology() {
        return members.topology()
                .orElseThrow(() -> new BadArgumentException(
                        "call", "a neighbourhood collective needs a communicator from cartesian or graph."));
    }
}
