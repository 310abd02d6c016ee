package dev.tutti.coll;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Datatype;
import dev.tutti.Graph;
import dev.tutti.Intercommunicator;
import dev.tutti.Topology;
import dev.tutti.coll.Region.Buffer;
import dev.tutti.mca.Parameters;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that an algorithm may know of one rank's call: sizes and places, but no data. It is immutable.
 *
 * <p>The input and the output are each a row of blocks in packed bytes: one for each rank or neighbour, a single one,
 * or none where this rank has no such buffer. A call in place needs no code of its own, as its regions simply lie
 * elsewhere: the input of an allgather is then its block of the output, and a copy onto itself is dropped. Only in a
 * reduce, allreduce, scan or exscan can writing the output change input that is still to be read.
 */
public final class Shape {
    private static final Topology NO_NEIGHBORS = new Graph(List.of(), List.of());

    private final Kind kind;
    private final int size;
    // Set only on a fresh copy, before anyone else sees it.
    private int rank;
    private int root;
    private int remoteSize;
    private Topology topology = NO_NEIGHBORS;
    private BlockSizes sent;
    private BlockSizes received;
    private boolean inPlace;
    private long unit = 1;
    private boolean commutative = true;
    private @Nullable Datatype primitive;
    private Options options = Options.DEFAULT;
    private @Nullable Parameters parameters;

    private Shape(Kind kind, int size, BlockSizes sent, BlockSizes received) {
        this.kind = kind;
        this.size = size;
        this.sent = sent;
        this.received = received;
    }

    /** Returns rank 0's shape with root 0, two buffers, blocks of so many bytes and an op that commutes on bytes. */
    public static Shape of(Kind kind, int size, long blockBytes) {
        requireAtLeast(1, size, "number of ranks");
        BlockSizes blocks = BlockSizes.equal(blockBytes);
        return new Shape(kind, size, blocks, blocks);
    }

    /** Returns the shape of a call whose arguments have been checked, with the default options. */
    public static Shape of(Collective call, Membership membership) {
        return CallShapes.of(call, membership);
    }

    /** Returns which collective is called. */
    public Kind kind() {
        return kind;
    }

    /** Returns this rank's number in its group. */
    public int rank() {
        return rank;
    }

    /** Returns the number of ranks in its group. */
    public int size() {
        return size;
    }

    /** Returns the size of an intercommunicator's other group, whose rank r is the peer {@code size() + r}; else 0. */
    public int remoteSize() {
        return remoteSize;
    }

    /** Returns this rank's neighbours; it has none unless the communicator is Cartesian or a graph. */
    public Topology topology() {
        return topology;
    }

    /** Returns the root as the caller gave it; 0 if the collective has none. */
    public int root() {
        return root;
    }

    /** Returns whether this rank is the root. */
    public boolean isRoot() {
        return root == (remoteSize > 0 ? Intercommunicator.ROOT : rank);
    }

    /** Returns whether this rank sends and receives with one buffer. */
    public boolean inPlace() {
        return kind == Kind.BCAST || (inPlace && inputBlocks() > 0 && outputBlocks() > 0);
    }

    /** Returns the bytes that the op combines at a time, between which alone a reduction may cut; else 1. */
    public long unit() {
        return unit;
    }

    /** Returns whether the op's operands may change places; true if there is no op. */
    public boolean commutative() {
        return commutative;
    }

    /** Returns the {@linkplain Collective#primitive primitive} of a reduction; empty on an intercommunicator. */
    public Optional<Datatype> primitive() {
        return Optional.ofNullable(primitive);
    }

    /** Returns the algorithm's settings. */
    public Options options() {
        return options;
    }

    /**
     * Returns the values, for this communicator, of the parameters that the algorithm's component declares. In a shape
     * that was made by hand, each has its default.
     */
    public Parameters parameters() {
        return parameters != null ? parameters : DefaultParameters.INSTANCE;
    }

    /**
     * Returns the size that all ranks of an intracommunicator agree on: that of one block, which for a bcast, reduce,
     * allreduce, scan or exscan is the buffer. It is the whole input for reduce_scatter, the mean block for allgatherv,
     * and 0 for a barrier and the other v and w collectives, where a rank knows only its own sizes.
     */
    public long bytes() {
        return switch (kind) {
            case BARRIER, GATHERV, SCATTERV, ALLTOALLV, ALLTOALLW -> 0;
            case NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW -> 0;
            case ALLGATHERV -> output().length() / outputBlocks();
            case REDUCE_SCATTER -> input().length();
            default -> inputBlocks() > 0 ? sent.bytes(0) : received.bytes(0);
        };
    }

    /** Returns the number of blocks in the input. */
    public int inputBlocks() {
        return switch (kind) {
            case BARRIER -> 0;
            case BCAST, ALLREDUCE, SCAN, EXSCAN, ALLGATHER, ALLGATHERV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV -> 1;
            case GATHER, GATHERV, REDUCE -> root >= 0 ? 1 : 0;
            case SCATTER, SCATTERV -> isRoot() ? peers() : 0;
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> peers();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> size;
            case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                topology.destinations().size();
        };
    }

    /** Returns the number of blocks in the output. */
    public int outputBlocks() {
        return switch (kind) {
            case BARRIER -> 0;
            case BCAST, ALLREDUCE, SCAN, EXSCAN, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> 1;
            case GATHER, GATHERV -> isRoot() ? peers() : 0;
            case SCATTER, SCATTERV -> root >= 0 ? 1 : 0;
            case REDUCE -> isRoot() ? 1 : 0;
            case ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV, ALLTOALLW -> peers();
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                topology.sources().size();
        };
    }

    /** Returns the whole input. */
    public Region input() {
        return input(0, inputBlocks());
    }

