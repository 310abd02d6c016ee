package dev.tutti.tools.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the default choices to what {@code tutti simulate} finds. The rows are those of the manual. */
class DefaultChoiceTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 64 allreduce --sizes 8               | recursive_multiplying | recursive_doubling | 0.64
            -n 48 allreduce --sizes 512KiB          | circulant             | rabenseifner       | 0.56
            -n 64 allreduce --sizes 512KiB          | circulant             | rabenseifner       | 1.03
            -n 48 reduce_scatter_block --sizes 1KiB | circulant             | recursive_halving  | 0.74
            -n 64 reduce_scatter_block --sizes 4KiB | circulant             | pairwise           | 0.28
            -n 64 allgather --sizes 16KiB           | circulant             | ring               | 0.53
            """)
    void ranksWithAHostEachGetAFasterAlgorithm(String call, String chosen, String general, double ratio) {
        String table = Outcome.of("simulate " + call).output();
        assertThat(microseconds(table, chosen + " .* <- tuned's") / microseconds(table, general + " "))
                .isBetween(ratio - 0.01, ratio + 0.01);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            8 | slot | gather               | 256    | host_tree  | 0.67
            8 | slot | scatter              | 256    | host_tree  | 0.67
            4 | slot | alltoall             | 64     | aggregated | 0.64
            8 | slot | allgather            | 1KiB   | leaders    | 0.50
            8 | node | allgather            | 64KiB  | host_ring  | 0.16
            8 | slot | reduce_scatter_block | 4KiB   | leaders    | 0.54
            8 | slot | reduce_scatter_block | 64KiB  | host_ring  | 0.24
            """)
    void hierarchicalGainsWhereItTakesACall(
            int perHost, String map, String kind, String size, String name, double ratio) {
        String table = simulate(64, perHost, map, kind, size);
        assertThat(microseconds(table, name + " .* <- hierarchical's") / microseconds(table, ".* <- tuned's"))
                .isBetween(ratio - 0.01, ratio + 0.01);
    }

    @ParameterizedTest
    @CsvSource({"4, 2", "8, 4", "18, 6", "24, 3", "32, 2", "32, 16"})
    void hierarchicalTakesNoCallOnWhichItLoses(int ranks, int perHost) {
        List<Double> ratios = new ArrayList<>();
        for (String map : List.of("slot", "node")) {
            String kinds = "gather scatter alltoall allgather reduce_scatter_block";
            for (String table : simulate(ranks, perHost, map, kinds, "8,256,1KiB,2KiB,8KiB,32KiB,256KiB")
                    .split("\n\n", -1)) {
                if (table.contains("hierarchical's")) {
                    ratios.add(microseconds(table, ".* <- hierarchical's") / microseconds(table, ".* <- tuned's"));
                    assertThat(ratios.getLast()).as(map + table).isLessThan(1.05);
                }
            }
        }
        assertThat(ratios).anyMatch(ratio -> ratio < 0.9);
    }

    private static String simulate(int ranks, int perHost, String map, String kinds, String sizes) {
        return Outcome.of("simulate -n %d --ranks-per-host %d --map-by %s --segment 0 --sizes %s %s"
                        .formatted(ranks, perHost, map, sizes, kinds))
                .output();
    }

    private static double microseconds(String table, String row) {
        Matcher line = Pattern.compile("(?m)^  (?=" + row + ")\\S+ +([0-9.]+)").matcher(table);
        assertThat(line.find()).as("%s in %s", row, table).isTrue();
        return Double.parseDouble(line.group(1));
    }
}
