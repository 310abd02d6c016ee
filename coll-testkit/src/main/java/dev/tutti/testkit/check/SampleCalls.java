package dev.tutti.testkit.check;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.Datatype;
import dev.tutti.Graph;
import dev.tutti.Grid;
import dev.tutti.Intercommunicator;
import dev.tutti.Topology;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * A fixed series of calls, each as all ranks' shapes. Every 20 in a row pair each count (not divisible, 0, 1, fewer
 * than the ranks, divisible) with being in place or not and an op that commutes or not. Roots, options, uneven blocks
 * and topologies are drawn from a seed, and primitives take turns. The first is the one that the most algorithms can run.
 */
public final class SampleCalls {
    /** The number of trials in which each combination comes once. */
    public static final int CYCLE = 20;

    private static final List<Datatype> PRIMITIVES = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.FLOAT,
            Datatype.LONG,
            Datatype.DOUBLE);

    private final Kind kind;
    private final int size;
    private final int trial;
    private final SplittableRandom random;
    private final long unit;
    private final long count;
    private final long salt;

    private SampleCalls(Kind kind, int size, int trial) {
        this.kind = kind;
        this.size = size;
        this.trial = trial;
        random = new SplittableRandom(trial * 1_000_003L + size);
        unit = reduces() ? 4L * (1 + random.nextInt(3)) : 1;
        count = new long[] {3L * size + 1 + size / 2, 0, 1, size - 1L, 2L * size}[trial % 5];
        salt = random.nextInt(1000);
    }

    /** Returns a call on an intracommunicator. */
    public static List<Shape> intracommunicator(Kind kind, int size, int trial) {
        return new SampleCalls(kind, size, trial).intracommunicator();
    }

    /** Returns a call on an intercommunicator, whose root is in the first group. */
    public static List<Shape> intercommunicator(Kind kind, int size, int remoteSize, int trial) {
        return new SampleCalls(kind, size, trial).intercommunicator(remoteSize);
    }

    private List<Shape> intracommunicator() {
        int root =
                rooted() ? new int[] {0, size - 1, random.nextInt(size), random.nextInt(size)}[random.nextInt(4)] : 0;
        boolean inPlace = trial % 4 >= 2;
        Shape common = common(size, count).withRoot(root).withOptions(options());
        if (reduces() && count > 0) {
            List<Datatype> fitting =
                    PRIMITIVES.stream().filter(type -> unit % type.size() == 0).toList();
            common = common.withPrimitive(fitting.get((size + trial) % fitting.size()));
        }
        if (kind.compareTo(Kind.NEIGHBOR_ALLGATHER) >= 0) {
            return amongNeighbors(common);
        }
        Shape call = (hasUnevenBlocks() ? common.withBlocks(sizes(size, rank -> uneven(rank, 0))) : common)
                .withInPlace(inPlace);
        List<Shape> shapes = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            shapes.add(pairwise(call.withRank(rank), rank, 0, size));
        }
        return shapes;
    }

    private List<Shape> intercommunicator(int remoteSize) {
        int root = random.nextInt(size);
        List<Shape> shapes = new ArrayList<>();
        for (int number = 0; number < size + remoteSize; number++) {
            boolean first = number < size;
            int own = first ? size : remoteSize;
            int other = first ? remoteSize : size;
            int firstOther = first ? size : 0;
            Shape shape =
                    common(own, count).withRank(first ? number : number - size).withRemoteSize(other);
            if (rooted()) {
                shape = shape.withRoot(!first ? root : number == root ? Intercommunicator.ROOT : NULL_RANK);
            }
            if (kind == Kind.REDUCE_SCATTER || kind == Kind.REDUCE_SCATTER_BLOCK) {
                shape = shape.withBlocks(new long[] {count * unit * other});
            } else if (hasUnevenBlocks()) {
                long[] mine = {uneven(number, 0)};
                long[] theirs = sizes(other, rank -> uneven(firstOther + rank, 0));
                shape = kind == Kind.SCATTERV ? shape.withBlocks(theirs, mine) : shape.withBlocks(mine, theirs);
            }
            shapes.add(pairwise(shape, number, firstOther, other));
        }
        return shapes;
    }

    private Shape pairwise(Shape shape, int me, int firstPeer, int peers) {
        if (kind != Kind.ALLTOALLV && kind != Kind.ALLTOALLW) {
            return shape;
        }
        long[] sent =
                sizes(peers, peer -> shape.inPlace() ? uneven(me + peer, me * peer) : uneven(me, firstPeer + peer));
        return shape.withBlocks(sent, shape.inPlace() ? sent : sizes(peers, peer -> uneven(firstPeer + peer, me)));
    }

    private List<Shape> amongNeighbors(Shape common) {
        List<Topology> topologies = random.nextBoolean() ? grid() : graph();
        List<Shape> shapes = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            int me = rank;
            Topology topology = topologies.get(rank);
            Shape shape = common.withRank(rank).withTopology(topology);
            List<Integer> sources = topology.sources();
            List<Integer> destinations = topology.destinations();
            if (kind == Kind.NEIGHBOR_ALLGATHERV) {
                shape = shape.withBlocks(
                        new long[] {uneven(me, 0)}, sizes(sources.size(), edge -> uneven(sources.get(edge), 0)));
            } else if (kind == Kind.NEIGHBOR_ALLTOALLV || kind == Kind.NEIGHBOR_ALLTOALLW) {
                shape = shape.withBlocks(
                        sizes(destinations.size(), edge -> uneven(me, destinations.get(edge))),
                        sizes(sources.size(), edge -> uneven(sources.get(edge), me)));
            }
            shapes.add(shape);
        }
        return shapes;
    }

    private List<Topology> grid() {
        int[] dimensions = Grid.balance(size, 0, 0);
        boolean[] periodic = {random.nextBoolean(), random.nextBoolean()};
        return IntStream.range(0, size)
                .<Topology>mapToObj(rank -> Grid.of(dimensions, periodic, rank))
                .toList();
    }

    /** Returns a graph that may have loops, parallel edges and ranks with no edges. */
    private List<Topology> graph() {
        int[] from = random.ints(2L * size, 0, size).toArray();
        int[] to = random.ints(2L * size, 0, size).toArray();
        return IntStream.range(0, size)
                .<Topology>mapToObj(rank -> new Graph(farEnds(to, from, rank), farEnds(from, to, rank)))
                .toList();
    }

    private static List<Integer> farEnds(int[] near, int[] far, int rank) {
        return IntStream.range(0, near.length)
                .filter(edge -> near[edge] == rank)
                .mapToObj(edge -> far[edge])
                .toList();
    }

    private Shape common(int ranks, long elements) {
        return Shape.of(kind, ranks, elements * unit).withOp(unit, !reduces() || trial % 2 == 0);
    }

    private Options options() {
        long bytes = count * unit;
        long[] segmentSizes = {0, bytes / 3 + 1, bytes / 2, bytes + 1, size <= 8 ? 1 : bytes / 5};
        return Options.DEFAULT
                .withSegmentSize(segmentSizes[random.nextInt(segmentSizes.length)])
                .withTreeFanout(1 + random.nextInt(5))
                .withChainFanout(1 + random.nextInt(5))
                .withMaxRequests(random.nextInt(5))
                .withRadix(2 + random.nextInt(5));
    }

    /** Returns a block's size that two ranks can both work out: 0 to 3 times the count. */
    private long uneven(int one, int other) {
        return Math.floorMod((one * 7L + other * 13L + salt) / 3, 4) * count * unit;
    }

    private static long[] sizes(int blocks, IntToLongFunction bytes) {
        return IntStream.range(0, blocks).mapToLong(bytes).toArray();
    }

    private boolean reduces() {
        return EnumSet.range(Kind.REDUCE, Kind.EXSCAN).contains(kind);
    }

    private boolean rooted() {
        return kind == Kind.REDUCE || EnumSet.range(Kind.BCAST, Kind.SCATTERV).contains(kind);
    }

    private boolean hasUnevenBlocks() {
        return EnumSet.of(Kind.GATHERV, Kind.SCATTERV, Kind.ALLGATHERV, Kind.REDUCE_SCATTER)
                .contains(kind);
    }
}
