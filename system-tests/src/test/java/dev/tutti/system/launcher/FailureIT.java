package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureIT {
    @TempDir
    Path temporary;

    private final List<Long> ranks = new ArrayList<>(List.of(0L, 0L, 0L));
    private final List<Long> processes = new ArrayList<>();

    @Test
    void aRankThatThrowsIsBlamedThoughThoseThatNeededItExitFirst() throws Exception {
        try (Running job = start("throw")) {
            Result result = job.await().exitedWith(1);
            assertThat(result.err())
                    .contains("Scenarios.fail(")
                    .endsWith("tutti: rank 2 failed: java.lang.IllegalStateException: out of cheese\n")
                    .doesNotContain("RankFailedException");
            assertNothingIsLeft();
        }
    }

    @Test
    void withKeepGoingAnExceptionIsShownAtOnceAndItsRankCountsAsDead() {
        try (Running job = Command.shell("exec " + Scenarios.line(3, "outlive", "--keep-going") + " 2>&1")
                .cached()
                .start()) {
            assertThat(job.awaitOutput(out -> out.contains("heard") && out.contains("tutti: rank 2 failed")))
                    .contains("heard: Rank 2 is gone: it failed: java.lang.IllegalStateException: bad task 17.");
            job.type("");
            assertThat(job.await().exitedWith(1).out()).containsOnlyOnce("Scenarios.outlive(");
        }
    }

    @Test
    void theJobExitsWithTheStatusOfTheRankThatExited() throws Exception {
        try (Running job = start("exit")) {
            assertThat(job.await().exitedWith(7).err()).isEqualTo("tutti: rank 2 exited with status 7\n");
            assertNothingIsLeft();
        }
    }

    @Test
    void aKilledRankIsNamedAndItsChildDiesToo() throws Exception {
        try (Running job = start("wait")) {
            signal("KILL", ranks.get(2));
            assertThat(job.await().exitedWith(137).err()).startsWith("tutti: rank 2 was killed by signal 9");
            assertNothingIsLeft();
        }
    }

    @ParameterizedTest
    @CsvSource({"INT, 130", "TERM, 143"})
    void aSignalStopsTheJob(String signal, int status) throws Exception {
        try (Running job = start("wait", "--grace", "0.3")) {
            signal(signal, job.handle().pid());
            assertThat(job.await().exitedWith(status).err()).contains("interrupted");
            assertNothingIsLeft();
        }
    }

    @Test
    void ranksCleanUpAfterAKilledLauncher() throws Exception {
        try (Running job = start("wait")) {
            signal("KILL", job.handle().pid());
            job.await().exitedWith(137);
            assertNothingIsLeft();
        }
    }

    @Test
    @Needs(Tool.SS)
    void aLocalJobListensOnLoopbackOnly() throws Exception {
        try (Running job = start("wait", "--mca", "transport", "tcp")) {
            processes.add(job.handle().pid());
            List<String> listeners = Command.of("ss", "-Hlnptu").run().succeeded().lines().stream()
                    .filter(line -> processes.stream().anyMatch(pid -> line.contains("pid=" + pid + ",")))
                    .toList();
            assertThat(listeners)
                    .hasSizeGreaterThanOrEqualTo(4)
                    .allSatisfy(line -> assertThat(line).containsPattern("(127\\.0\\.0\\.1]?|\\[::1]):\\d+"));
        }
    }

    @Test
    void aRankThatLeftEarlyWithStatusZeroIsNamed() {
        assertThat(Scenarios.run(3, "uneven").run().exitedWith(1).err())
                .containsPattern("tutti: rank [01] failed: .*RankFailedException: .*[Rr]ank 2")
                .contains("tutti: rank 2 exited with status 0 while rank");
    }

    @Test
    void ranksDoNotWaitForOneThatNeverJoins() {
        assertThat(Scenarios.run(2, "absent").run().exitedWith(1).err())
                .contains("tutti: rank 1 exited with status 0 while rank 0 still needed it");
    }

    @ParameterizedTest
    @CsvSource({"90, 360", "110, 440"})
    void aRankWithAnotherBcastCountIsBlamedWithBothSizes(int ints, String bytes) {
        String err = Scenarios.run(3, "bcast " + ints).run().exitedWith(1).err();
        // Either rank may be the first to see it.
        assertThat(err.lines().filter(line -> line.matches("tutti: rank . failed.*")))
                .singleElement()
                .asString()
                .contains("rank 1", "400", bytes);
    }

    private Running start(String how, Object... options) {
        // Tests that run in the background inherit an ignored SIGINT.
        Running job = Command.shell("exec env --default-signal=INT " + Scenarios.line(3, "fail " + how, options))
                .cached()
                .env("TMPDIR", temporary)
                .start();
        String out = job.awaitOutput(text -> text.contains("ready") && text.split("pids ", -1).length == 4);
        Matcher pids = Pattern.compile("pids (\\d+) (\\d+) of (\\d)").matcher(out);
        while (pids.find()) {
            ranks.set(Integer.parseInt(pids.group(3)), Long.valueOf(pids.group(1)));
            processes.addAll(List.of(Long.valueOf(pids.group(1)), Long.valueOf(pids.group(2))));
        }
        if (how.equals("wait")) {
            assertThat(temporary).isNotEmptyDirectory();
        }
        return job;
    }

    private static void signal(String name, long pid) {
        Command.shell("kill -" + name + " " + pid).run().succeeded();
    }

    /** Ranks whose launcher was killed clean up later, and other tests' jobs show in /dev/shm for a moment. */
    private void assertNothingIsLeft() throws InterruptedException {
        assertThat(processes).hasSize(6);
        for (int i = 0; ; i++) {
            try {
                assertThat(processes).noneMatch(FailureIT::runs);
                assertThat(temporary).isEmptyDirectory();
                assertThat(Path.of("/dev/shm")).isDirectoryNotContaining("glob:**/tutti*");
                return;
            } catch (AssertionError e) {
                if (i == 3000) {
                    throw e;
                }
                Thread.sleep(20);
            }
        }
    }

    /** A zombie has ended, though a container's first process may never reap it. */
    private static boolean runs(long pid) {
        try {
            return !Files.readString(Path.of("/proc/" + pid + "/stat")).contains(") Z ");
        } catch (IOException _) {
            return false;
        }
    }
}
