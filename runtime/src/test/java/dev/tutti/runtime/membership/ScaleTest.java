package dev.tutti.runtime.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.membership.ScaleSimulation.Cost;
import dev.tutti.runtime.membership.ScaleSimulation.Stage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Holds how a rank's costs grow with its job, and prints them. The system property {@code scale.ranks} has the sizes. */
@Timeout(900)
class ScaleTest {
    @Test
    void bytesAndMemoryGrowNoFasterThanTheJobAndOnlyDeparturesTakeAMessageForEachRank() throws IOException {
        List<ScaleSimulation> jobs = new ArrayList<>();
        for (String size : System.getProperty("scale.ranks", "64,256").split(",", -1)) {
            jobs.add(new ScaleSimulation(Integer.parseInt(size)));
        }
        System.out.print(table(jobs));

        ScaleSimulation smallest = jobs.getFirst();
        for (ScaleSimulation job : jobs) {
            int levels = Integer.numberOfTrailingZeros(job.size);
            double growth = 1.1 * job.size / smallest.size;
            job.costs.forEach((stage, cost) -> {
                // Each figure counts a message at both of its ends, unless one is the coordinator.
                double messages = switch (stage) {
                    case JOIN -> 8 + (job.size >> 12);
                    case HEARTBEATS -> 2 * 41;
                    case AGREE -> 8;
                    case SHRINK -> 16 + 2 * levels;
                    case DEATH -> 1;
                    case FAILOVER -> 160;
                    case AGREE_AMID_DEATHS -> 8 + 0.8 * levels;
                    case LEAVE -> job.size;
                };
                assertThat(cost.messages()).as("%s of %d", stage, job.size).isBetween(0.9, messages);
                assertThat(cost.bytes())
                        .as("%s of %d", stage, job.size)
                        .isLessThan(growth * smallest.costs.get(stage).bytes());
            });
            assertThat(job.costs.get(Stage.JOIN).mostBytes()).isLessThan(1_000 + 292L * job.size);
            assertThat(job.costs.get(Stage.AGREE).mostMessages()).isEqualTo(4L * levels);
            assertThat(job.memory).isLessThan(100_000 + 2_000L * job.size);
        }
    }

    private static String table(List<ScaleSimulation> jobs) {
        StringBuilder table = new StringBuilder(row("for each rank", jobs, job -> number(job.size) + " ranks"));
        table.append("|---|").append("--:|".repeat(jobs.size())).append('\n');
        for (Stage stage : Stage.values()) {
            table.append(row(stage.label, jobs, job -> cell(job.costs.get(stage))));
        }
        return table.append(row("heap after joining", jobs, job -> bytes((double) job.memory)))
                .toString();
    }

    private static String row(String label, List<ScaleSimulation> jobs, Function<ScaleSimulation, String> cell) {
        return jobs.stream().map(cell).collect(Collectors.joining(" | ", "| " + label + " | ", " |\n"));
    }

    private static String cell(Cost cost) {
        return number(cost.messages()) + " (" + number((double) cost.mostMessages()) + "), " + bytes(cost.bytes());
    }

    private static String bytes(double bytes) {
        return bytes < 10_240 ? number(bytes) + " B" : number(bytes / 1024) + " KiB";
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }
}
