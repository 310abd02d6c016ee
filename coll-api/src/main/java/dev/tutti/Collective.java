package dev.tutti;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call of a collective, as a value: for {@link Collectives#start}, {@link Collectives#persistent} and coll modules.
 *
 * <p>Block sizes follow from the buffers, which must fit exactly and not overlap. Giving the same {@link Data} or
 * {@link Blocks} object to send and to receive asks for the in-place form. What only the root uses may be null elsewhere.
 */
public sealed interface Collective {
    /** Returns which collective this is. */
    Kind kind();

    /** Returns whether one buffer serves as both {@link #input} and {@link #output}. */
    default boolean inPlace() {
        return switch (kind()) {
            case BCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE, ALLREDUCE, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN ->
                input() == output();
            case GATHERV -> ((Gatherv) this).send() == null;
            case SCATTERV -> ((Scatterv) this).receive() == null;
            case ALLGATHERV -> ((Allgatherv) this).send() == null;
            case ALLTOALLV, ALLTOALLW -> inputBlocks() == outputBlocks();
            case REDUCE_SCATTER -> ((ReduceScatter) this).receive() == null;
            default -> false;
        };
    }

    /** Returns the buffer that is sent, with its blocks in order; empty where none was given. */
    Data input();

    /** Returns the buffer that receives, with its blocks in order; empty where none was given. */
    Data output();

    /**
     * Returns the one primitive that a reduction combines, such as {@link Datatype#FLOAT}. The ranks of a group must
     * agree on it, whatever their datatypes, so a component may choose by it. A complex number or a pair counts as its
     * parts, so look at the op too.
     *
     * <p>It is empty if the data holds several primitives or nothing, and for calls that only move data, where a rank may
     * give plain bytes for any type. Do not choose by it on an intercommunicator, where some ranks give no data.
     */
    default Optional<Datatype> primitive() {
        if (!(this instanceof Reduction)) {
            return Optional.empty();
        }
        Data operand = input();
        return operand.bytes() == 0 ? Optional.empty() : operand.type().onlyPrimitive();
    }

    /** Returns the blocks that make up the {@link #input}, where the call gave it as blocks; else null. */
    default @Nullable Blocks inputBlocks() {
        return switch (kind()) {
            case SCATTERV -> ((Scatterv) this).send();
            case REDUCE_SCATTER -> ((ReduceScatter) this).send();
            case ALLTOALLV -> ((Alltoallv) this).send();
            case ALLTOALLW -> ((Alltoallw) this).send();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) this).send();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) this).send();
            default -> null;
        };
    }

    /** Returns the blocks that make up the {@link #output}, where the call gave it as blocks; else null. */
    default @Nullable Blocks outputBlocks() {
        return switch (kind()) {
            case GATHERV -> ((Gatherv) this).receive();
            case ALLGATHERV -> ((Allgatherv) this).receive();
            case NEIGHBOR_ALLGATHERV -> ((NeighborAllgatherv) this).receive();
            case ALLTOALLV -> ((Alltoallv) this).receive();
            case ALLTOALLW -> ((Alltoallw) this).receive();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) this).receive();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) this).receive();
            default -> null;
        };
    }

    /** Describes {@link Barrier}. */
    static Barrier barrier() {
        return new Barrier();
    }

    /** Describes {@link Bcast}. */
    static Bcast bcast(Data data, int root) {
        return new Bcast(data, root);
    }

    /** Describes {@link Gather}. */
    static Gather gather(Data send, @Nullable Data receive, int root) {
        return new Gather(send, receive, root);
    }

    /** With one buffer: the root's holds all blocks, its own in place; each other rank's is its block. */
    static Gather gather(Data data, int root) {
        return new Gather(data, data, root);
    }

    /** Describes {@link Gatherv}. */
    static Gatherv gatherv(@Nullable Data send, @Nullable Blocks receive, int root) {
        return new Gatherv(send, receive, root);
    }

    /** For a rank that is not the root. */
    static Gatherv gatherv(Data send, int root) {
        return new Gatherv(send, null, root);
    }

    /** For a root whose own block is in place. */
    static Gatherv gatherv(Blocks receive, int root) {
        return new Gatherv(null, receive, root);
    }

    /** Describes {@link Scatter}. */
    static Scatter scatter(@Nullable Data send, Data receive, int root) {
        return new Scatter(send, receive, root);
    }

    /** With one buffer: the root's holds all blocks, and keeps its own in place; each other rank's gets its block. */
    static Scatter scatter(Data data, int root) {
        return new Scatter(data, data, root);
    }

    /** Describes {@link Scatterv}. */
    static Scatterv scatterv(@Nullable Blocks send, @Nullable Data receive, int root) {
        return new Scatterv(send, receive, root);
    }

    /** For a rank that is not the root. */
    static Scatterv scatterv(Data receive, int root) {
        return new Scatterv(null, receive, root);
    }

    /** For a root whose own block stays in place. */
    static Scatterv scatterv(Blocks send, int root) {
        return new Scatterv(send, null, root);
    }

    /** Describes {@link Allgather}. */
    static Allgather allgather(Data send, Data receive) {
        return new Allgather(send, receive);
    }

    /** In place: this rank's block is where it belongs already. */
    static Allgather allgather(Data data) {
        return new Allgather(data, data);
    }

    /** Describes {@link Allgatherv}. */
    static Allgatherv allgatherv(@Nullable Data send, Blocks receive) {
        return new Allgatherv(send, receive);
    }

    /** In place: this rank's block is where it belongs already. */
    static Allgatherv allgatherv(Blocks data) {
        return new Allgatherv(null, data);
    }

    /** Describes {@link Alltoall}. */
    static Alltoall alltoall(Data send, Data receive) {
        return new Alltoall(send, receive);
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    static Alltoall alltoall(Data data) {
        return new Alltoall(data, data);
    }

    /** Describes {@link Alltoallv}. */
    static Alltoallv alltoallv(Blocks send, Blocks receive) {
        return new Alltoallv(send, receive);
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    static Alltoallv alltoallv(Blocks data) {
        return new Alltoallv(data, data);
    }

    /** Describes {@link Alltoallw}. */
    static Alltoallw alltoallw(Blocks send, Blocks receive) {
        return new Alltoallw(send, receive);
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    static Alltoallw alltoallw(Blocks data) {
        return new Alltoallw(data, data);
    }

    /** Describes {@link Reduce}. */
    static Reduce reduce(Data send, @Nullable Data receive, Op op, int root) {
        return new Reduce(send, receive, op, root);
    }

    /** With one buffer: the result replaces the root's data, and the others' stays as it is. */
    static Reduce reduce(Data data, Op op, int root) {
        return new Reduce(data, data, op, root);
    }

    /** Describes {@link Allreduce}. */
    static Allreduce allreduce(Data send, Data receive, Op op) {
        return new Allreduce(send, receive, op);
    }

    /** In place: the result replaces the data. */
    static Allreduce allreduce(Data data, Op op) {
        return new Allreduce(data, data, op);
    }

    /** Describes {@link ReduceScatter}. */
    static ReduceScatter reduceScatter(Blocks send, @Nullable Data receive, Op op) {
        return new ReduceScatter(send, receive, op);
    }

    /** With blocks of so many elements, back to back. */
    static ReduceScatter reduceScatter(Data send, Data receive, int[] counts, Op op) {
        return new ReduceScatter(Blocks.of(send, counts), receive, op);
    }

    /** In place: this rank's block of the result replaces the start of the data. */
    static ReduceScatter reduceScatter(Blocks data, Op op) {
        return new ReduceScatter(data, null, op);
    }

    /** Describes {@link ReduceScatterBlock}. */
    static ReduceScatterBlock reduceScatterBlock(Data send, Data receive, Op op) {
        return new ReduceScatterBlock(send, receive, op);
    }

    /** In place: this rank's block of the result replaces the start of the data. */
    static ReduceScatterBlock reduceScatterBlock(Data data, Op op) {
        return new ReduceScatterBlock(data, data, op);
    }

    /** Describes {@link Scan}. */
    static Scan scan(Data send, Data receive, Op op) {
        return new Scan(send, receive, op);
    }

    /** In place: the result replaces the data. */
    static Scan scan(Data data, Op op) {
        return new Scan(data, data, op);
    }

    /** Describes {@link Exscan}. */
    static Exscan exscan(Data send, Data receive, Op op) {
        return new Exscan(send, receive, op);
    }

    /** In place: the result replaces the data. */
    static Exscan exscan(Data data, Op op) {
        return new Exscan(data, data, op);
    }

    /** Describes {@link NeighborAllgather}. */
    static NeighborAllgather neighborAllgather(Data send, Data receive) {
        return new NeighborAllgather(send, receive);
    }

    /** Describes {@link NeighborAllgatherv}. */
    static NeighborAllgatherv neighborAllgatherv(Data send, Blocks receive) {
        return new NeighborAllgatherv(send, receive);
    }

    /** Describes {@link NeighborAlltoall}. */
    static NeighborAlltoall neighborAlltoall(Data send, Data receive) {
        return new NeighborAlltoall(send, receive);
    }

    /** Describes {@link NeighborAlltoallv}. */
    static NeighborAlltoallv neighborAlltoallv(Blocks send, Blocks receive) {
        return new NeighborAlltoallv(send, receive);
    }

    /** Describes {@link NeighborAlltoallw}. */
    static NeighborAlltoallw neighborAlltoallw(Blocks send, Blocks receive) {
        return new NeighborAlltoallw(send, receive);
    }

    /** The 22 collectives. */
    enum Kind {
        /** {@link Barrier}. */
        BARRIER,
        /** {@link Bcast}. */
        BCAST,
        /** {@link Gather}. */
        GATHER,
        /** {@link Gatherv}. */
        GATHERV,
        /** {@link Scatter}. */
        SCATTER,
        /** {@link Scatterv}. */
        SCATTERV,
        /** {@link Allgather}. */
        ALLGATHER,
        /** {@link Allgatherv}. */
        ALLGATHERV,
        /** {@link Alltoall}. */
        ALLTOALL,
        /** {@link Alltoallv}. */
        ALLTOALLV,
        /** {@link Alltoallw}. */
        ALLTOALLW,
        /** {@link Reduce}. */
        REDUCE,
        /** {@link Allreduce}. */
        ALLREDUCE,
        /** {@link ReduceScatter}. */
        REDUCE_SCATTER,
        /** {@link ReduceScatterBlock}. */
        REDUCE_SCATTER_BLOCK,
        /** {@link Scan}. */
        SCAN,
        /** {@link Exscan}. */
        EXSCAN,
        /** {@link NeighborAllgather}. */
        NEIGHBOR_ALLGATHER,
        /** {@link NeighborAllgatherv}. */
        NEIGHBOR_ALLGATHERV,
        /** {@link NeighborAlltoall}. */
        NEIGHBOR_ALLTOALL,
        /** {@link NeighborAlltoallv}. */
        NEIGHBOR_ALLTOALLV,
        /** {@link NeighborAlltoallw}. */
        NEIGHBOR_ALLTOALLW;

        /** Returns the name in parameters, rules files and logs, such as {@code reduce_scatter}. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A collective with a root. */
    sealed interface Rooted extends Collective {
        /** Returns the root's rank. */
        int root();
    }

    /** A collective that combines data. An op that does not commute is applied in rank order. */
    sealed interface Reduction extends Collective {
        /** Returns how two contributions combine. */
        Op op();
    }

    /** Ends only once every rank has called it. */
    record Barrier() implements Collective {
        @Override
        public Kind kind() {
            return Kind.BARRIER;
        }

        @Override
        public Data input() {
            return Data.empty();
        }

        @Override
        public Data output() {
            return Data.empty();
        }
    }

    /**
     * Copies the root's data to every rank.
     *
     * @param data the root's source, and the others' target
     * @param root the rank that sends
     */
    record Bcast(Data data, int root) implements Rooted {
        @Override
        public Kind kind() {
            return Kind.BCAST;
        }

        @Override
        public Data input() {
            return data;
        }

        @Override
        public Data output() {
            return data;
        }
    }

    /**
     * Collects a block of the same size from every rank at the root, in rank order.
     *
     * @param send this rank's block
     * @param receive at the root, room for all blocks
     * @param root the rank that receives
     */
    record Gather(Data send, @Nullable Data receive, int root) implements Rooted {
        @Override
        public Kind kind() {
            return Kind.GATHER;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive != null ? receive : Data.empty();
        }
    }

    /**
     * Collects a block of any size from every rank at the root.
     *
     * @param send this rank's block; null at a root whose block is in place
     * @param receive at the root, a block for each rank
     * @param root the rank that receives
     */
    record Gatherv(@Nullable Data send, @Nullable Blocks receive, int root) implements Rooted {
        @Override
        public Kind kind() {
            return Kind.GATHERV;
        }

        @Override
        public Data input() {
            return send != null ? send : output();
        }

        @Override
        public Data output() {
            return receive != null ? receive.packed() : Data.empty();
        }
    }

    /**
     * Deals the root's blocks, all of the same size, to the ranks in order.
     *
     * @param send at the root, all blocks
     * @param receive room for this rank's block
     * @param root the rank that sends
     */
    record Scatter(@Nullable Data send, Data receive, int root) implements Rooted {
        @Override
        public Kind kind() {
            return Kind.SCATTER;
        }

        @Override
        public Data input() {
            return send != null ? send : Data.empty();
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Deals the root's blocks, of any size, to the ranks.
     *
     * @param send at the root, a block for each rank
     * @param receive room for this rank's block; null at a root whose block stays in place
     * @param root the rank that sends
     */
    record Scatterv(@Nullable Blocks send, @Nullable Data receive, int root) implements Rooted {
        @Override
        public Kind kind() {
            return Kind.SCATTERV;
        }

        @Override
        public Data input() {
            return send != null ? send.packed() : Data.empty();
        }

        @Override
        public Data output() {
            return receive != null ? receive : input();
        }
    }

    /**
     * Collects a block of the same size from every rank on every rank, in rank order.
     *
     * @param send this rank's block
     * @param receive room for all blocks
     */
    record Allgather(Data send, Data receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.ALLGATHER;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Collects a block of any size from every rank on every rank.
     *
     * @param send this rank's block; null if it is in place
     * @param receive a block for each rank
     */
    record Allgatherv(@Nullable Data send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.ALLGATHERV;
        }

        @Override
        public Data input() {
            return send != null ? send : receive.packed();
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }

    /**
     * Sends a block of the same size from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive room for a block from each rank
     */
    record Alltoall(Data send, Data receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.ALLTOALL;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Sends a block of any size from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive a block from each rank
     */
    record Alltoallv(Blocks send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.ALLTOALLV;
        }

        @Override
        public Data input() {
            return send.packed();
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }

    /**
     * Sends a block of any size and datatype from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive a block from each rank
     */
    record Alltoallw(Blocks send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.ALLTOALLW;
        }

        @Override
        public Data input() {
            return send.packed();
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }

    /**
     * Combines the ranks' data, element by element, at the root.
     *
     * @param send this rank's contribution
     * @param receive at the root, room for the result
     * @param op how two contributions combine
     * @param root the rank that gets the result
     */
    record Reduce(Data send, @Nullable Data receive, Op op, int root) implements Rooted, Reduction {
        @Override
        public Kind kind() {
            return Kind.REDUCE;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive != null ? receive : Data.empty();
        }
    }

    /**
     * Combines the ranks' data, element by element, and gives every rank the same bits.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    record Allreduce(Data send, Data receive, Op op) implements Reduction {
        @Override
        public Kind kind() {
            return Kind.ALLREDUCE;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Combines the ranks' data, and deals the result to them in blocks of any size.
     *
     * @param send this rank's contribution, a block for each rank
     * @param receive room for this rank's block of the result; null for the start of {@code send}
     * @param op how two contributions combine
     */
    record ReduceScatter(Blocks send, @Nullable Data receive, Op op) implements Reduction {
        @Override
        public Kind kind() {
            return Kind.REDUCE_SCATTER;
        }

        @Override
        public Data input() {
            return send.packed();
        }

        @Override
        public Data output() {
            return receive != null ? receive : send.packed();
        }
    }

    /**
     * Combines the ranks' data, and deals the result to them in blocks of the same size.
     *
     * @param send this rank's contribution, a block for each rank
     * @param receive room for this rank's block of the result
     * @param op how two contributions combine
     */
    record ReduceScatterBlock(Data send, Data receive, Op op) implements Reduction {
        @Override
        public Kind kind() {
            return Kind.REDUCE_SCATTER_BLOCK;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Gives each rank the combined data of the ranks up to and including itself.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    record Scan(Data send, Data receive, Op op) implements Reduction {
        @Override
        public Kind kind() {
            return Kind.SCAN;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Gives each rank the combined data of the ranks before it; rank 0's result is left as it is.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    record Exscan(Data send, Data receive, Op op) implements Reduction {
        @Override
        public Kind kind() {
            return Kind.EXSCAN;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Sends one block to each neighbour, and receives one of the same size from each.
     *
     * @param send the block for all destinations
     * @param receive room for a block from each source
     */
    record NeighborAllgather(Data send, Data receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.NEIGHBOR_ALLGATHER;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Sends one block to each neighbour, and receives one of any size from each.
     *
     * @param send the block for all destinations
     * @param receive a block from each source
     */
    record NeighborAllgatherv(Data send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.NEIGHBOR_ALLGATHERV;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }

    /**
     * Sends each neighbour a block of its own, all of the same size.
     *
     * @param send a block for each destination
     * @param receive room for a block from each source
     */
    record NeighborAlltoall(Data send, Data receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.NEIGHBOR_ALLTOALL;
        }

        @Override
        public Data input() {
            return send;
        }

        @Override
        public Data output() {
            return receive;
        }
    }

    /**
     * Sends each neighbour a block of its own, of any size.
     *
     * @param send a block for each destination
     * @param receive a block from each source
     */
    record NeighborAlltoallv(Blocks send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.NEIGHBOR_ALLTOALLV;
        }

        @Override
        public Data input() {
            return send.packed();
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }

    /**
     * Sends each neighbour a block of its own, of any size and datatype.
     *
     * @param send a block for each destination
     * @param receive a block from each source
     */
    record NeighborAlltoallw(Blocks send, Blocks receive) implements Collective {
        @Override
        public Kind kind() {
            return Kind.NEIGHBOR_ALLTOALLW;
        }

        @Override
        public Data input() {
            return send.packed();
        }

        @Override
        public Data output() {
            return receive.packed();
        }
    }
}
