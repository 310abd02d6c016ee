package dev.tutti.coll.tuned.selector;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.RulesFile;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
    private static final AlgorithmTables TABLES = new AlgorithmTables(List.of());

    /** Makes a call whose block, or for reduce_scatter whose whole buffer, has so many bytes. */
    private static Shape shape(Kind kind, int ranks, long bytes) {
        if (kind != Kind.REDUCE_SCATTER) {
            return Shape.of(kind, ranks, bytes);
        }
        long[] blocks = new long[ranks];
        blocks[0] = bytes;
        return Shape.of(kind, ranks, 0).withBlocks(blocks);
    }

    private static String choice(Selector selector, Shape shape) {
        return requireNonNull(selector.propose(shape, RankDistribution.ANY)).algorithm();
    }

    @Test
    void ompiFollowsEachThresholdToAllFourCornersOfItsCell() {
        List<String[]> rows = Resources.text("ompi.csv")
                .lines()
                .map(line -> line.split(",", -1))
                .filter(cells -> cells.length == 5 && cells[2].matches("\\d+"))
                .toList();
        assertThat(rows).hasSizeGreaterThan(400);
        for (String[] row : rows) {
            int ranks = Integer.parseInt(row[2]);
            long bytes = Long.parseLong(row[3]);
            int lastRanks = 10_000;
            long lastBytes = 1L << 33;
            for (String[] other : rows) {
                int otherRanks = Integer.parseInt(other[2]);
                long otherBytes = Long.parseLong(other[3]);
                if (other[0].equals(row[0]) && other[1].equals(row[1])) {
                    lastRanks = otherRanks > ranks ? Math.min(lastRanks, otherRanks - 1) : lastRanks;
                    lastBytes =
                            otherRanks == ranks && otherBytes > bytes ? Math.min(lastBytes, otherBytes - 1) : lastBytes;
                }
            }
            Kind kind = Kind.valueOf(row[0].toUpperCase(Locale.ROOT));
            for (int size : List.of(ranks, lastRanks)) {
                for (long length : List.of(bytes, lastBytes)) {
                    Shape shape = shape(kind, size, length).withOp(1, !row[1].equals("non-commutative"));
                    assertThat(choice(Selector.OMPI, shape))
                            .as("%s, %d ranks, %d B", kind, size, length)
                            .isEqualTo(row[4]);
                }
            }
            assertThat(TABLES.resolve(kind, row[4])).isEqualTo(row[4]);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ALLREDUCE,      4,    2048,    true,  recursive_doubling
            ALLREDUCE,      4,    2056,    true,  rabenseifner
            ALLREDUCE,      4,    2056,    false, recursive_doubling
            ALLREDUCE,      600,  4088,    true,  recursive_doubling
            ALLREDUCE,      600,  4096,    true,  rabenseifner
            REDUCE,         4,    2040,    true,  binomial
            REDUCE,         4,    2048,    true,  rabenseifner
            REDUCE,         4,    2048,    false, binomial
            BCAST,          10,   12287,   true,  binomial
            BCAST,          8,    1000000, true,  binomial
            BCAST,          10,   12288,   true,  scatter_allgather
            BCAST,          9,    12288,   true,  scatter_allgather_ring
            BCAST,          10,   524288,  true,  scatter_allgather_ring
            ALLGATHER,      8,    65535,   true,  recursive_doubling
            ALLGATHER,      8,    65536,   true,  ring
            ALLGATHER,      5,    16384,   true,  bruck
            ALLGATHER,      5,    16385,   true,  ring
            ALLGATHERV,     4,    100,     true,  recursive_doubling
            ALLTOALL,       8,    255,     true,  modified_bruck
            ALLTOALL,       7,    255,     true,  linear
            ALLTOALL,       8,    256,     true,  linear
            ALLTOALL,       8,    32768,   true,  pairwise
            REDUCE_SCATTER, 4,    4194304, true,  recursive_doubling
            REDUCE_SCATTER, 4,    4194312, true,  pairwise
            REDUCE_SCATTER, 4,    4194312, false, recursive_doubling
            BARRIER,        4,    0,       true,  bruck
            GATHER,         4,    8,       true,  binomial
            SCATTER,        4,    8,       true,  binomial
            """)
    void mpichChangesAlgorithmExactlyAtItsThresholds(Kind kind, int ranks, long bytes, boolean commutes, String name) {
        assertThat(choice(Selector.MPICH, shape(kind, ranks, bytes).withOp(8, commutes)))
                .isEqualTo(name);
        assertThat(TABLES.resolve(kind, name)).isEqualTo(name);
    }

    @Test
    void theDefaultRulesAreAFileThatAUserCouldLoad() {
        Rules rules = RulesFile.parse("default.rules", Resources.text("default.rules"), TABLES);
        assertThat(rules.list()).noneMatch(Rule::ignores);
        assertThat(rules.list().stream().map(Rule::kind).distinct())
                .containsExactlyInAnyOrderElementsOf(AlgorithmTables.KINDS);
        assertThat(RulesFile.parse("one-per-host.rules", Resources.text("one-per-host.rules"), TABLES)
                        .list())
                .anyMatch(rule -> rule.algorithm().equals("circulant"));
    }
}
