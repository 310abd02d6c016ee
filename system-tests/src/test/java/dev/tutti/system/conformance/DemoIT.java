package dev.tutti.system.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    private static final String PROGRAM = """
            import dev.tutti.*;

            void main() {
                try (Job job = Tutti.join()) {
                    Communicator world = job.world();
                    Data data = Data.of(new int[2]);
                    world.bcast(data, 0);
                    world.start(Collective.reduceScatterBlock(data, Op.SUM)).await();
                    try (PersistentRequest scan = world.persistent(Collective.scan(data, Op.SUM))) {
                        scan.start().await();
                        scan.start().await();
                    }
                    job.self()
                            .intercommunicator(0, world, 1 - world.rank(), 0)
                            .bcast(data, world.rank() == 0 ? Intercommunicator.ROOT : 0);
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void atVerbosityTenEachRankLogsEachRunOfACall() throws IOException {
        List<String> calls =
                List.of("bcast_intra", "reduce_scatter_block_intra", "scan_intra", "scan_intra", "bcast_inter");
        assertThat(logged(100, 10))
                .containsExactlyInAnyOrderElementsOf(calls.stream()
                        .flatMap(call -> List.of(call, call).stream())
                        .toList());
    }

    @Test
    void atVerbosityNineItIsSilent() throws IOException {
        assertThat(logged(100, 9)).isEmpty();
    }

    @Test
    void withoutAPriorityItIsOff() throws IOException {
        assertThat(logged(0, 10)).isEmpty();
    }

    private List<String> logged(int priority, int verbose) throws IOException {
        Path program = Files.writeString(folder.resolve("Calls.java"), PROGRAM);
        Command command = Command.tutti("run", "-n", 2, "--mca", "coll_demo_verbose", verbose, program);
        Result result = (priority > 0 ? command.env("TUTTI_MCA_coll_demo_priority", priority) : command)
                .run()
                .succeeded();
        return (result.out() + result.err())
                .lines()
                .filter(line -> line.contains("In demo "))
                .map(line -> line.replaceAll(".*In demo ", ""))
                .toList();
    }
}
