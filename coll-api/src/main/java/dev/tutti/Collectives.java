package dev.tutti;

import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives on buffers. Every rank calls the same ones, in the same order and the same form. Each method here blocks;
 * {@link Collective} has a twin of each, for {@link #start} and {@link #persistent}, and the rules for buffers.
 *
 * <p>A collective that fails on one rank, other than with {@link BadArgumentException}, leaves the communicator failed
 * on every rank: later calls throw.
 */
public interface Collectives {
    /** Runs a collective, and returns when this rank's part is done. */
    void run(Collective call);

    /** Starts a collective. Many may be under way at once. */
    Request start(Collective call);

    /** Prepares a collective that can be started many times. The order that all ranks keep is that of this call. */
    PersistentRequest persistent(Collective call);

    /** Ends only once every rank has called it. */
    default void barrier() {
        run(Collective.barrier());
    }

    /**
     * Copies the root's data to every rank.
     *
     * @param data the root's source, and the others' target
     * @param root the rank that sends
     */
    default void bcast(Data data, int root) {
        run(Collective.bcast(data, root));
    }

    /**
     * Collects a block of the same size from every rank at the root, in rank order.
     *
     * @param send this rank's block
     * @param receive at the root, room for all blocks
     * @param root the rank that receives
     */
    default void gather(Data send, @Nullable Data receive, int root) {
        run(Collective.gather(send, receive, root));
    }

    /** With one buffer: the root's holds all blocks, its own in place; each other rank's is its block. */
    default void gather(Data data, int root) {
        run(Collective.gather(data, root));
    }

    /**
     * Collects a block of any size from every rank at the root.
     *
     * @param send this rank's block; null at a root whose block is in place
     * @param receive at the root, a block for each rank
     * @param root the rank that receives
     */
    default void gatherv(@Nullable Data send, @Nullable Blocks receive, int root) {
        run(Collective.gatherv(send, receive, root));
    }

    /** For a rank that is not the root. */
    default void gatherv(Data send, int root) {
        run(Collective.gatherv(send, root));
    }

    /** For a root whose own block is in place. */
    default void gatherv(Blocks receive, int root) {
        run(Collective.gatherv(receive, root));
    }

    /**
     * Deals the root's blocks, all of the same size, to the ranks in order.
     *
     * @param send at the root, all blocks
     * @param receive room for this rank's block
     * @param root the rank that sends
     */
    default void scatter(@Nullable Data send, Data receive, int root) {
        run(Collective.scatter(send, receive, root));
    }

    /** With one buffer: the root's holds all blocks, and keeps its own in place; each other rank's gets its block. */
    default void scatter(Data data, int root) {
        run(Collective.scatter(data, root));
    }

    /**
     * Deals the root's blocks, of any size, to the ranks.
     *
     * @param send at the root, a block for each rank
     * @param receive room for this rank's block; null at a root whose block stays in place
     * @param root the rank that sends
     */
    default void scatterv(@Nullable Blocks send, @Nullable Data receive, int root) {
        run(Collective.scatterv(send, receive, root));
    }

    /** For a rank that is not the root. */
    default void scatterv(Data receive, int root) {
        run(Collective.scatterv(receive, root));
    }

    /** For a root whose own block stays in place. */
    default void scatterv(Blocks send, int root) {
        run(Collective.scatterv(send, root));
    }

    /**
     * Collects a block of the same size from every rank on every rank, in rank order.
     *
     * @param send this rank's block
     * @param receive room for all blocks
     */
    default void allgather(Data send, Data receive) {
        run(Collective.allgather(send, receive));
    }

    /** In place: this rank's block is where it belongs already. */
    default void allgather(Data data) {
        run(Collective.allgather(data));
    }

    /**
     * Collects a block of any size from every rank on every rank.
     *
     * @param send this rank's block; null if it is in place
     * @param receive a block for each rank
     */
    default void allgatherv(@Nullable Data send, Blocks receive) {
        run(Collective.allgatherv(send, receive));
    }

    /** In place: this rank's block is where it belongs already. */
    default void allgatherv(Blocks data) {
        run(Collective.allgatherv(data));
    }

    /**
     * Sends a block of the same size from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive room for a block from each rank
     */
    default void alltoall(Data send, Data receive) {
        run(Collective.alltoall(send, receive));
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    default void alltoall(Data data) {
        run(Collective.alltoall(data));
    }

    /**
     * Sends a block of any size from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive a block from each rank
     */
    default void alltoallv(Blocks send, Blocks receive) {
        run(Collective.alltoallv(send, receive));
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    default void alltoallv(Blocks data) {
        run(Collective.alltoallv(data));
    }

    /**
     * Sends a block of any size and datatype from every rank to every rank.
     *
     * @param send a block for each rank
     * @param receive a block from each rank
     */
    default void alltoallw(Blocks send, Blocks receive) {
        run(Collective.alltoallw(send, receive));
    }

    /** In place: each block is replaced by the one from the rank that it went to. */
    default void alltoallw(Blocks data) {
        run(Collective.alltoallw(data));
    }

    /**
     * Combines the ranks' data, element by element, at the root.
     *
     * @param send this rank's contribution
     * @param receive at the root, room for the result
     * @param op how two contributions combine
     * @param root the rank that gets the result
     */
    default void reduce(Data send, @Nullable Data receive, Op op, int root) {
        run(Collective.reduce(send, receive, op, root));
    }

    /** With one buffer: the result replaces the root's data, and the others' stays as it is. */
    default void reduce(Data data, Op op, int root) {
        run(Collective.reduce(data, op, root));
    }

    /**
     * Combines the ranks' data, element by element, and gives every rank the same bits.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    default void allreduce(Data send, Data receive, Op op) {
        run(Collective.allreduce(send, receive, op));
    }

    /** In place: the result replaces the data. */
    default void allreduce(Data data, Op op) {
        run(Collective.allreduce(data, op));
    }

    /**
     * Replaces each sum by the exact total of that sum on all ranks. The ranks' sums must be equally many. The call
     * counts as two allreduces.
     */
    default void allreduce(ExactSums sums) {
        sums.allreduce(this);
    }

    /**
     * Combines the ranks' data, and deals the result to them in blocks of any size.
     *
     * @param send this rank's contribution, a block for each rank
     * @param receive room for this rank's block of the result; null for the start of {@code send}
     * @param op how two contributions combine
     */
    default void reduceScatter(Blocks send, @Nullable Data receive, Op op) {
        run(Collective.reduceScatter(send, receive, op));
    }

    /** With blocks of so many elements, back to back. */
    default void reduceScatter(Data send, Data receive, int[] counts, Op op) {
        run(Collective.reduceScatter(send, receive, counts, op));
    }

    /** In place: this rank's block of the result replaces the start of the data. */
    default void reduceScatter(Blocks data, Op op) {
        run(Collective.reduceScatter(data, op));
    }

    /**
     * Combines the ranks' data, and deals the result to them in blocks of the same size.
     *
     * @param send this rank's contribution, a block for each rank
     * @param receive room for this rank's block of the result
     * @param op how two contributions combine
     */
    default void reduceScatterBlock(Data send, Data receive, Op op) {
        run(Collective.reduceScatterBlock(send, receive, op));
    }

    /** In place: this rank's block of the result replaces the start of the data. */
    default void reduceScatterBlock(Data data, Op op) {
        run(Collective.reduceScatterBlock(data, op));
    }

    /**
     * Gives each rank the combined data of the ranks up to and including itself.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    default void scan(Data send, Data receive, Op op) {
        run(Collective.scan(send, receive, op));
    }

    /** In place: the result replaces the data. */
    default void scan(Data data, Op op) {
        run(Collective.scan(data, op));
    }

    /**
     * Gives each rank the combined data of the ranks before it; rank 0's result is left as it is.
     *
     * @param send this rank's contribution
     * @param receive room for the result
     * @param op how two contributions combine
     */
    default void exscan(Data send, Data receive, Op op) {
        run(Collective.exscan(send, receive, op));
    }

    /** In place: the result replaces the data. */
    default void exscan(Data data, Op op) {
        run(Collective.exscan(data, op));
    }

    /**
     * Sends one block to each neighbour, and receives one of the same size from each.
     *
     * @param send the block for all destinations
     * @param receive room for a block from each source
     */
    default void neighborAllgather(Data send, Data receive) {
        run(Collective.neighborAllgather(send, receive));
    }

    /**
     * Sends one block to each neighbour, and receives one of any size from each.
     *
     * @param send the block for all destinations
     * @param receive a block from each source
     */
    default void neighborAllgatherv(Data send, Blocks receive) {
        run(Collective.neighborAllgatherv(send, receive));
    }

    /**
     * Sends each neighbour a block of its own, all of the same size.
     *
     * @param send a block for each destination
     * @param receive room for a block from each source
     */
    default void neighborAlltoall(Data send, Data receive) {
        run(Collective.neighborAlltoall(send, receive));
    }

    /**
     * Sends each neighbour a block of its own, of any size.
     *
     * @param send a block for each destination
     * @param receive a block from each source
     */
    default void neighborAlltoallv(Blocks send, Blocks receive) {
        run(Collective.neighborAlltoallv(send, receive));
    }

    /**
     * Sends each neighbour a block of its own, of any size and datatype.
     *
     * @param send a block for each destination
     * @param receive a block from each source
     */
    default void neighborAlltoallw(Blocks send, Blocks receive) {
        run(Collective.neighborAlltoallw(send, receive));
    }
}
