package dev.tutti.system.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code tutti run} through the real OpenSSH. Each host has the same Docker bridge, as so many do. */
@Needs({Tool.CLUSTER, Tool.SSH})
@Tag("slow")
class SshIT {
    private static Cluster cluster;

    @BeforeAll
    static void boot() {
        cluster = Cluster.of("node1", "node2", "node3");
        Sshd.start(cluster);
        cluster.hosts().forEach(AddressesIT::addDockerBridge);
        cluster.write(".bashrc", "printf 'Welcome, with no end of line'");
    }

    @AfterAll
    static void shutDown() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @AfterEach
    void nothingIsLeft() throws InterruptedException {
        for (Host host : cluster.hosts()) {
            Checks.awaitClean(host);
        }
    }

    private static Command run(Object... arguments) {
        return cluster.host("node1")
                .command(
                        Checkout.distribution().resolve("bin/tutti"),
                        List.of("run", "-cp", Checks.CLASSES),
                        List.of(arguments))
                .cached();
    }

    private static Running stay() {
        Running job =
                run("--host", "node2,node3", Scenario.class.getName(), "stay").start();
        job.awaitOutput(out -> out.lines().count() == 2);
        return job;
    }

    private static ProcessHandle process(String host, String word) {
        return cluster.host(host).processes().stream()
                .filter(process -> commandLine(process).contains(word))
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .findAny()
                .orElseThrow();
    }

