package dev.tutti.launcher.job;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.rank.RankMain;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts ranks on this machine, each in a JVM with its share of the memory and cores. */
public final class LocalHost {
    /** The rest is left for the JVMs themselves, native buffers and the system. */
    private static final double PERCENT_FOR_HEAPS = 75;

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
    private final JobPlan plan;
    private final JobFolder folder;
    private final @Nullable File directory;
    private final List<String> java = new ArrayList<>();
    private final CpuBinding binding;

    /**
     * @param ranks how many of the job's are on this machine
     * @param directory where they work, if not where this process does
     */
    public LocalHost(JobPlan plan, int ranks, JobFolder folder, @Nullable Path directory) {
        if (directory != null && !Files.isDirectory(directory)) {
            throw new UsageException("there is no folder " + directory.toAbsolutePath() + " for --wdir.");
        }
        this.directory = directory == null ? null : directory.toFile();
        this.plan = plan;
        this.folder = folder;
        java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.add("--enable-native-access=ALL-UNNAMED");
        java.add("-XX:MaxRAMPercentage=" + Math.max(0.01, PERCENT_FOR_HEAPS / ranks));
        // The JVM picks its collector by this count (serial for one core), so no flag of ours conflicts with a user's.
        java.add("-XX:ActiveProcessorCount=" + Math.max(1, cores / ranks));
        if (ranks > CROWDED * cores) {
            java.addAll(CROWDED_OPTIONS);
        }
        // Of two values for one option, the JVM takes the later.
        java.addAll(plan.jvmOptions());
        ClassPath classPath = Distribution.forRanks(plan.program().classPath());
        java.addAll(StartupCache.rankOptions(plan.jvmOptions(), PERCENT_FOR_HEAPS / ranks, classPath));
        java.add("-cp");
        java.add(classPath.toString());
        binding = new CpuBinding(plan.environment(), ranks);
    }

    /** Only rank 0 gets the input. */
    public Process start(int rank, Map<String, String> rendezvous, Redirect input) throws IOException {
        List<String> command = new ArrayList<>(java);
        command.addAll(RankMain.command(folder, rank, plan.program().mainClass()));
        command.addAll(plan.arguments());
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory).redirectInput(rank == 0 ? input : Redirect.PIPE);
        builder.environment().putAll(plan.environment());
        builder.environment().putAll(rendezvous);
        builder.environment().put("TUTTI_HOST_CORES", Integer.toString(cores));
        Process process = binding.start(builder);
        if (rank != 0) {
            process.getOutputStream().close();
        }
        return process;
    }
}
