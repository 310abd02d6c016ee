package dev.tutti.testkit.model;

import static dev.tutti.PointToPoint.NULL_RANK;
import static java.lang.Double.longBitsToDouble;

import dev.tutti.Collective.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The sequential meaning of a case: each rank's blocks, and what they hold before and after. Lengths count values. */
public final class Model {
    /** Bounds how far two orders of a sum or product differ; a complex product rounds the most. */
    private static final int ULPS_PER_RANK = 3;

    private final Case test;
    private final CommunicatorKind communicator;
    private final int ranks;
    private final PredefinedType type;
    private final double tolerance;

    /**
     * @param tolerance the relative error that a floating-point result may have, beyond that of rounding
     */
    public Model(Case test, double tolerance) {
        this.test = test;
        this.tolerance = tolerance;
        type = test.arithmetic().type();
        communicator = test.communicator();
        ranks = test.ranks();
    }

    /** Returns the lengths of the blocks that a rank sends. */
    public int[] sendLengths(int rank) {
        int blocks = switch (test.kind()) {
            case BARRIER -> 0;
            case BCAST -> rank == test.root() ? 1 : 0;
            case SCATTER, SCATTERV -> rank == test.root() ? peers(rank).size() : 0;
            case GATHER, GATHERV, REDUCE -> hasRootAsPeer(rank) ? 1 : 0;
            case ALLGATHER, ALLGATHERV, ALLREDUCE, SCAN, EXSCAN, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV -> 1;
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                communicator.group(ranks, rank).size();
            case ALLTOALL, ALLTOALLV, ALLTOALLW, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                communicator.destinations(ranks, rank).size();
        };
        return IntStream.range(0, blocks).map(block -> sendLength(rank, block)).toArray();
    }

    /** Returns the lengths of the blocks that a rank receives. */
    public int[] receiveLengths(int rank) {
        int blocks = switch (test.kind()) {
            case BARRIER -> 0;
            case BCAST -> rank != test.root() && hasRootAsPeer(rank) ? 1 : 0;
            case SCATTER, SCATTERV -> hasRootAsPeer(rank) ? 1 : 0;
            case GATHER, GATHERV -> rank == test.root() ? peers(rank).size() : 0;
            case REDUCE -> rank == test.root() ? 1 : 0;
            case ALLREDUCE, SCAN, EXSCAN, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> 1;
            default -> peers(rank).size();
        };
        return IntStream.range(0, blocks)
                .map(block -> origin(rank, block)
                        .map(from -> sendLength(from.rank, from.block))
                        .orElse(fullLength()))
                .toArray();
    }

    /** Returns all that a rank sends in one run of the call, block after block. */
    public long[] sent(int rank, int run) {
        return IntStream.range(0, sendLengths(rank).length)
                .mapToObj(block -> sent(rank, block, run))
                .flatMapToLong(Arrays::stream)
                .toArray();
    }

    public long[] sent(int rank, int block, int run) {
        return new Operands(test.arithmetic(), tolerance > 0)
                .draw(sendLength(rank, block), SeededRandom.at(test.seed(), run, rank, block));
    }

    /** Returns what a receive block must hold after a run; empty if it must stay as it was. */
    public Optional<long[]> expected(int rank, int block, int run) {
        if (!Case.reduces(test.kind())) {
            return origin(rank, block).map(from -> sent(from.rank, from.block, run));
        }
        List<Integer> contributors = switch (test.kind()) {
            case SCAN -> peers(rank).subList(0, rank + 1);
            case EXSCAN -> peers(rank).subList(0, rank);
            default -> peers(rank);
        };
        int own = scattersResult() ? position(rank) : 0;
        int from =
                IntStream.range(0, own).map(before -> sendLength(rank, before)).sum();
        List<long[]> operands = contributors.stream()
                .map(peer -> communicator == CommunicatorKind.WORLD
                        ? sent(peer, own, run)
                        : Arrays.copyOfRange(
                                sent(peer, run), from * type.parts, (from + sendLength(rank, own)) * type.parts))
                .toList();
        return operands.isEmpty()
                ? Optional.empty()
                : Optional.of(test.arithmetic().op().reduce(type, operands));
    }

