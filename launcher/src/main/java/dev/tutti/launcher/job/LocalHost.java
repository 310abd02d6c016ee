package dev.tutti.launcher.job;

import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.rank.RankMain;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts ranks on this machine, each in a JVM with its share of the memory and cores. */
final class LocalHost {
    /** The rest is left for the JVMs themselves, native buffers and the system. */
    private static final double PERCENT_FOR_HEAPS = 75;

    private final int cores = Runtime.getRuntime().availableProcessors();
    private final JobPlan plan;
    private final JobFolder folder;
    private final List<String> java = new ArrayList<>();

    LocalHost(JobPlan plan, JobFolder folder) {
        this.plan = plan;
        this.folder = folder;
        java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        java.add("--enable-native-access=ALL-UNNAMED");
        java.add("-XX:MaxRAMPercentage=" + Math.max(0.01, PERCENT_FOR_HEAPS / plan.ranks()));
        // The JVM picks its collector by this count (serial for one core), so no flag of ours conflicts with a user's.
        java.add("-XX:ActiveProcessorCount=" + Math.max(1, cores / plan.ranks()));
        // Of two values for one option, the JVM takes the later.
        java.addAll(plan.jvmOptions());
        java.add("-cp");
        java.add(Distribution.forRanks(plan.program().classPath()).toString());
    }

    Process start(int rank, Map<String, String> rendezvous) throws IOException {
        List<String> command = new ArrayList<>(java);
        command.addAll(RankMain.command(folder, rank, plan.program().mainClass()));
        command.addAll(plan.arguments());
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE);
        builder.environment().putAll(plan.environment());
        builder.environment().putAll(rendezvous);
        builder.environment().put("TUTTI_HOST_CORES", Integer.toString(cores));
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }
}
