package dev.tutti.system.growth;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.system.cluster.Connector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Grow and spawn under {@code tutti run}, on one host. */
@Tag("slow")
class LauncherGrowthIT {
    private static final Path CLASSES = Checkout.ROOT.resolve("system-tests/target/test-classes");
    private static final String MAIN = Launched.class.getName();

    @TempDir
    Path temporary;

    @Test
    void aKilledRankIsReplacedByTheProgramOfTheRankThatAsks() {
        try (Running job = Command.shell("exec tutti run --keep-going --tag-output"
                        + " -n 2 -cp \"$CLASSES\" $MAIN replace first : -n 1 -cp \"$CLASSES\" $MAIN replace second")
                .cached()
                .env("CLASSES", CLASSES)
                .env("MAIN", MAIN)
                .env("TMPDIR", temporary)
                .start()) {
            String ready = job.awaitOutput(out -> out.lines().count() == 3 && out.endsWith("\n"));
            long pid = Long.parseLong(ready.replaceFirst("(?s).*ready 2 (\\d+).*", "$1"));
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            job.awaitOutput(out -> out.split("sum 6\n", -1).length == 4);

            assertThat(statusWhen("rank 3: waits"))
                    .contains("rank 0: computes", "rank 2: has failed", "the job's ranks 0, 1, 3, as its ranks 0 to 2");
            job.type("for rank 0 alone");
            Result result = job.await().succeeded();
            assertThat(result.out()).contains("[3] input -1", "[3] first has rank 2");
            assertThat(result.err()).endsWith("tutti: rank 2 was killed by signal 9 (SIGKILL, status 137)\n");
            assertThat(temporary).isEmptyDirectory();
        }
    }

    @Test
    void aNewcomerCountsOnlyOnceItsCallHasSucceeded() throws Exception {
        Path folder = Files.createDirectory(temporary.resolve("work"));
        Result result = Command.tutti("run", "-n", 1, "-cp", CLASSES, MAIN, "parent")
                .in(folder)
                .env("TUTTI_SECRET", "what two launches share")
                .run()
                .exitedWith(1);

        assertThat(result.lines())
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("secret what two launches share"),
                        line -> assertThat(line).contains("caught", "there is no class NoSuchClass"),
                        line -> assertThat(line).contains("caught", "no cheese at the start"));
        assertThat(result.err())
                .contains("tutti: rank 2, which had yet to join, failed: java.lang.IllegalStateException: no cheese")
                .endsWith("tutti: rank 4 failed: java.lang.IllegalStateException: out of brie\n");
    }

    @Test
    void twoLaunchesWithOneSecretConnect() {
        try (Running server = connector().start()) {
            String port = server.awaitOutput(out -> out.contains("\n")).strip();

            assertThat(connector(port).run().succeeded().lines()).containsExactly("1");
            assertThat(server.await().succeeded().lines()).containsExactly(port, "2");
        }
    }

    private static Command connector(String... port) {
        Stream<Object> words = Stream.of("run", "-n", 1, "-cp", CLASSES, Connector.class.getName());
        return Command.tutti(Stream.concat(words, Stream.of(port)).toArray())
                .env("TUTTI_SECRET", "what two launches share");
    }

    /** The job answers from half a second after its start, and its ranks take a moment to begin their wait. */
    private String statusWhen(String expected) {
        String report = "";
        for (int i = 0; i < 30 && !report.contains(expected); i++) {
            report = Command.tutti("status").env("TMPDIR", temporary).run().out();
        }
        assertThat(report).contains(expected);
        return report;
    }
}