    /**
     * Returns the index of the first value that is too far from the expected one, or -1. Integers and a pair's index
     * must be exact. The error of a complex number's part is relative to the modulus, as a product's parts may cancel.
     */
    public int firstWrongValue(long[] expected, long[] actual) {
        boolean rounds = Case.reduces(test.kind()) && test.arithmetic().rounds();
        double allowed = tolerance + (rounds ? ULPS_PER_RANK * ranks * type.first.ulp() : 0);
        for (int i = 0; i < expected.length; i++) {
            if (expected[i] != actual[i]) {
                boolean exact = allowed == 0 || !type.first.isFloating() || (type.isPair() && i % 2 == 1);
                double value = longBitsToDouble(expected[i]);
                double other = type.isComplex() ? longBitsToDouble(expected[i ^ 1]) : 0;
                double error = longBitsToDouble(actual[i]) - value;
                if (exact
                        || Double.isNaN(error)
                        || error * error > allowed * allowed * (value * value + other * other)) {
                    return i / type.parts;
                }
            }
        }
        return -1;
    }

    /** Returns a rank's number within its group. */
    public int position(int rank) {
        return rank - communicator.group(ranks, rank).getFirst();
    }

    /** Returns the ranks whose data reaches a rank. */
    public List<Integer> peers(int rank) {
        return communicator.sources(ranks, rank);
    }

    /** Returns whether the root is among a rank's peers; in an intercommunicator, the root's own group is not. */
    public boolean hasRootAsPeer(int rank) {
        return peers(rank).contains(test.root());
    }

    public boolean scattersResult() {
        return test.kind() == Kind.REDUCE_SCATTER || test.kind() == Kind.REDUCE_SCATTER_BLOCK;
    }

    private record Block(int rank, int block) {}

    /** Returns the send block that a receive block is a copy of or, in a reduction, as long as. */
    private Optional<Block> origin(int rank, int block) {
        Block origin = switch (test.kind()) {
            case BARRIER, BCAST -> new Block(test.root(), 0);
            case SCATTER, SCATTERV -> new Block(test.root(), position(rank));
            case REDUCE, ALLREDUCE, SCAN, EXSCAN -> new Block(rank, 0);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> new Block(rank, position(rank));
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV, NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV ->
                new Block(peers(rank).get(block), 0);
            case ALLTOALL, ALLTOALLV, ALLTOALLW, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                new Block(peers(rank).get(block), communicator.sendBlock(ranks, rank, block));
        };
        return origin.rank == NULL_RANK ? Optional.empty() : Optional.of(origin);
    }

    private int sendLength(int rank, int block) {
        if (scattersResult()) {
            return cut(rank, block + 1) - cut(rank, block);
        }
        if (!test.varies()) {
            return fullLength();
        }
        // An exchange in place needs the same length in both directions.
        boolean symmetric = test.inPlace() && (test.kind() == Kind.ALLTOALLV || test.isTyped());
        return symmetric ? someLength(Math.min(rank, block), Math.max(rank, block)) : someLength(rank, block);
    }

    /** Returns where a block of a result starts. The two groups of an intercommunicator cut the same total. */
    private int cut(int rank, int block) {
        int blocks = communicator.group(ranks, rank).size();
        int even = fullLength()
                * (communicator == CommunicatorKind.INTER ? peers(rank).size() : 1);
        boolean shifts = test.varies() && block > 0 && block < blocks;
        return block * even - (shifts ? someLength(blocks, block) : 0);
    }

    /** Returns 0, the full length, or one between. */
    private int someLength(int first, int second) {
        int grains = fullLength() / test.grain();
        int drawn = SeededRandom.at(test.seed(), first, second).nextInt(-grains / 2, 2 * grains + 1);
        return Math.clamp(drawn, 0, grains) * test.grain();
    }

    private int fullLength() {
        return test.count() * test.arithmetic().width();
    }
}
