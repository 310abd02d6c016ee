package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.launcher.rank.CtrlC;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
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

    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
    private static final Path TEST_CLASSES = Checkout.ROOT.resolve("system-tests/target/test-classes");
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

    /** Its shutdown hook waits, as the launcher's does, but for a report that never comes. */
    static final class EndlessReport {
        static void main() throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                System.out.println("signals: " + CtrlC.count());
                CtrlC.awaitUnlessRepeated(() -> false, Duration.ofDays(1));
                System.out.println("signals: " + CtrlC.count());
            }));
            System.out.println("ready");
            Thread.sleep(Duration.ofDays(1));
        }
    }

    @BeforeEach
    void writeTheProgram() throws IOException {
        program = Files.writeString(Checkout.scratch("status").resolve("WrongTag.java"), WRONG_TAG);
    }

    @Test
    void statusReportsTheOnlyJobAndListsSeveral() throws IOException {
        // The path is too long for the address of a socket.
        temporary = Files.createDirectory(temporary.resolve("a [long] name ".repeat(10)));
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
    void theTimeoutPrintsTheReport() {
        Result result = Scenarios.run(2, "sleep", "--timeout", 1)
                .env("TMPDIR", temporary)
                .run();
        assertThat(result.exitedWith(110).err())
                .startsWith("tutti: what the ranks were doing:\nranks 0-1")
                .endsWith("--timeout of 1 s\n");
        assertThat(temporary).isEmptyDirectory();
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
        String classPath = Checkout.distribution() + "/lib/launcher/*:" + TEST_CLASSES;
        try (Running jvm = Command.of(
                        "env", "--default-signal=INT", JAVA, "-cp", classPath, EndlessReport.class.getName())
                .start()) {
            jvm.awaitOutput("ready\n"::equals);
            signal("INT", jvm.handle());
            // Sent any sooner, the second signal could merge with the first.
            jvm.awaitOutput(out -> out.endsWith("signals: 1\n"));
            signal("INT", jvm.handle());
            assertThat(jvm.await().exitedWith(130).lines()).containsExactly("ready", "signals: 1", "signals: 2");
        }
    }

    @Test
    void ctrlCEndsAJobWhoseRanksAreStopped() {
        try (Running job = start()) {
            job.handle().children().forEach(rank -> signal("STOP", rank));
            signal("INT", job.handle());
            assertThat(job.await().exitedWith(130).err()).endsWith("tutti: interrupted; the job was stopped\n");
        }
        assertThat(temporary).isEmptyDirectory();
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
        return Command.of(JAVA, "-cp", Checkout.distribution() + "/lib/*:" + TEST_CLASSES, Idle.class.getName())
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