    /** Returns one block of the input. */
    public Region input(int block) {
        return input(block, block + 1);
    }

    /** Returns the blocks of the input from one up to, but without, another. */
    public Region input(int from, int to) {
        if (!inPlace()) {
            return blocks(Buffer.INPUT, sent, inputBlocks(), from, to);
        }
        return switch (kind) {
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> ownBlock(received, from, to);
            default -> blocks(stagesInput() ? Buffer.SCRATCH : Buffer.OUTPUT, sent, inputBlocks(), from, to);
        };
    }

    /** Returns the whole output. */
    public Region output() {
        return output(0, outputBlocks());
    }

    /** Returns one block of the output. */
    public Region output(int block) {
        return output(block, block + 1);
    }

    /** Returns the blocks of the output from one up to, but without, another. */
    public Region output(int from, int to) {
        if (inPlace() && (kind == Kind.SCATTER || kind == Kind.SCATTERV)) {
            return ownBlock(sent, from, to);
        }
        return blocks(stagesOutput() ? Buffer.SCRATCH : Buffer.OUTPUT, received, outputBlocks(), from, to);
    }

    /** Returns the same call as another rank sees it. */
    public Shape withRank(int other) {
        Shape shape = copy();
        shape.rank = Objects.checkIndex(other, size);
        return shape;
    }

    /** Returns this shape with another root. */
    public Shape withRoot(int other) {
        Shape shape = copy();
        shape.root = other;
        return shape;
    }

    /** Returns this shape on an intercommunicator whose other group has so many ranks. */
    public Shape withRemoteSize(int ranks) {
        requireAtLeast(0, ranks, "number of remote ranks");
        Shape shape = copy();
        shape.remoteSize = ranks;
        return shape;
    }

    /** Returns this shape with other neighbours. */
    public Shape withTopology(Topology neighbors) {
        Shape shape = copy();
        shape.topology = neighbors;
        return shape;
    }

    /** Returns this shape with each rank's block size: for gatherv, scatterv, allgatherv and reduce_scatter. */
    public Shape withBlocks(long[] bytes) {
        return withBlocks(bytes, bytes);
    }

    /** Returns this shape with the sizes of this rank's input and output blocks. A single size stands for all. */
    public Shape withBlocks(long[] inputBytes, long[] outputBytes) {
        Shape shape = copy();
        shape.sent = BlockSizes.of(inputBytes);
        shape.received = BlockSizes.of(outputBytes);
        return shape;
    }

    /** Returns this shape with one buffer, or with two. */
    public Shape withInPlace(boolean oneBuffer) {
        Shape shape = copy();
        shape.inPlace = oneBuffer;
        return shape;
    }

    /** Returns this shape with an op that combines so many bytes at a time, and commutes or not. */
    public Shape withOp(long unitBytes, boolean commutes) {
        requireAtLeast(1, unitBytes, "unit of an op");
        Shape shape = copy();
        shape.unit = unitBytes;
        shape.commutative = commutes;
        return shape;
    }

    /** Returns this shape as a reduction of one primitive. The op's unit stays as it is. */
    public Shape withPrimitive(Datatype other) {
        Shape shape = copy();
        shape.primitive = other;
        return shape;
    }

    /** Returns this shape with other settings. */
    public Shape withOptions(Options other) {
        Shape shape = copy();
        shape.options = other;
        return shape;
    }

    /** Returns this shape with other {@link #parameters}. */
    public Shape withParameters(Parameters values) {
        Shape shape = copy();
        shape.parameters = values;
        return shape;
    }

    @Override
    public String toString() {
        return kind + " on rank " + rank + " of " + size + (remoteSize > 0 ? " + " + remoteSize : "") + ", root " + root
                + ", blocks of " + sent + " B in and " + received + " B out" + (inPlace() ? ", in place" : "")
                + ", unit " + unit + (primitive == null ? "" : " of " + primitive)
                + (commutative ? "" : ", not commutative") + ", " + options;
    }

    /** Whether the schedule first saves the buffer at the start of scratch, which then serves as the input. */
    boolean stagesInput() {
        return inPlace && (kind == Kind.ALLTOALL || kind == Kind.ALLTOALLV || kind == Kind.ALLTOALLW);
    }

    /** Whether the start of scratch serves as the output, which the schedule finally copies to the buffer. */
    boolean stagesOutput() {
        return inPlace && (kind == Kind.REDUCE_SCATTER || kind == Kind.REDUCE_SCATTER_BLOCK);
    }

    static void requireAtLeast(long least, long value, String what) {
        if (value < least) {
            throw new IllegalArgumentException("The " + what + " must be at least " + least + ", not " + value + ".");
        }
    }

    private int peers() {
        return remoteSize > 0 ? remoteSize : size;
    }

    private Region blocks(Buffer buffer, BlockSizes sizes, int count, int from, int to) {
        Objects.checkFromToIndex(from, to, count);
        if (count == 1) {
            return new Region(buffer, from * sizes.bytes(rank), (to - from) * sizes.bytes(rank));
        }
        return new Region(buffer, sizes.offset(from), sizes.offset(to) - sizes.offset(from));
    }

    private Region ownBlock(BlockSizes sizes, int from, int to) {
        Objects.checkFromToIndex(from, to, 1);
        return blocks(Buffer.OUTPUT, sizes, size, rank + from, rank + to);
    }

    private Shape copy() {
        Shape shape = new Shape(kind, size, sent, received);
        shape.rank = rank;
        shape.root = root;
        shape.remoteSize = remoteSize;
        shape.topology = topology;
        shape.inPlace = inPlace;
        shape.unit = unit;
        shape.commutative = commutative;
        shape.primitive = primitive;
        shape.options = options;
        shape.parameters = parameters;
        return shape;
    }
}
