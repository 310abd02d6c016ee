package dev.tutti.coll.tuned.catalogue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.RulesFile;
import dev.tutti.mca.Choice;
import dev.tutti.mca.McaException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgorithmTablesTest {
    private static final AlgorithmTables TABLES = new AlgorithmTables(List.of());

    private record Plugin(String name, Kind kind, String algorithm) implements AlgorithmComponent {
        @Override
        public String description() {
            return "A plugin.";
        }

        @Override
        public List<Algorithm> algorithms() {
            return List.of(new NamedAlgorithm(kind, algorithm, "Never planned.") {
                @Override
                public void plan(Shape shape, Schedule.Builder schedule) {}
            });
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ALLGATHER, linear bruck recursive_doubling ring neighbor two_proc sparbit direct-messaging
            ALLGATHERV, default bruck ring neighbor two_proc sparbit
            ALLREDUCE, basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner allgather_reduce
            ALLTOALL, linear pairwise modified_bruck linear_sync two_proc
            ALLTOALLV, basic_linear pairwise
            BARRIER, linear double_ring recursive_doubling bruck two_proc tree
            BCAST, basic_linear chain pipeline split_binary_tree binary_tree binomial knomial scatter_allgather \
            scatter_allgather_ring
            EXSCAN, linear recursive_doubling
            GATHER, basic_linear binomial linear_sync
            REDUCE, linear chain pipeline binary binomial in-order_binary rabenseifner knomial
            REDUCE_SCATTER, non-overlapping recursive_halving ring butterfly
            REDUCE_SCATTER_BLOCK, basic_linear recursive_doubling recursive_halving butterfly
            SCAN, linear recursive_doubling
            SCATTER, basic_linear binomial linear_nb
            """)
    void everyAlgorithmOfOpenMpiHasItsNameAndNumber(Kind kind, String names) {
        int number = 1;
        for (String name : names.split(" ", -1)) {
            assertThat(TABLES.resolve(kind, Integer.toString(number++))).isEqualTo(name);
            assertThat(TABLES.resolve(kind, name.toUpperCase(Locale.ROOT))).isEqualTo(name);
        }
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            ALLGATHER, rdb=recursive_doubling ompi_neighborexchange=neighbor ompi_bruck=bruck mpich_ring=ring
            ALLGATHERV, rdb=recursive_doubling ompi_neighborexchange=neighbor ompi_bruck=bruck mpich_ring=ring
            ALLREDUCE, rdb=recursive_doubling lr=ring ompi_ring_segmented=segmented_ring rab=rabenseifner
            ALLREDUCE, rab_rdb=rabenseifner
            ALLTOALL, basic_linear=linear ompi_basic_linear=linear bruck=modified_bruck ring=pairwise pair=pair
            ALLTOALLV, ompi_basic_linear=basic_linear ring=pairwise pair=pair
            BARRIER, ompi_basic_linear=linear ompi_doublering=double_ring ompi_recursivedoubling=recursive_doubling
            BARRIER, ompi_bruck=bruck ompi_two_procs=two_proc ompi_tree=tree
            BCAST, flattree=basic_linear binomial_tree=binomial ompi_pipeline=pipeline
            BCAST, ompi_split_bintree=split_binary_tree scatter_rdb_allgather=scatter_allgather
            BCAST, scatter_LR_allgather=scatter_allgather_ring
            GATHER, ompi_basic_linear=basic_linear ompi_binomial=binomial ompi_linear_sync=linear_sync
            SCATTER, ompi_basic_linear=basic_linear ompi_binomial=binomial ompi_linear_nb=linear_nb
            REDUCE, ompi_basic_linear=linear ompi_in_order_binary=in-order_binary ompi_chain=chain flat_tree=linear
            REDUCE, rab=rabenseifner scatter_gather=rabenseifner
            REDUCE_SCATTER, ompi_basic_recursivehalving=recursive_halving ompi_ring=ring ompi_butterfly=butterfly
            """)
    void simGridsNamesAreAliases(Kind kind, String pairs) {
        for (String pair : pairs.split(" ", -1)) {
            String[] names = pair.split("=", 2);
            assertThat(TABLES.resolve(kind, names[0])).isEqualTo(names[1]);
        }
    }

    @Test
    void theManualListsEveryAlgorithmAndItsSampleFilesLoad() throws IOException {
        String manual = Files.readString(Path.of("../docs/tuning.md"));
        for (Kind kind : AlgorithmTables.KINDS) {
            StringJoiner row = new StringJoiner(", ", " | ", " | ");
            int number = 1;
            for (Algorithm algorithm : TABLES.of(kind).algorithms()) {
                row.add(number++ + " `" + algorithm.name() + "`");
            }
            assertThat(manual.replace("†", "").lines().filter(line -> line.startsWith("| " + kind + " |")))
                    .singleElement()
                    .asString()
                    .contains(row.toString());
        }
        assertThat(Pattern.compile("(?s)```(?:text|json)\n(.*?)```")
                        .matcher(manual)
                        .results())
                .extracting(block -> RulesFile.parse("the manual", block.group(1), TABLES)
                        .list()
                        .size())
                .containsExactly(2, 2);
    }

    @Test
    void aPluginsAlgorithmJoinsItsTableWithoutANumber() {
        AlgorithmTable table = new AlgorithmTables(List.of(new Plugin("mine", Kind.BCAST, "star"))).of(Kind.BCAST);
        assertThat(table.find("STAR")).extracting(Algorithm::name).isEqualTo("star");
        assertThat(table.find("10")).isNull();
        assertThat(table.choices()).contains(new Choice("star", "Never planned. (from the plugin \"mine\")"));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            BCAST,   Binomial, from tuned itself
            BCAST,   flattree, from tuned itself
            BCAST,   star,     from the plugin "first"
            BCAST,   ompi,     cannot name
            BCAST,   ignore,   cannot name
            BCAST,   12,       cannot name
            GATHERV, star,     tuned provides only
            """)
    void aPluginsAlgorithmThatCouldNotBeChosenIsRefused(Kind kind, String name, String cause) {
        List<AlgorithmComponent> plugins =
                List.of(new Plugin("first", Kind.BCAST, "star"), new Plugin("second", kind, name));
        assertThatThrownBy(() -> new AlgorithmTables(plugins))
                .isInstanceOf(McaException.class)
                .hasMessageContainingAll("\"second\"", cause);
    }
}
