package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Processes of one host that close their job and join again. */
@Tag("slow")
class RejoinIT {
    private static final String DONE = "3 jobs, sum 6";

    private static Command launched(String ending) {
        return Command.tutti(
                "run", "-n", 2, "-cp", System.getProperty("java.class.path"), Rounds.class.getName(), ending);
    }

    private static Command byVariables(int rank, String address) {
        return Command.of(Stream.concat(Host.javaWords(Rounds.class).stream(), Stream.of("exit"))
                        .toArray())
                .env("TUTTI_RANK", rank)
                .env("TUTTI_SIZE", 2)
                .env("TUTTI_RENDEZVOUS", address)
                .env("TUTTI_SECRET", "secret");
    }

    @Test
    void theLauncherServesOneJobAfterAnotherUntilARankExits() {
        assertThat(launched("exit").run().succeeded().lines())
                .containsExactlyInAnyOrder(DONE, DONE, "rank 1 is missing");
    }

    @Test
    void theLauncherBlamesTheRankThatFailedInTheLastJob() {
        assertThat(launched("throw").run().exitedWith(1).err())
                .contains("tutti: rank 1 failed", "one too many")
                .doesNotContain("tutti: rank 0 failed");
    }

    @Test
    void withNoLauncherARankThatHasExitedFailsTheNextJoin() throws IOException {
        String address = Ports.freeAddress();
        try (Running first = byVariables(0, address).start()) {
            assertThat(byVariables(1, address).run().succeeded().lines()).containsExactly(DONE);
            assertThat(first.await().succeeded().lines()).containsExactly(DONE, "rank 1 is missing");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-genvall", "-pmi-port"})
    @Needs(Tool.MPICH)
    void jobsAfterTheFirstNeedNoPmi(String option) {
        Stream<Object> launcher = Stream.of("mpiexec.mpich", option, "-iface", "lo", "-hosts", "127.0.0.1", "-n", 2);
        Command job = Command.of(
                Stream.concat(launcher, Host.javaWords(Rounds.class).stream()).toArray());
        assertThat(job.run().succeeded().lines()).containsExactly(DONE, DONE);
    }
}
