package dev.tutti.testkit.check;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.Grid;
import dev.tutti.Topology;
import dev.tutti.coll.Region;
import dev.tutti.coll.Shape;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What MPI says that each rank holds after a collective, compared with what a symbolic run left. */
final class ExpectedResult {
    private final List<SymbolicRank> ranks;

    ExpectedResult(List<SymbolicRank> ranks) {
        this.ranks = ranks;
    }

    void check(SymbolicRank rank) {
        if (rank.shape.kind() == Kind.BARRIER && rank.knownArrivals.cardinality() < ranks.size()) {
            throw new WrongScheduleException(
                    "it can leave before rank " + rank.knownArrivals.nextClearBit(0) + " has come");
        }
        for (int block = 0; block < rank.shape.outputBlocks(); block++) {
            checkBlock(rank, block);
        }
        checkRestOfInput(rank);
        if (rank.shape.kind() == Kind.ALLREDUCE) {
            SymbolicRank first = ranks.get(rank.numberOf(0));
            if (!SymbolicBytes.joined(rank.memory.read(rank.output(0)))
                    .equals(SymbolicBytes.joined(first.memory.read(first.output(0))))) {
                throw new WrongScheduleException(
                        "it combines in another order than rank " + first.number + ", so their bits may differ");
            }
        }
    }

    private void checkBlock(SymbolicRank rank, int block) {
        Shape shape = rank.shape;
        Region output = rank.output(block);
        int first = rank.firstSource();
        int sources = shape.remoteSize() > 0 ? shape.remoteSize() : shape.size();
        switch (shape.kind()) {
            case BARRIER -> throw new IllegalStateException("a barrier has no output");
            case BCAST -> {
                if (shape.root() == NULL_RANK) {
                    expectUntouched(rank, output);
                } else {
                    expect(rank, output, Term.of(shape.isRoot() ? rank.number : first + shape.root()), 0);
                }
            }
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> expect(rank, output, Term.of(first + block), 0);
            case SCATTER, SCATTERV -> expectBlock(rank, output, first + shape.root(), shape.rank());
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> expectBlock(rank, output, first + block, shape.rank());
            case REDUCE, ALLREDUCE -> expect(rank, output, Term.of(first, sources), 0);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                expect(
                        rank,
                        output,
                        Term.of(first, sources),
                        shape.input(0, shape.rank()).length());
            case SCAN -> expect(rank, output, Term.of(0, shape.rank() + 1), 0);
            case EXSCAN -> {
                if (shape.rank() == 0) {
                    expectUntouched(rank, output);
                } else {
                    expect(rank, output, Term.of(0, shape.rank()), 0);
                }
            }
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                checkNeighbor(rank, block);
        }
    }

    private void checkNeighbor(SymbolicRank rank, int block) {
        int source = rank.shape.topology().sources().get(block);
        if (source == NULL_RANK) {
            expectUntouched(rank, rank.output(block));
        } else {
            Shape sender = ranks.get(source).shape;
            expectBlock(
                    rank,
                    rank.output(block),
                    source,
                    sender.inputBlocks() == 1 ? 0 : edgeAt(sender.topology(), rank, block));
        }
    }

    /** Returns the sender's number for the edge along which a rank gets a block. */
    private static int edgeAt(Topology sender, SymbolicRank rank, int block) {
        if (sender instanceof Grid) {
            return block ^ 1;
        }
        List<Integer> sources = rank.shape.topology().sources();
        return IntStream.range(0, sender.destinations().size())
                .filter(edge -> sender.destinations().get(edge) == rank.number)
                .skip(Collections.frequency(sources.subList(0, block), sources.get(block)))
                .findFirst()
                .orElseThrow();
    }

    /** In place, what is input and not output must stay as it was. */
    private static void checkRestOfInput(SymbolicRank rank) {
        Region input = rank.input();
        if (rank.shape.inPlace()
                && rank.shape.outputBlocks() == 1
                && input.length() > rank.output(0).length()) {
            Region output = rank.output(0);
            expectUntouched(rank, input.slice(0, output.offset()));
            expectUntouched(rank, input.slice(output.end(), input.length() - output.end()));
        }
    }

    private static void expectUntouched(SymbolicRank rank, Region region) {
        if (rank.shape.inPlace() && rank.shape.kind() != Kind.BCAST) {
            expect(rank, region, Term.of(rank.number), region.offset());
        } else if (!rank.memory.isUnwritten(region)) {
            throw new WrongScheduleException(region + " is written, but must stay as it was");
        }
    }

    private void expectBlock(SymbolicRank rank, Region region, int source, int block) {
        expect(
                rank,
                region,
                Term.of(source),
                ranks.get(source).shape.input(0, block).length());
    }

    private static void expect(SymbolicRank rank, Region region, Term term, long position) {
        long at = position;
        for (SymbolicBytes run : rank.memory.read(region)) {
            if (!run.term().hasOperandsOf(term) || run.position() != at) {
                throw new WrongScheduleException(region + " ends with " + run.term() + " from byte " + run.position()
                        + ", not " + term + " from byte " + at);
            }
            if (!run.term().inOrder() && !rank.shape.commutative()) {
                throw new WrongScheduleException(
                        region + " is not combined in rank order, and the op does not commute");
            }
            at += run.length();
        }
    }
}
