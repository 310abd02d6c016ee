package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;

/** What the tests of the several launchers have in common. */
final class Checks {
    static final Path CLASSES = Checkout.ROOT.resolve("system-tests/target/test-classes");

    private Checks() {}

    /** Asserts that {@link Report} ran as one job, with its ranks on these hosts. */
    static void ranOn(Result result, String... hosts) {
        assertThat(result.succeeded().lines()).containsExactlyInAnyOrderElementsOf(reports(hosts));
    }

    static List<String> reports(String... hosts) {
        return IntStream.range(0, hosts.length)
                .mapToObj(rank -> Report.line(
                        rank, hosts.length, hosts[rank], Collections.frequency(List.of(hosts), hosts[rank])))
                .toList();
    }

    /** Waits until a host has no process of a job left, and no temporary file. */
    static void awaitClean(Host host) throws InterruptedException {
        while (host.processes().stream()
                .anyMatch(process -> process.info().command().orElse("").matches(".*/(java|sleep|ssh|srun)"))) {
            Thread.sleep(50);
        }
        assertThat(host.shell("find tmp /dev/shm -mindepth 1")).isEmpty();
    }

    /** Returns the addresses on which a host's JVMs listen, apart from a socket that MPICH lets them inherit. */
    static List<String> listening(Host host) {
        return host.shell("ss -Hltnp")
                .lines()
                .filter(line -> line.contains("\"java\"") && !line.contains("\"mpiexec"))
                .map(line -> line.split("\\s+", -1)[3].replaceAll(":\\d+$|\\[|]|::ffff:", ""))
                .distinct()
                .toList();
    }

    /**
     * Returns the block of docs/clusters.md that is marked as a test's, to run as it stands in the cluster's folder.
     * There the page's program, {@code Sum}, is {@link Report}, and {@code java} is the tests' own.
     */
    static Command recipe(Cluster cluster, Host host, String test) throws IOException {
        String page = Files.readString(Checkout.ROOT.resolve("docs/clusters.md"));
        String mark = "<!-- run by: " + test + " -->\n```sh\n";
        assertThat(page).contains(mark);
        int start = page.indexOf(mark) + mark.length();
        if (!Files.exists(cluster.folder().resolve("tutti"))) {
            Files.createSymbolicLink(
                    cluster.folder().resolve("tutti"), Checkout.distribution().resolve("bin/tutti"));
            Path source = cluster.write(
                    "Sum.java",
                    "class Sum { public static void main(String[] a) throws Exception { " + Report.class.getName()
                            + ".main(a); } }");
            Path classes = cluster.folder().resolve("classes");
            Command.of("cp", "-r", CLASSES, classes).run().succeeded();
            assertThat(ToolProvider.findFirst("javac")
                            .orElseThrow()
                            .run(
                                    System.out,
                                    System.err,
                                    "-proc:none",
                                    "-cp",
                                    CLASSES.toString(),
                                    "-d",
                                    classes.toString(),
                                    source.toString()))
                    .isZero();
        }
        return host.command("bash", "-euc", page.substring(start, page.indexOf("```", start)))
                .cached()
                .env("PATH", Path.of(System.getProperty("java.home"), "bin") + ":" + Tool.PATH);
    }
}
