package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.program.Program;
import dev.tutti.mca.Configuration;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options of the commands that start ranks. */
final class LaunchOptions {
    /** Each is a JVM, so a slip of the finger could bring the machine down. */
    private static final int MOST_RANKS = 1024;

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "RANKS",
            description = "The number of ranks (default: one for each core; for bench, 2).")
    private int ranks;

    @Option(names = "-J", paramLabel = "OPTION", description = "Give each rank's JVM an option, as in -J-Xmx2g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--tag-output", description = "Start each line of output with its rank, as in [3].")
    private boolean tagOutput;

    LaunchOptions(int defaultRanks) {
        ranks = defaultRanks;
    }

    int ranks() {
        return ranks;
    }

    List<String> jvmOptions() {
        return jvmOptions;
    }

    void addJvmOptions(List<String> options) {
        jvmOptions.addAll(options);
    }

    void check() {
        if (ranks < 1 || ranks > MOST_RANKS) {
            throw new UsageException("-n " + ranks + ": one host runs from 1 to " + MOST_RANKS + " ranks.");
        }
        for (String option : jvmOptions) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new UsageException("-J " + option + ": not a JVM option. Write each as one word, as in -J-Xmx2g"
                        + " or -J--add-modules=jdk.incubator.vector.");
            }
        }
    }

    /** Checks all settings, so that no rank starts with a bad one. */
    JobPlan plan(Program program, List<String> arguments, SettingOptions settings) throws IOException {
        Map<String, String> handoff = settings.resolve(program.classPath(), jvmOptions(), Configuration::handoff);
        return new JobPlan(ranks(), program, arguments, jvmOptions(), handoff, tagOutput);
    }
}
