package dev.tutti.launcher.job;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.ModulePath;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.rank.RankMain;
import dev.tutti.launcher.signals.LocalRanks;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** Starts ranks on this machine, each in a JVM with its share of the memory and cores. */
public final class LocalHost {
    /** The rest is left for the JVMs themselves, native buffers and the system. */
    private static final double PERCENT_FOR_HEAPS = 75;

    private static final String PROCESSOR_COUNT = "-XX:ActiveProcessorCount=";

    /** With more ranks than this for each core, a job's start is bound by the processor. */
    private static final int CROWDED = 4;

    /**
     * A JVM compiles early, since it expects an idle core for that. On a crowded host a third of the start would go into
     * compiling code that is done by then. The last option lets the ranks share the pages of the start-up cache, which
     * each would otherwise rewrite for an address of its own.
     */
    private static final List<String> CROWDED_OPTIONS = List.of(
            "-XX:CompileThresholdScaling=20",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-AOTReplayTraining",
            "-XX:ArchiveRelocationMode=0");

    private final int cores = Runtime.getRuntime().availableProcessors();
    private final JobFolder folder;
    private final LocalRanks running = new LocalRanks();

    /** Weak, since a job may spawn any number of programs. Guarded by this, as is the count of ranks. */
    private final Map<AppContext, List<String>> javaCommands = new WeakHashMap<>();

    private int ranks;

    /** @param ranks how many of the job's are on this machine */
    public LocalHost(int ranks, JobFolder folder) {
        this.ranks = ranks;
        this.folder = folder;
    }

    /** Gives the ranks that start from now on another share of the machine. Those that run keep theirs. */
    public synchronized void divideAmong(int sharers) {
        if (sharers != ranks) {
            ranks = sharers;
            javaCommands.clear();
        }
    }

    /** Checks that an application can run here, and returns its ranks' command line up to the main class. */
    public synchronized List<String> prepare(AppContext application) throws IOException {
        List<String> java = javaCommands.get(application);
        if (java == null) {
            java = javaCommand(application);
            javaCommands.put(application, java);
        }
        return java;
    }

    private List<String> javaCommand(AppContext application) throws IOException {
        Path directory = application.directory();
        if (directory != null && !Files.isDirectory(directory)) {
            throw new UsageException("there is no folder " + directory.toAbsolutePath() + " for --wdir.");
        }
        List<String> java = new ArrayList<>();
        java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.add("--enable-native-access=ALL-UNNAMED");
        java.add("-XX:MaxRAMPercentage=" + Math.max(0.01, PERCENT_FOR_HEAPS / ranks));
        // The JVM picks its collector by this count (serial for one core), so no flag of ours conflicts with a user's.
        java.add(PROCESSOR_COUNT + Math.max(1, cores / ranks));
        if (ranks > CROWDED * cores) {
            java.addAll(CROWDED_OPTIONS);
        }
        // Of two values for one option, the JVM takes the later.
        java.addAll(application.jvmOptions());
        ClassPath classPath = Distribution.forRanks(application.program().classPath());
        java.addAll(StartupCache.rankOptions(application.jvmOptions(), PERCENT_FOR_HEAPS / ranks, classPath));
        java.add("-cp");
        ModulePath modules = ModulePath.of(application.jvmOptions(), directory == null ? Path.of("") : directory);
        java.add(folder.withoutColons(classPath.without(modules.locations())).toString());
        return java;
    }

    /** A rank that is bound to fewer processors than its share is shown only that many. */
    private synchronized List<String> command(AppContext application, int bound) throws IOException {
        List<String> command = new ArrayList<>(prepare(application));
        if (bound > 0 && bound < cores / ranks) {
            command.set(command.indexOf(PROCESSOR_COUNT + cores / ranks), PROCESSOR_COUNT + bound);
        }
        return command;
    }

    /** Only rank 0 gets the input. */
    public Process start(int rank, AppContext application, Map<String, String> rendezvous, Redirect input)
            throws IOException {
        List<String> command = command(application, CpuBinding.processors(rendezvous));
        boolean debugged = Debugging.isWanted(rank, application);
        if (debugged) {
            // The JVM takes no start-up cache under a debugger.
            command.removeIf(option -> option.startsWith("-XX:AOTCache="));
            command.add(1, Debugging.AGENT);
        }
        command.addAll(RankMain.command(folder, rank, application.program().mainClass()));
        command.addAll(application.arguments());
        Path directory = application.directory();
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory == null ? null : directory.toFile())
                .redirectInput(rank == 0 ? input : Redirect.PIPE);
        Map<String, String> variables = new HashMap<>(application.environment());
        variables.putAll(rendezvous);
        variables.put("TUTTI_HOST_CORES", Integer.toString(cores));
        if (directory != null) {
            variables.put("PWD", directory.toRealPath().toString());
        }
        RankEnvironment.add(variables, builder.environment());
        Process process = running.start(() -> CpuBinding.start(builder));
        if (rank != 0) {
            process.getOutputStream().close();
        }
        if (debugged) {
            CleanUpShell.startFor(process, folder);
            Debugging.announce(rank, process, variables.get(Debugging.HOST));
        }
        return process;
    }

    /** Sends a signal, such as {@code USR1}, to the ranks. Any thread may call it. */
    public void signal(String name) {
        running.signal(name);
    }
}
