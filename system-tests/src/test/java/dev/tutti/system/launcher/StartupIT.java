package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class StartupIT {
    private static final String CLASSES =
            Checkout.ROOT.resolve("system-tests/target/test-classes").toString();

    /** Prints whether its JVM accepted a cache, and where it may run. */
    static final class Probe {
        public static void main(String[] arguments) throws IOException {
            try (Job job = Tutti.join()) {
                boolean given = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                        .anyMatch(option -> option.startsWith("-XX:AOTCache="));
                boolean mapped = Files.readString(Path.of("/proc/self/maps")).contains("/ranks.aot");
                System.out.println(job.world().rank() + " " + given + " " + mapped + " " + allowedProcessors());
            }
        }

        static String allowedProcessors() throws IOException {
            return Files.readString(Path.of("/proc/self/status"))
                    .replaceFirst("(?s).*Cpus_allowed_list:\\s*(\\S+).*", "$1");
        }
    }

    @Test
    @Timeout(400)
    @Tag("slow")
    void theFirstJobLeavesACacheThatServesLaterOnesUntilAJarChanges(@TempDir Path folder) throws Exception {
        Path home = folder.resolve("my home");
        Path cache = folder.resolve("my cache");
        Command.of("cp", "-a", Checkout.distribution(), home).run().succeeded();

        // At the lowest priority, the maker would starve on a busy machine.
        Path nice = Files.writeString(folder.resolve("nice"), "#!/bin/sh\nshift 2\nexec \"$@\"\n");
        assertThat(nice.toFile().setExecutable(true)).isTrue();
        Command first = job(home, cache, Probe.class).env("PATH", folder + ":" + System.getenv("PATH"));
        assertThat(first.run().succeeded().out()).startsWith("0 false false");
        while (madeCaches(cache).isEmpty()) {
            Thread.sleep(100);
        }
        assertThat(probe(home, cache, "-J-Xmx64m", "-J-Dsome=thing", "-J-XX:+UseG1GC")
                        .out())
                .startsWith("0 true true");
        assertThat(job(home, cache, LaunchersMappings.class).run().succeeded().out())
                .contains("/launcher.aot");
        Path source = Files.writeString(folder.resolve("Source.java"), """
                void main() throws IOException {
                    long launcher = ProcessHandle.current().parent().orElseThrow().pid();
                    IO.print(Files.readString(Path.of("/proc/" + launcher + "/maps")));
                }
                """);
        assertThat(Command.of(home.resolve("bin/tutti"), "run", "-n", 1, source)
                        .env("TUTTI_CACHE", cache)
                        .run()
                        .succeeded()
                        .out())
                .contains("/source-launcher.aot");
        assertThat(probe(home, cache, "-J-XX:+UseZGC").out()).startsWith("0 false false");

        Path jar;
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            jar = jars.filter(file -> file.toString().contains("tutti-runtime"))
                    .findFirst()
                    .orElseThrow();
        }
        // The first entry's time of day, which leaves the jar's length, date and classes as they were.
        FileTime date = Files.getLastModifiedTime(jar);
        byte[] bytes = Files.readAllBytes(jar);
        bytes[10] ^= 1;
        Files.setLastModifiedTime(Files.write(jar, bytes), date);
        // A job that fails starts no maker that would outlive this test.
        assertThat(job(home, cache, Failing.class).run().exitedWith(3).out()).startsWith("0 false false");
    }

    static final class LaunchersMappings {
        public static void main(String[] arguments) throws IOException {
            long launcher = ProcessHandle.current().parent().orElseThrow().pid();
            System.out.print(Files.readString(Path.of("/proc/" + launcher + "/maps")));
        }
    }

    static final class Failing {
        public static void main(String[] arguments) throws IOException {
            Probe.main(arguments);
            System.exit(3);
        }
    }

    @Test
    void theCacheHoldsNoMachineCodeThatAnotherProcessorMightLack() {
        Result result = Command.shell("""
                        "$JAVA_HOME/bin/java" -XX:AOTCache="$(echo "$CACHE"/*/launcher.aot)" -Xlog:aot+codecache+init \\
                            -XX:+UseSerialGC --enable-native-access=ALL-UNNAMED -cp "$LIB/*:$LIB/launcher/*" -version
                        """)
                .env("CACHE", Checkout.startupCache())
                .env("LIB", Checkout.distribution().resolve("lib"))
                .run();
        assertThat(result.succeeded().out()).contains("AOT Code Cache is empty");
    }

    @Test
    void aJobOnOneHostLoadsNeitherTheToolsNorJacksonNorTls(@TempDir Path folder) throws IOException {
        Path rules = Files.writeString(folder.resolve("classic.conf"), "1 6 1 2 1 0 1 0 0");
        Result result = Scenarios.run(
                        2,
                        "bcast 100",
                        "--mca",
                        "transport",
                        "tcp",
                        "--mca",
                        "coll_tuned_dynamic_rules_filename",
                        rules)
                .env("JAVA_TOOL_OPTIONS", "-Xlog:class+load,class+path:file=" + folder.resolve("%p.log"))
                .run();

        result.succeeded();
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files.filter(file -> !file.equals(rules)))
                    .as("the logs of the launcher and of two ranks")
                    .hasSize(3)
                    .allSatisfy(log -> assertThat(log)
                            .content()
                            .contains("dev.tutti.coll.tuned.rules.ClassicReader")
                            .doesNotContain(
                                    "com.fasterxml", "dev.tutti.tools", "lib/tools", "javax.net.ssl", "transport.tls"));
        }
    }

    @Test
    void aCacheThatCannotBeWrittenStopsNoJobButIsNamedOnRequest(@TempDir Path folder) throws IOException {
        Path file = Files.createFile(folder.resolve("a file"));
        assertThat(probe(Checkout.distribution(), file).out()).startsWith("0 false false");
        assertThat(Command.tutti("cache")
                        .env("TUTTI_CACHE", file)
                        .run()
                        .exitedWith(1)
                        .err())
                .contains("a file");
    }

    @Test
    void boundRanksDivideTheLaunchersProcessorsAndOthersKeepThemAll() throws IOException {
        String all = Probe.allowedProcessors();
        List<Integer> every = expand(all).toList();
        List<List<Integer>> shares = Command.tutti(
                        "run", "-n", 2, "--bind-to", "core", "-cp", CLASSES, Probe.class.getName())
                .run()
                .succeeded()
                .lines()
                .stream()
                .map(line -> expand(line.substring(line.lastIndexOf(' ') + 1)).toList())
                .toList();
        assertThat(shares)
                .hasSize(2)
                .allSatisfy(share ->
                        assertThat(share).hasSizeBetween(Math.max(1, every.size() / 2), Math.ceilDiv(every.size(), 2)));
        assertThat(shares.stream().flatMap(List::stream).distinct()).containsExactlyInAnyOrderElementsOf(every);
        assertThat(probe(Checkout.distribution(), Path.of("off")).out()).endsWith(" " + all + "\n");
    }

    private static Stream<Integer> expand(String list) {
        return Stream.of(list.split(","))
                .map(range -> range.split("-"))
                .flatMap(ends -> Stream.iterate(
                        Integer.parseInt(ends[0]),
                        number -> number <= Integer.parseInt(ends[ends.length - 1]),
                        number -> number + 1));
    }

    private static Result probe(Path home, Path cache, String... options) {
        Result result = job(home, cache, Probe.class, options).run().succeeded();
        assertThat(result.err()).isEmpty();
        return result;
    }

    private static Command job(Path home, Path cache, Class<?> main, String... options) {
        Object[] words = Stream.of(
                        Stream.of(home.resolve("bin/tutti").toString(), "run", "-n", "1", "-cp", CLASSES),
                        Stream.of(options),
                        Stream.of(main.getName()))
                .flatMap(part -> part)
                .toArray();
        return Command.of(words).env("TUTTI_CACHE", cache);
    }

    /** Returns the caches that are whole, and whose maker has cleared up. */
    private static List<Path> madeCaches(Path cache) throws IOException {
        try (Stream<Path> folders = Files.list(cache)) {
            return folders.filter(folder -> Files.exists(folder.resolve("launcher.aot"))
                            && List.of(folder.toFile().list()).stream().noneMatch(name -> name.startsWith("draft")))
                    .toList();
        }
    }
}