    private static String commandLine(ProcessHandle process) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")), UTF_8);
        } catch (IOException ended) {
            return "";
        }
    }

    @Test
    void hostsAreFilledInTurn() throws IOException {
        Result result = Checks.recipe(cluster, cluster.host("node1"), "SshIT.hostsAreFilledInTurn")
                .run();
        Checks.ranOn(result, "node1", "node1", "node2", "node2");
    }

    @Test
    void aHostfileIsDealtRound() throws IOException {
        Result result = Checks.recipe(cluster, cluster.host("node1"), "SshIT.aHostfileIsDealtRound")
                .run();
        Checks.ranOn(result, "node1", "node2", "node3", "node1");
    }

    @Test
    void eachProgramHasItsHostsAndEachRankItsProcessor() {
        Path source = cluster.write("Bound.java", """
                void main() throws IOException {
                    dev.tutti.system.cluster.Report.main(new String[0]);
                    System.err.println("rank " + System.getenv("TUTTI_RANK") + " has " + Files.readString(Path.of("/proc/self/status"))
                            .replaceAll("(?s).*Cpus_allowed_list:.(\\\\S+).*", "$1"));
                }
                """);
        Result result = run(
                        "--map-by",
                        "hwthread",
                        "--bind-to",
                        "hwthread",
                        "--report-bindings",
                        "-H",
                        "node2",
                        Report.class.getName(),
                        ":",
                        "-H",
                        "node2,node1",
                        source)
                .run();
        Checks.ranOn(result, "node2", "node2", "node1");
        assertThat(result.err())
                .containsPattern("(?s)rank 1 on node2 is bound [^\\n]*processor (\\d+)\\).*rank 1 has \\1\\n")
                .containsPattern("(?s)rank 2 on node1 is bound [^\\n]*processor (\\d+)\\).*rank 2 has \\1\\n");
    }

    @Test
    void theHostsOfAPbsJobAreAllLoggedInToAtOnce() {
        // No login goes ahead until both have begun.
        cluster.write(
                "together",
                "touch began-$1; until [ -e began-node2 -a -e began-node3 ]; do sleep 0.05; done; exec ssh \"$@\"");
        Result result = run("--ssh", "sh together", Report.class.getName())
                .env("PBS_NODEFILE", cluster.write("nodes", "node2\nnode3\n"))
                .run();
        Checks.ranOn(result, "node2", "node3");
    }

    @Test
    void aSourceFileArgumentsVariablesAndTheFolderArriveAsTyped() throws IOException {
        Path source = cluster.write("Echo.java", """
                void main(String[] arguments) {
                    List<String> all = new ArrayList<>(List.of(arguments));
                    all.addAll(List.of(System.getenv("ONE"), System.getenv("TWO"), System.getProperty("three")));
                    all.add(Path.of("").toAbsolutePath().toString());
                    all.forEach(each -> IO.println(HexFormat.of().formatHex(each.getBytes())));
                }
                """);
        Path folder = Files.createDirectories(cluster.folder().resolve("it's a $folder"));
        List<String> typed = List.of("two words", "", "it's", "\"$HOME\" `id` $(id); \\ *", "a\nb", "--host", "@key");
        // The shell makes the last argument, so that its bytes do not depend on the locale of the tests.
        Result result = cluster.host("node1")
                .command(
                        List.of("sh", "-c", "exec \"$@\" \"$(printf 'caf\\303\\251')\"", "sh"),
                        Checkout.distribution().resolve("bin/tutti"),
                        List.of("run", "--host", "node2", "-x", "ONE", "-x", "TWO=a='b' $c", "-J-Dthree=x y"),
                        List.of("--wdir", folder.getFileName(), source),
                        typed)
                .cached()
                .env("ONE", "first\nsecond")
                .env("LC_ALL", "C.UTF-8")
                .run()
                .succeeded();
        List<String> seen = result.lines().stream()
                .map(line -> new String(HexFormat.of().parseHex(line), UTF_8))
                .toList();
        assertThat(seen.subList(0, typed.size())).isEqualTo(typed);
        assertThat(seen.subList(typed.size(), seen.size()))
                .containsExactly("caf\u00e9", "first\nsecond", "a='b' $c", "x y", folder.toString());
    }

    @Test
    void rankZeroGetsTheInputAndEveryLineOfOutputArrivesWholeAndInOrder() {
        String input = "a line of input\n".repeat(50_000);
        CRC32 sum = new CRC32();
        sum.update(input.getBytes(UTF_8));
        Result result = run("--host", "node2:2", "--tag-output", Scenario.class.getName(), "streams")
                .input(input)
                .run()
                .succeeded();
        assertThat(result.err().lines()).contains("[0] read " + sum.getValue(), "[1] read 0");
        assertThat(result.lines()).hasSize(2 * Scenario.LINES);
        for (int rank : List.of(0, 1)) {
            String tag = "[" + rank + "] ";
            assertThat(result.lines().stream()
                            .filter(line -> line.startsWith(tag))
                            .toList())
                    .isEqualTo(IntStream.range(0, Scenario.LINES)
                            .mapToObj(number -> tag + Scenario.line(rank, number))
                            .toList());
        }
    }

    @Test
    @Needs(Tool.SCRIPT)
    void aJobInTheBackgroundOfATerminalIsNotStoppedForReadingIt() {
        cluster.write("background", "set -m; \"$BIN/tutti\" run --host node2 -cp \"$CLASSES\" \"$MAIN\" & wait $!");

        Result result = cluster.host("node1")
                .command("script", "-qec", "bash background", "/dev/null")
                .cached()
                .env("BIN", Checkout.distribution().resolve("bin"))
                .env("CLASSES", Checks.CLASSES)
                .env("MAIN", Report.class.getName())
                .run();

        assertThat(result.succeeded().out()).contains(Report.line(0, 1, "node2", 1));
    }

    @Test
    void theRankThatThrewIsBlamedWithItsHost() {
        Result result = run("--host", "node1,node2", Scenario.class.getName(), "throw")
                .run()
                .exitedWith(1);
        assertThat(result.err())
                .contains("at " + Scenario.class.getName())
                .contains("tutti: rank 1 failed: java.lang.IllegalStateException: the last rank's own fault")
                .contains("the host of rank 1 was node2")
                .doesNotContain("RankFailedException");
    }

    @Test
    void theSecretIsOnNoCommandLineAndAKilledLauncherLeavesNothing() throws IOException {
        try (Running job = stay()) {
            String secret = Files.readString(cluster.folder().resolve("secret-0"));
            assertThat(secret).hasSizeGreaterThan(31);
            assertThat(cluster.hosts().stream()
                            .flatMap(host -> host.processes().stream())
                            .map(SshIT::commandLine))
                    .anyMatch(line -> line.contains("RankMain"))
                    .noneMatch(line -> line.contains(secret));
            process("node1", "launcher.command.Main").destroyForcibly();
            job.await();
        }
    }

    @Test
    void aHostWhoseAgentDiesEndsTheJob() {
        try (Running job = stay()) {
            process("node3", "--agent").destroyForcibly();
            Result result = job.await();
            assertThat(result.status()).isNotZero();
            assertThat(result.err()).contains("rank 1 was lost with the host node3");
        }
    }

    @Test
    void withKeepGoingAJobOutlivesAHostAndReplacesItsRankOnASpareOne() {
        try (Running job = run(
                        "--keep-going", "-n", 2, "--host", "node1,node3,node2:2", Scenario.class.getName(), "outlive")
                .start()) {
            job.awaitOutput(out -> out.lines().count() == 2);
            process("node3", "--agent").destroyForcibly();
            Result result = job.await().succeeded();
            assertThat(result.lines()).contains("rank 0 outlived rank 1", "the newcomer is on node2");
            assertThat(result.out()).contains("on node2, there is no folder");
            assertThat(result.err()).contains("rank 1 was lost with the host node3");
        }
    }

    @Test
    void aHostThatCannotBeReachedIsNamed() {
        Result result =
                run("--host", "node1,nowhere", Report.class.getName()).run().exitedWith(255);
        assertThat(result.err()).contains("Could not resolve hostname", "could not start on the host nowhere");
    }

    @Test
    void classesThatAHostLacksAreNamed() {
        cluster.host("node1").shell("cp -r '" + Checks.CLASSES + "' tmp/only-here");
        Result result = cluster.host("node1")
                .tutti("run", "--host", "node2", "-cp", "tmp/only-here", Report.class.getName())
                .run();
        cluster.host("node1").shell("rm -r tmp/only-here");
        assertThat(result.exitedWith(2).err()).contains("on node2, there is no class", "same path on every host");
    }

    @Test
    void aHostWithoutSlotsGetsARankForEachOfItsCores() {
        cluster.write("bare", "node2\n");
        // The command that stands for ssh confines the other host to one core, and tells OpenMP otherwise.
        cluster.write(
                "one-core",
                "host=$1; exec ssh \"$host\" \"OMP_NUM_THREADS=3 taskset -c $(taskset -cp $$ | sed 's/.*: //; s/[,-].*//') $2\"");
        Checks.ranOn(
                run("--hostfile", "bare", "--ssh", "sh one-core", Report.class.getName())
                        .run(),
                "node2");
    }
}
