package dev.tutti.tools.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the families of docs/algorithms.md current. {@code -Dregenerate} draws the pictures afresh. */
class AlgorithmManualTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            linear,   8, gather,    1KiB,   basic_linear,       0
            tree,     8, bcast,     1KiB,   binomial,           0
            pipeline, 4, bcast,     224KiB, pipeline,           64KiB
            doubling, 8, allreduce, 1KiB,   recursive_doubling, 0
            halving,  8, allreduce, 1MiB,   rabenseifner,       0
            circulant, 6, reduce_scatter_block, 64KiB, circulant, 0
            ring,     4, allreduce, 1MiB,   ring,               0
            bruck,    6, alltoall,  8,      modified_bruck,     0
            pairwise, 6, alltoall,  1MiB,   pairwise,           0
            """)
    void eachPictureIsWhatExplainDraws(
            String family, int ranks, String kind, String size, String algorithm, String segment) throws IOException {
        String parameter = "coll_tuned_" + kind + "_algorithm";
        String svg = Outcome.of(
                        "explain --svg -n " + ranks + " " + kind + " " + size + " --mca " + parameter + " " + algorithm,
                        "--mca",
                        parameter + "_segmentsize",
                        segment)
                .output();
        Path file = Path.of("../docs/algorithms", family + ".svg");
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(file, svg);
        }
        assertThat(file).as("run this test with -Dregenerate").hasContent(svg);
    }

    /** When one of these changes, so must the page's sentence on that family. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            barrier   | bruck
            bcast     | knomial knomial knomial scatter_allgather scatter_allgather split_binary_tree/64KiB
            reduce    | knomial knomial knomial rabenseifner rabenseifner pipeline/64KiB
            allreduce | recursive_multiplying recursive_multiplying recursive_multiplying rabenseifner rabenseifner rabenseifner
            gather    | binomial binomial basic_linear basic_linear basic_linear basic_linear
            scatter   | binomial binomial basic_linear basic_linear basic_linear basic_linear
            alltoall  | modified_bruck modified_bruck linear linear linear linear
            allgather --sizes 8,128,2KiB                   | bruck-k-fanout bruck-k-fanout bruck-k-fanout
            allgather --sizes 32KiB,8MiB                   | direct-messaging direct-messaging
            reduce_scatter --sizes 8,8MiB                  | recursive_halving recursive_halving
            allreduce --ranks-per-host 8 --sizes 8MiB       | ring
            allgather --ranks-per-host 8 --sizes 32KiB,8MiB | ring ring
            """)
    void eachFamilyWinsWhereThePageSays(String options, String fastest) {
        Map<String, String> bySize = new LinkedHashMap<>();
        Outcome.of("simulate --csv -n 64 " + options)
                .output()
                .lines()
                .skip(1)
                .map(row -> row.split(",", -1))
                .forEach(row -> bySize.putIfAbsent(row[2], row[3]));
        assertThat(String.join(" ", bySize.values())).isEqualTo(fastest);
    }
}
