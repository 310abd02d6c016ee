package dev.tutti.tools.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulateCommandTest {
    @Test
    void itStatesTheModelRanksTheAlgorithmsAndSaysWhyOthersCannotRun() {
        String line = "simulate -n 8 allreduce --sizes 1000 --non-commutative --latency 2us --bandwidth 8Gbit/s"
                + " --overhead 500ns --reduce-rate 2GB/s --mca coll_tuned_allreduce_algorithm nonoverlapping";

        // Each of three rounds takes 0.5 + 1 + 2 + 0.5 + 0.5 microseconds.
        assertThat(Outcome.of(line).output())
                .contains("8 ranks on 8 hosts", "latency 2us, bandwidth 8Gbit/s", "overhead 500ns")
                .containsPattern("  recursive_doubling +13.50 ")
                .containsPattern("nonoverlapping .* <- tuned's choice")
                .containsOnlyOnce("tuned's choice")
                .containsPattern("  ring +cannot run: the op does not commute");
    }

    @Test
    void everyCollectiveIsTimedFastestFirst() {
        String all = Stream.of(Kind.values()).map(Kind::toString).collect(Collectors.joining(" "));
        Map<String, List<Double>> times = rows("simulate -n 6 --sizes 96 --ranks-per-host 4 --in-place " + all)
                .collect(Collectors.groupingBy(
                        row -> row[0], Collectors.mapping(row -> Double.valueOf(row[4]), Collectors.toList())));

        assertThat(times).hasSize(Kind.values().length);
        assertThat(times.values())
                .allSatisfy(column -> assertThat(column).isSorted().allMatch(time -> time > 5));
    }

    @Test
    void explainFindsEachWinnerInTheRulesFile(@TempDir Path folder) {
        Path rules = folder.resolve("rules.json");
        Map<String, String> fastest = new LinkedHashMap<>();
        rows("simulate -n 12 bcast alltoall reduce_scatter --sizes 8MiB,0,8,2KiB --out", rules)
                .forEach(row -> fastest.putIfAbsent(row[0] + " " + row[2], row[3]));

        assertThat(fastest).hasSize(12).containsEntry("bcast 8388608", "pipeline/64KiB");
        fastest.forEach((call, best) -> assertThat(explain(call, rules))
                .contains(best.replace("/64KiB", "") + " is chosen by ", "rules.json")
                .containsPattern(best.endsWith("/64KiB") ? "Options: segment size 65536" : "segment size 0|no options")
                .doesNotContain("does not use"));
    }

    @Test
    void aCollectiveWhoseRulesCannotTellSizesApartGetsOneRule(@TempDir Path folder) {
        Path rules = folder.resolve("rules.json");
        assertThat(Outcome.of("simulate -n 12 scan alltoallv --out", rules).err())
                .endsWith(": 2\n");
        assertThat(explain("scan 8", rules)).contains("recursive_doubling is chosen by ", "rules.json");
    }

    @Test
    void tunedsOwnOptionsAreTimedAndWritten(@TempDir Path folder) {
        Path rules = folder.resolve("rules.json");
        String line = "simulate -n 12 bcast --sizes 8 --overhead 0 --mca coll_tuned_bcast_algorithm knomial"
                + " --mca coll_tuned_bcast_algorithm_knomial_radix 12 --out";

        assertThat(rows(line, rules).findFirst().orElseThrow()).contains("knomial/fanout=12", "true");
        assertThat(explain("bcast 8", rules)).contains("radix 12");
    }

    @Test
    void thePageHasTheModelAndEveryAlgorithm(@TempDir Path folder) {
        Path page = folder.resolve("page.html");
        List<String[]> rows = rows("simulate -n 4 allreduce barrier --sizes 8,1KiB --latency 7us --html", page)
                .toList();

        assertThat(page).content().contains("latency 7us", "<h2>allreduce</h2>", "<h2>barrier</h2>", "cannot run");
        assertThat(rows)
                .isNotEmpty()
                .allSatisfy(row -> assertThat(page).content().contains("<th>" + row[3] + "</th>"));
        // Bruck's barrier has two rounds of 1 + 7 + 1 microseconds.
        assertThat(page).content().contains("<td class=\"best chosen\">18.00</td>");
    }

    @Test
    void benchRefusesAnUnwritablePageBeforeItStartsARank() {
        assertThat(Outcome.of("bench allreduce --html no/such/folder.html").refusal())
                .contains("cannot write");
    }

    @ParameterizedTest
    @CsvSource({
        "8Gbit/s, 1",
        "8Gbps, 1",
        "8 Gb/s, 1",
        "0.5GB/s, 2",
        "250MBps, 4",
        "1GiB/s, 0.9313225746154785",
        "unlimited, 0"
    })
    void aRateIsInBitsOrBytes(String rate, double nanosPerByte) {
        assertThat(NetworkOptions.nanosPerByte(rate)).isEqualTo(nanosPerByte);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 4097 bcast                        | give from 2 to 4096 ranks
            -n 1 bcast                           | give from 2 to 4096 ranks
            -n 8 bcst                            | Did you mean "bcast"?
            -n 8 bcast 1MiB                      | write --sizes 1MiB
            -n 8 bcast --sizes 2TiB              | at most 1TiB
            -n 8 bcast --sizes ,                 | --sizes
            -n 8 bcast --latency=-1us            | cannot be negative
            -n 8 bcast --latency 5               | add a unit, as in 5us
            -n 8 bcast --overhead NaN            | not a duration
            -n 8 bcast --bandwidth 0GB/s         | give a rate above 0
            -n 8 bcast --bandwidth NaN           | give a rate above 0
            -n 8 bcast --bandwidth 1.2.3Gb/s     | give a rate above 0
            -n 8 bcast --bandwidth 10G           | with its unit
            -n 8 bcast --reduce-rate=-1GB/s      | give a rate above 0
            -n 8 bcast --ranks-per-host 0        | give 1 or more
            -n 8 bcast --out no/such/folder.json | cannot write a file there
            -n 8 bcast --html .                  | cannot write a file there
            -n 8 bcast --out same --html ./same  | Give each a file of its own
            -n 8 gatherv --out rules.json        | gatherv has one algorithm
            """)
    void aBadValueIsRefusedWithTheFix(String options, String fix) {
        assertThat(Outcome.of("simulate " + options).refusal()).contains(fix);
    }

    private static Stream<String[]> rows(String line, Object... more) {
        return Outcome.of(line.replace("simulate", "simulate --csv"), more)
                .output()
                .lines()
                .skip(1)
                .map(row -> row.split(",", -1));
    }

    private static String explain(String call, Path rules) {
        return Outcome.of("explain -n 12 " + call + " --mca coll_tuned_dynamic_rules_filename", rules)
                .output();
    }
}
