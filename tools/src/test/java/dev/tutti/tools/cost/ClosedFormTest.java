package dev.tutti.tools.cost;

import static dev.tutti.Collective.Kind.ALLGATHER;
import static dev.tutti.Collective.Kind.ALLREDUCE;
import static dev.tutti.Collective.Kind.ALLTOALL;
import static dev.tutti.Collective.Kind.BCAST;
import static dev.tutti.Collective.Kind.GATHER;
import static dev.tutti.Collective.Kind.REDUCE;
import static dev.tutti.Collective.Kind.REDUCE_SCATTER;
import static dev.tutti.Collective.Kind.SCATTER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tutti.Collective.Kind;
import dev.tutti.tools.cost.Network.Link;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The costs in Thakur, Rabenseifner and Gropp, "Optimization of Collective Communication Operations in MPICH" (2005),
 * as MPICH 4.0.2 states them in src/mpi/coll. The ring allreduce is the sum of its two halves.
 * A message of n bytes takes α + nβ there, and reducing it nγ. Here n is all of the data, and p the number of ranks.
 */
class ClosedFormTest {
    private static final double ALPHA = 5000;
    private static final double BETA = 0.32;
    private static final double GAMMA = 0.125;

    @ParameterizedTest
    @ValueSource(ints = {2, 8, 64})
    void aPowerOfTwoOfRanksCostsWhatThePaperSays(int p) {
        double lg = Integer.numberOfTrailingZeros(p);
        double most = (p - 1.0) / p;
        check(ALLGATHER, "recursive_doubling", p, lg, most, 0);
        check(ALLTOALL, "modified_bruck", p, lg, lg / 2, 0);
        check(ALLTOALL, "pair", p, p - 1, most, 0);
        check(BCAST, "binomial", p, lg, lg, 0);
        check(SCATTER, "binomial", p, lg, most, 0);
        check(GATHER, "binomial", p, lg, most, 0);
        check(REDUCE_SCATTER, "recursive_halving", p, lg, most, most);
        check(REDUCE, "binomial", p, lg, lg, lg);
        check(REDUCE, "rabenseifner", p, 2 * lg, 2 * most, most);
        check(ALLREDUCE, "recursive_doubling", p, lg, lg, lg);
        check(ALLREDUCE, "rabenseifner", p, 2 * lg, 2 * most, most);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 13, 32})
    void ringsAndExchangesCostWhatThePaperSaysOnAnyNumberOfRanks(int p) {
        double most = (p - 1.0) / p;
        check(ALLGATHER, "ring", p, p - 1, most, 0);
        check(ALLGATHER, "bruck", p, Integer.SIZE - Integer.numberOfLeadingZeros(p - 1), most, 0);
        check(ALLTOALL, "pairwise", p, p - 1, most, 0);
        check(REDUCE_SCATTER, "pairwise", p, p - 1, most, most);
        check(ALLREDUCE, "ring", p, 2 * (p - 1), 2 * most, most);
    }

    /** The ranks beyond a power of two hand their data in first, and in an allreduce get the result last. */
    @ParameterizedTest
    @ValueSource(ints = {3, 13, 24, 63})
    void offAPowerOfTwoRabenseifnersReductionsPayForTheRanksThatSitOut(int p) {
        int working = Integer.highestOneBit(p);
        double lg = Integer.numberOfTrailingZeros(working);
        double most = (working - 1.0) / working;
        long n = 65536L * working;
        Map.of(REDUCE, 1, ALLREDUCE, 2).forEach((kind, extra) -> {
            double expected = (2 * lg + extra) * ALPHA + ((2 * most + extra) * BETA + (1 + most) * GAMMA) * (double) n;
            assertThat(Costs.nanos(kind, "rabenseifner", p, n, network(0)))
                    .as("%s", kind)
                    .isCloseTo(expected, withinPercentage(1e-6));
        });
    }

    /** A rank is not sent the parts that it kept from the scatter, so eager ones overlap the two phases. */
    @ParameterizedTest
    @ValueSource(ints = {2, 8, 64})
    void vanDeGeijnsBcastCostsWhatThePaperSaysOrSavesTheScattersLatency(int p) {
        double lg = Integer.numberOfTrailingZeros(p);
        for (long n : new long[] {8L * p, 65536L * p}) {
            double wire = 2 * (p - 1.0) / p * (double) n * BETA;
            Map.of("scatter_allgather", 2 * lg, "scatter_allgather_ring", lg + p - 1)
                    .forEach((name, alphas) -> {
                        double paper = alphas * ALPHA + wire;
                        assertThat(Costs.nanos(BCAST, name, p, n, network(0)))
                                .as(name)
                                .isCloseTo(paper, withinPercentage(1e-6));
                        assertThat(Costs.nanos(BCAST, name, p, n, network(Long.MAX_VALUE)))
                                .as(name)
                                .isBetween(paper - lg * ALPHA - 0.01, paper + 0.01);
                    });
        }
    }

    /** Of the p - d blocks that the paper sends at distance d, the partner does not need d - 1. */
    @ParameterizedTest
    @ValueSource(ints = {2, 8, 64})
    void aDoublingReduceScatterCostsWhatThePaperSaysLessTheBlocksThatItLeavesOut(int p) {
        double lg = Integer.numberOfTrailingZeros(p);
        double paper = lg * ALPHA + (lg - (p - 1.0) / p) * 1024 * p * BETA;
        Network freeOp = new Network(new Link(ALPHA, BETA), new Link(0, 0), rank -> rank, 0, 0, 0, 0);
        assertThat(Costs.nanos(REDUCE_SCATTER, "recursive_doubling", p, 1024, freeOp))
                .isCloseTo(paper - (p - 1 - lg) * 1024 * BETA, withinPercentage(1e-6));
    }

    @Test
    void aBinomialGatherOfMoreThanAnIntCanCountPaysForEveryByte() {
        assertThat(Costs.nanos(GATHER, "binomial", 2048, 2 << 20, network(0)))
                .isCloseTo(11 * ALPHA + 2047 * 2_097_152.0 * BETA, withinPercentage(1e-6));
    }

    /** Checks short and long data, eager or not, against so many α, nβ and nγ. */
    private static void check(Kind kind, String name, int p, double alphas, double betas, double gammas) {
        for (long n : new long[] {8L * p, 65536L * p}) {
            long block = Set.of(BCAST, REDUCE, ALLREDUCE).contains(kind) ? n : n / p;
            double expected = alphas * ALPHA + (betas * BETA + gammas * GAMMA) * (double) n;
            for (long eagerLimit : new long[] {0, Long.MAX_VALUE}) {
                assertThat(Costs.nanos(kind, name, p, block, network(eagerLimit)))
                        .as("%s %s of %d bytes, eager up to %d", kind, name, n, eagerLimit)
                        .isCloseTo(expected, withinPercentage(1e-6));
            }
        }
    }

    private static Network network(long eagerLimit) {
        return new Network(new Link(ALPHA, BETA), new Link(0, 0), rank -> rank, 0, eagerLimit, GAMMA, 0);
    }
}
