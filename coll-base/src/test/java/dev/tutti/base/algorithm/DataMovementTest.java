package dev.tutti.base.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** That each algorithm costs what its name promises; the symbolic checker shows only that it is right. */
class DataMovementTest {
    private static List<Step.Round> rounds(String name, Shape shape) {
        Algorithm algorithm = AlgorithmCatalogue.of(shape.kind()).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
        List<Step.Round> rounds = new ArrayList<>();
        for (Step step : Schedule.of(algorithm, shape).unrolled()) {
            if (step instanceof Step.Round round) {
                rounds.add(round);
            }
        }
        return rounds;
    }

    private static List<Step.Send> sends(String name, Shape shape) {
        return rounds(name, shape).stream()
                .flatMap(round -> round.sends().stream())
                .toList();
    }

    @Test
    void aBinomialGathersInnerRankForwardsMoreThanAnIntCanCount() {
        Shape shape = Shape.of(Kind.GATHER, 2048, 2L << 20);
        assertThat(sends("binomial", shape.withRank(1024)))
                .containsExactly(new Step.Send(new Region(Region.Buffer.SCRATCH, 0, 2_147_483_648L), 0));
        assertThat(rounds("binomial", shape).getFirst().receives())
                .contains(new Step.Receive.Plain(new Region(Region.Buffer.OUTPUT, 1L << 31, 1L << 31), 1024));
    }

    /** The figures are rank 0's, from the papers' formulas, for blocks of 1,200 bytes. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            BARRIER,   bruck,                  12, 4,  4,  0
            BARRIER,   recursive_doubling,     16, 4,  4,  0
            BARRIER,   double_ring,            12, 2,  2,  0
            BCAST,     binomial,               16, 1,  4,  4800
            BCAST,     knomial,                16, 1,  6,  7200
            BCAST,     binary_tree,            16, 1,  2,  2400
            BCAST,     split_binary_tree,      15, 1,  2,  1200
            BCAST,     chain,                  16, 1,  4,  4800
            BCAST,     pipeline,               16, 1,  1,  1200
            BCAST,     scatter_allgather,      16, 5,  8,  2250
            BCAST,     scatter_allgather_ring, 12, 12, 15, 2200
            SCATTER,   binomial,               16, 1,  4,  18000
            GATHER,    linear_sync,            12, 11, 11, 0
            ALLGATHER, bruck,                  12, 4,  4,  13200
            ALLGATHER, bruck-k-fanout,         16, 2,  6,  18000
            ALLGATHER, recursive_doubling,     16, 4,  4,  18000
            ALLGATHER, ring,                   12, 11, 11, 13200
            ALLGATHER, neighbor,               12, 6,  6,  13200
            ALLGATHER, sparbit,                12, 4,  11, 13200
            ALLGATHER, direct-messaging,       12, 1,  11, 13200
            ALLTOALL,  modified_bruck,         16, 4,  4,  38400
            ALLTOALL,  pairwise,               12, 11, 11, 13200
            ALLTOALL,  pair,                   16, 15, 15, 18000
            """)
    void roundsMessagesAndBytesAreThoseOfThePaper(
            Kind kind, String name, int ranks, int rounds, int messages, long bytes) {
        Shape shape = Shape.of(kind, ranks, 1200);
        assertThat(rounds(name, shape)).hasSize(rounds);
        assertThat(sends(name, shape)).hasSize(messages);
        assertThat(sends(name, shape).stream()
                        .mapToLong(send -> send.source().length())
                        .sum())
                .isEqualTo(bytes);
    }

    @Test
    void aThrottledScatterKeepsToItsLimit() {
        Shape shape = Shape.of(Kind.SCATTER, 9, 8).withOptions(Options.DEFAULT.withMaxRequests(3));
        assertThat(rounds("linear_nb", shape))
                .extracting(round -> round.sends().size())
                .containsExactly(3, 3, 2);
    }

    @Test
    void noBcastWritesToTheRootsBuffer() {
        for (Algorithm algorithm : AlgorithmCatalogue.of(Kind.BCAST)) {
            for (int ranks = 2; ranks <= 17; ranks++) {
                assertThat(rounds(
                                algorithm.name(),
                                Shape.of(Kind.BCAST, ranks, 100).withRoot(1).withRank(1)))
                        .allMatch(round -> round.receives().isEmpty());
            }
        }
    }
}
