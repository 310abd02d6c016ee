package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report of what ranks are doing: from {@code tutti status}, at {@code --timeout} and at Ctrl-C. */
class StatusIT {
    /** Its pause keeps the job from being a deadlock, which would end by itself. */
    private static final String WRONG_TAG = """
            import dev.tutti.*;

            void main() throws Exception {
                try (Job job = Tutti.join()) {
                    IO.println("ready");
                    if (job.world().rank() == 0) {
                        job.world().send("hello", 1, 7);
                        Thread.sleep(600_000);
                    } else {
                        job.world().recvString(0, 8);
                    }
                }
            }
            """;

    private static final String[] REPORT = {"tag 7", "tag 8", "WrongTag.java:10"};

    @TempDir
    Path temporary;

    private Path program;

    /** Stays in its job until its input ends, and exits without closing it. */
    static final class Idle {
        static void main() throws IOException {
            Job job = Tutti.join();
            System.out.println("ready " + job.world().rank());
            var _ = System.in.read();
        }
    }

    @BeforeEach
    void writeTheProgram() throws IOException {
        program = Files.writeString(Checkout.scratch("status").resolve("WrongTag.java"), WRONG_TAG);
    }

    @Test
    void statusReportsTheOnlyJobAndListsSeveral() {
        assertThat(status().exitedWith(1).err()).contains("no job of yours is running");
        try (Running first = start()) {
            assertThat(awaitStatus(out -> out.contains("tag 8"))).contains(REPORT);
            Config json = ConfigFactory.parseString(status("--json").succeeded().out());
            assertThat(json.getConfigList("ranks").get(1).getString("state")).isEqualTo("waiting");
            try (Running second = start()) {
                String id = Long.toString(second.handle().pid());
                assertThat(awaitStatus(out -> out.contains(id)))
                        .contains(Long.toString(first.handle().pid()), "WrongTag on 2 ranks");
                assertThat(status(id).succeeded().out()).contains(REPORT);
                assertThat(ConfigFactory.parseString(status("--json").out()).getConfigList("jobs"))
                        .hasSize(2);
                assertThat(status("0").exitedWith(1).err()).contains("there is no job 0", id);
                stop(second);
            }
            stop(first);
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aJobWithNoLauncherIsFoundAndLeavesNothing() throws IOException {
        try (Running rank = startAlone()) {
            awaitStatus(out -> out.contains("rank 0"));
            rank.type("");
            rank.await().succeeded();
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void whatAKilledJobLeftIsRemovedUnlessOthersCouldEnterIt() throws IOException {
        try (Running rank = startAlone()) {
            awaitStatus(out -> out.contains("rank 0"));
            Command.of("chmod", "755", folders().getFirst()).run().succeeded();
            status().exitedWith(1);
            rank.handle().destroyForcibly();
            rank.await();
        }
        status().exitedWith(1);
        Command.of("chmod", "700", folders().getFirst()).run().succeeded();
        status().exitedWith(1);
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void theTimeoutPrintsTheReportEvenIfTmpdirIsTooLongForASocket() throws IOException {
        Path deep = Files.createDirectory(temporary.resolve("a [long] name ".repeat(10)));
        Result result = Command.tutti("run", "-n", 2, "--timeout", 12, program)
                .env("TMPDIR", deep)
                .run();
        assertThat(result.exitedWith(110).err()).contains(REPORT).endsWith("--timeout of 12 s\n");
        assertThat(deep).isEmptyDirectory();
    }

    @Test
    void ctrlCPrintsTheReportThoughTheRanksGetItToo() {
        try (Running job = start()) {
            awaitStatus(out -> out.contains("tag 8"));
            job.handle().children().forEach(rank -> signal("INT", rank));
            signal("INT", job.handle());
            assertThat(job.await().exitedWith(130).err()).contains(REPORT).endsWith("the job was stopped\n");
        }
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void aSecondCtrlCDoesNotWaitForTheReport() {
        try (Running job = start()) {
            // Stopped ranks make the report take its longest. Signals that come together may count as one.
            job.handle().children().forEach(rank -> signal("STOP", rank));
            Command.shell("for _ in {1..20}; do kill -INT %d || break; done"
                            .formatted(job.handle().pid()))
                    .run()
                    .succeeded();
            assertThat(job.await().exitedWith(130).err()).isEqualTo("tutti: interrupted; the job was stopped\n");
        }
    }

    private Running start() {
        // Tests that run in the background inherit an ignored SIGINT.
        Running job = Command.shell("exec env --default-signal=INT tutti run -n 2 '" + program + "'")
                .cached()
                .env("TMPDIR", temporary)
                .start();
        job.awaitOutput(out -> out.lines().count() == 2);
        return job;
    }

    private Running startAlone() throws IOException {
        int port = Ports.freePort();
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classPath =
                Checkout.distribution() + "/lib/*:" + Checkout.ROOT.resolve("system-tests/target/test-classes");
        return Command.of(java, "-cp", classPath, Idle.class.getName())
                .env("TMPDIR", temporary)
                .env("TUTTI_RANK", 0)
                .env("TUTTI_SIZE", 1)
                .env("TUTTI_RENDEZVOUS", "127.0.0.1:" + port)
                .env("TUTTI_SECRET", "the secret of this test")
                .start();
    }

    private Result status(Object... arguments) {
        return Command.tutti(
                        Stream.concat(Stream.of("status"), Stream.of(arguments)).toArray())
                .env("TMPDIR", temporary)
                .run();
    }

    private String awaitStatus(Predicate<String> condition) {
        return Stream.generate(() -> status().out())
                .filter(condition)
                .findFirst()
                .orElseThrow();
    }

    private List<Path> folders() throws IOException {
        try (Stream<Path> all = Files.list(temporary)) {
            return all.toList();
        }
    }

    private static void stop(Running job) {
        job.handle().destroy();
        job.await().exitedWith(143);
    }

    private static void signal(String name, ProcessHandle process) {
        Command.shell("kill -" + name + " " + process.pid()).run().succeeded();
    }
}
