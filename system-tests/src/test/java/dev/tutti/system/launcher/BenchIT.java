package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.launcher.bench.Operation;
import dev.tutti.system.Command;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BenchIT {
    @ParameterizedTest
    @ValueSource(strings = {"heap", "native"})
    void everyOperationPassesItsCheckAndGivesARowForEachSize(String buffer) {
        List<String> arguments = new ArrayList<>(List.of("bench", "-n", "3", "--csv", "--buffer", buffer));
        arguments.addAll(List.of("--sizes", "8,64KiB", "--warmup", "1ms", "--time", "1ms"));
        List<String> expected = new ArrayList<>(List.of("collective,ranks,bytes,microseconds"));
        for (Operation operation : Operation.values()) {
            arguments.add(operation.toString());
            for (int bytes : operation == Operation.BARRIER ? List.of(0) : List.of(8, 65536)) {
                expected.add(operation + ",3," + bytes + ",TIME");
            }
        }
        String csv = Command.tutti(arguments.toArray()).run().succeeded().out();
        assertThat(csv.replaceAll("\\d+\\.\\d{3}", "TIME").lines()).containsExactlyElementsOf(expected);
    }

    @Test
    void theComparisonRunsBothLibrariesOverBothTransports() {
        String table = Command.shell(
                        "benchmarks/compare --collectives alltoall_strided --sizes 1KiB --repeats 1 --millis 5")
                .run()
                .succeeded()
                .out();
        assertThat(table)
                .containsPattern("alltoall_strided \\| shm \\| 1024( \\| \\d+\\.\\d\\d){3}")
                .containsPattern("alltoall_strided \\| tcp \\| 1024( \\| \\d+\\.\\d\\d){3}");
    }

    @Test
    void theTableHoldsMediansAndTheirRatio() {
        String rows = """
                tutti,shm,bcast,2,8,100
                peer,shm,bcast,2,8,3
                tutti,shm,bcast,2,8,2
                peer,shm,bcast,2,8,9
                tutti,shm,bcast,2,8,9
                """;
        assertThat(Command.of("awk", "-F,", "-f", "benchmarks/ratios.awk")
                        .input(rows)
                        .run()
                        .lines())
                .contains("| bcast | shm | 8 | 9.00 | 6.00 | 1.50 |");
    }
}
