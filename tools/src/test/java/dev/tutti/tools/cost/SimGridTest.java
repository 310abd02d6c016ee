package dev.tutti.tools.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Compares our times with those of SimGrid's own algorithms under smpirun. With {@code -Dsimgrid.all} it also runs the
 * other groups of docs/simulation.md, and prints that page's table.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Needs({Tool.GCC, Tool.SIMGRID})
class SimGridTest {
    private static final boolean ALL = Boolean.getBoolean("simgrid.all");
    private static final List<Long> SIZES = ALL ? List.of(1536L, 24_576L, 393_216L) : List.of(1536L, 24_576L);

    /** SimGrid adds 16 bytes to each message, which shows where a rank sends many short ones at once. */
    private static final double MOST_PERCENT = 5;

    private record Group(int ranks, int ranksPerHost, List<Difference> errors) {}

    private record Difference(double percent, String where) {}

    private final List<Group> groups = List.of(
            new Group(16, 1, new ArrayList<>()),
            new Group(64, 1, new ArrayList<>()),
            new Group(24, 1, new ArrayList<>()),
            new Group(32, 4, new ArrayList<>()));

    private SimGrid simGrid;

    @BeforeAll
    void compile(@TempDir Path folder) throws IOException, InterruptedException {
        simGrid = new SimGrid(folder);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ALLGATHER,      recursive_doubling,     rdb
            ALLGATHER,      bruck,                  bruck
            ALLGATHER,      ring,                   NTSLR
            ALLGATHER,      neighbor,               ompi_neighborexchange
            ALLGATHER,      direct-messaging,       spreading_simple
            ALLREDUCE,      recursive_doubling,     rdb
            ALLREDUCE,      ring,                   lr
            ALLREDUCE,      rabenseifner,           rab_rdb
            ALLTOALL,       linear,                 basic_linear
            ALLTOALL,       modified_bruck,         bruck
            ALLTOALL,       pairwise,               ring
            ALLTOALL,       pair,                   pair
            BARRIER,        linear,                 ompi_basic_linear
            BARRIER,        double_ring,            ompi_doublering
            BARRIER,        recursive_doubling,     ompi_recursivedoubling
            BARRIER,        bruck,                  ompi_bruck
            BARRIER,        tree,                   ompi_tree
            BCAST,          basic_linear,           flattree
            BCAST,          binomial,               binomial_tree
            BCAST,          scatter_allgather,      scatter_rdb_allgather
            BCAST,          scatter_allgather_ring, scatter_LR_allgather
            GATHER,         binomial,               ompi_binomial
            REDUCE,         linear,                 ompi_basic_linear
            REDUCE,         binomial,               binomial
            REDUCE,         rabenseifner,           scatter_gather
            REDUCE_SCATTER, recursive_halving,      ompi_basic_recursivehalving
            REDUCE_SCATTER, ring,                   ompi_ring
            REDUCE_SCATTER, pairwise,               mpich_pair
            REDUCE_SCATTER, butterfly,              ompi_butterfly
            """)
    void anAlgorithmThatBothHaveTakesTheSameTime(Kind kind, String ours, String theirs)
            throws IOException, InterruptedException {
        Algorithm algorithm = Costs.algorithm(kind, ours);
        for (Group group : ALL ? groups : groups.subList(0, 1)) {
            if (algorithm
                    .obstacle(Costs.call(kind, group.ranks, SIZES.getFirst()).shape())
                    .isEmpty()) {
                group.errors.addAll(compare(kind, ours, theirs, group.ranks, group.ranksPerHost));
            }
        }
        assertThat(groups.getFirst().errors)
                .filteredOn(error -> error.where.startsWith(kind + " " + ours + " "))
                .isNotEmpty()
                .allMatch(error -> Math.abs(error.percent) < MOST_PERCENT);
    }

    @ParameterizedTest
    @CsvSource({"ALLTOALL, linear, basic_linear", "ALLREDUCE, ring, lr", "ALLGATHER, neighbor, ompi_neighborexchange"})
    void ranksOfOneHostShareItsLinkAsInSimGrid(Kind kind, String ours, String theirs)
            throws IOException, InterruptedException {
        assertThat(compare(kind, ours, theirs, 12, 4)).allMatch(error -> Math.abs(error.percent) < MOST_PERCENT);
    }

    @AfterAll
    void printTable() {
        for (Group group : ALL ? groups : List.<Group>of()) {
            List<Difference> sorted = group.errors.stream()
                    .sorted(Comparator.comparingDouble(error -> Math.abs(error.percent)))
                    .toList();
            System.out.printf(
                    Locale.ROOT,
                    "| %d, %d | %d | %.2f%% | %.1f%% | %+.1f%%, %s |%n",
                    group.ranks,
                    group.ranksPerHost,
                    sorted.size(),
                    Math.abs(sorted.get(sorted.size() / 2).percent),
                    Math.abs(sorted.get(sorted.size() * 9 / 10).percent),
                    sorted.getLast().percent,
                    sorted.getLast().where);
        }
    }

    private List<Difference> compare(Kind kind, String ours, String theirs, int ranks, int ranksPerHost)
            throws IOException, InterruptedException {
        Map<Long, Double> peer =
                simGrid.nanos(kind, theirs, ranks, ranksPerHost, kind == Kind.BARRIER ? List.of(0L) : SIZES);
        List<Difference> errors = new ArrayList<>();
        peer.forEach((bytes, nanos) -> {
            double own = Costs.nanos(kind, ours, ranks, bytes, SimGrid.network(ranksPerHost));
            errors.add(new Difference(100 * (own / nanos - 1), kind + " " + ours + " of " + bytes + " B"));
        });
        return errors;
    }
}
