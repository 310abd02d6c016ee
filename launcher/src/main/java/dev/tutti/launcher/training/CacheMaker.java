package dev.tutti.launcher.training;

import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.rank.JobFolder;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Makes a {@link StartupCache}: records which classes three small jobs load, and has the JVM store them. */
public final class CacheMaker {
    /** The older caches that are kept. Each takes some 70 MB. */
    private static final int OTHERS_KEPT = 3;

    /** The launcher's cache holds classes alone. */
    private static final List<String> RECORD =
            List.of("-XX:AOTMode=record", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTRecordTraining");

    /** Adapters are machine code for this processor, and hosts with different ones may share a home folder. */
    private static final List<String> CREATE =
            List.of("-XX:AOTMode=create", "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTAdapterCaching");

    private static final List<String> LOOPS_OVER_ELEMENTS = List.of(
            "reduction.*::arrays",
            "reduction.*::apply",
            "reduction.*::inBulk",
            "reduction.*::mixed",
            "reduction.*::segments",
            "memory.*::*Items",
            "memory.*::*Blocks",
            "memory.NativeMemory::move*",
            "transport.Words::*");

    private static final String PROGRAM = """
            import dev.tutti.*;

            void main() {
                try (Job job = Tutti.join()) {
                    IO.println("Rank " + job.world().rank());
                }
            }
            """;

    private final StartupCache cache;
    private final Class<?> launcherMain;
    private final Path draft;

    private CacheMaker(StartupCache cache, Class<?> launcherMain, Path draft) {
        this.cache = cache;
        this.launcherMain = launcherMain;
        this.draft = draft;
    }

    /** Several processes may do this at once. */
    public static void make(StartupCache cache, Class<?> launcherMain) throws IOException, InterruptedException {
        Path draft = Files.createTempDirectory(Files.createDirectories(cache.folder()), "draft-");
        try {
            CacheMaker maker = new CacheMaker(cache, launcherMain, draft);
            maker.makeForRanks();
            maker.makeForLaunchers();
        } finally {
            new JobFolder(draft).delete();
        }
        cache.others().stream()
                .sorted(Comparator.comparingLong(other -> -other.toFile().lastModified()))
                .skip(OTHERS_KEPT)
                .forEach(other -> new JobFolder(other).delete());
    }

    private void makeForRanks() throws IOException, InterruptedException {
        java(
                launcherOptions(),
                List.of(TrainingJob.class.getName()),
                callPathRecordingOptions(),
                List.of("-XX:AOTConfiguration=rank-%p", "-Xmx256m"));
        Path recording;
        try (Stream<Path> files = Files.list(draft)) {
            recording = files.findFirst().orElseThrow(() -> new IOException("the JVM recorded nothing in " + draft));
        }
        String classPath = Distribution.forRanks(ClassPath.of()).toString();
        store(
                List.of(
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx256m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath),
                recording,
                cache.ranks());
    }

    /**
     * Has the cache also note that the methods on the way of a call got no further than the quick compiler, and give each
     * a profile too thin to optimise by. A rank's JVM then compiles them without profiling, which makes them twice as
     * fast, and {@linkplain StartupCache#rankOptions later} optimises only those that a long run keeps busy. The loops
     * over elements, the JDK and the program are compiled as ever.
     */
    private static List<String> callPathRecordingOptions() {
        List<String> options = new ArrayList<>(List.of(
                "-XX:AOTMode=record",
                "-XX:TieredStopAtLevel=2",
                "-XX:CompileThresholdScaling=0.1",
                "-XX:+ProfileInterpreter",
                "-XX:Tier0ProfilingStartPercentage=1",
                "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=compileonly,dev.tutti.*::*"));
        for (String methods : LOOPS_OVER_ELEMENTS) {
            options.add("-XX:CompileCommand=exclude,dev.tutti." + methods);
        }
        return options;
    }

    private void makeForLaunchers() throws IOException, InterruptedException {
        Files.writeString(draft.resolve("Hello.java"), PROGRAM);
        makeForLauncher("Hello.java", cache.sourceLauncher());
        java(List.of(
                "-m",
                "jdk.compiler/com.sun.tools.javac.Main",
                "-cp",
                Distribution.library().toString(),
                "Hello.java"));
        makeForLauncher("Hello", cache.launcher());
    }

    private void makeForLauncher(String program, Path target) throws IOException, InterruptedException {
        java(
                launcherOptions(),
                RECORD,
                List.of("-XX:AOTConfiguration=launcher", launcherMain.getName()),
                List.of("run", "-n", "2", "--mca", "job_verbose", "0", "-cp", ".", program));
        store(launcherOptions(), draft.resolve("launcher"), target);
    }

    private void store(List<String> options, Path recording, Path target) throws IOException, InterruptedException {
        java(options, CREATE, List.of("-XX:AOTConfiguration=" + recording.getFileName(), "-XX:AOTCache=new"));
        Files.move(draft.resolve("new"), target, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Returns this JVM's own options, without the one that would make a training job start another. */
    private static List<String> launcherOptions() {
        return Stream.concat(
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(option -> !option.startsWith("-XX:AOT")
                                        && !option.startsWith("-D" + StartupCache.PROPERTY)),
                        Stream.of("-cp", System.getProperty("java.class.path")))
                .toList();
    }

    @SafeVarargs
    private void java(List<String>... parts) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        for (List<String> part : parts) {
            command.addAll(part);
        }
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(draft.toFile()).redirectErrorStream(true);
        // A user's settings, plugins, classes and cluster are no part of the cache.
        builder.environment().keySet().retainAll(List.of("PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH"));
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("cannot make the start-up cache:\n" + output);
        }
    }
}
