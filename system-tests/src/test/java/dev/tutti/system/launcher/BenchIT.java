package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.tools.bench.BenchOperation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchIT {
    @ParameterizedTest
    @ValueSource(strings = {"heap", "native"})
    void everyOperationPassesItsCheckAndGivesARowForEachSize(String buffer) {
        List<String> arguments = new ArrayList<>(List.of("bench", "-n", "3", "--csv", "--buffer", buffer));
        arguments.addAll(List.of("--sizes", "8,64KiB", "--warmup", "1ms", "--time", "1ms"));
        List<String> expected = new ArrayList<>(List.of("collective,ranks,bytes,microseconds"));
        for (BenchOperation operation : BenchOperation.values()) {
            arguments.add(operation.toString());
            List<Integer> sizes = switch (operation) {
                case BARRIER, DUP -> List.of(0);
                case FETCH_AND_OP -> List.of(8);
                default -> List.of(8, 65536);
            };
            for (int bytes : sizes) {
                expected.add(operation + ",3," + bytes + ",TIME");
            }
        }
        String csv = Command.tutti(arguments.toArray()).run().succeeded().out();
        assertThat(csv.replaceAll("\\d+\\.\\d{3}", "TIME").lines()).containsExactlyElementsOf(expected);
    }

    @Test
    void detailsOfPersistentCallsFollowTheMeanAfterEveryKindOfBuffer(@TempDir Path folder) {
        List<String> lines = Command.shell("tutti bench -n 2 allreduce --sizes 8 --warmup 1ms --time 1ms --csv"
                        + " --details --persistent --mixed --type float --html page.html")
                .in(folder)
                .run()
                .succeeded()
                .lines();
        assertThat(lines).hasSize(2);
        assertThat(lines.getFirst())
                .isEqualTo("collective,ranks,bytes,microseconds,p99_microseconds,first_1000_ms,allocated_bytes");
        assertThat(lines.getLast()).matches("allreduce,2,8(,\\d+\\.\\d{3}){4}");
        assertThat(folder.resolve("page.html"))
                .content()
                .contains("persistent calls on floats", "<th>allreduce</th>", "<th>8 B</th>");
    }
}
