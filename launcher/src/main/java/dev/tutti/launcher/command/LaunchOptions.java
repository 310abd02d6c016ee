package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.ApplicationResolver;
import dev.tutti.launcher.job.CpuBinding;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.Supervisor;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.Program;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that start ranks. */
public final class LaunchOptions {
    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "RANKS",
            description =
                    "The number of ranks (default: one for each slot of the hosts, else for each core; for bench, 2).")
    private @Nullable Integer asked;

    @Option(names = "-J", paramLabel = "OPTION", description = "Give each rank's JVM an option, as in -J-Xmx2g.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--tag-output", description = "Start each line of output with its rank, as in [3].")
    private boolean tagOutput;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "core|none",
            description = "Keep each rank on its own share of the cores, or let it move (the default).")
    private CpuBinding.To binding = CpuBinding.To.NONE;

    @Mixin
    private HostOptions where = new HostOptions();

    private int ranks;

    public LaunchOptions(int defaultRanks) {
        ranks = defaultRanks;
    }

    public int ranks() {
        return ranks;
    }

    List<String> jvmOptions() {
        return jvmOptions;
    }

    @Nullable
    Path directory() {
        return where.directory();
    }

    /** Checks the options, and decides where each rank runs. */
    public void check() throws IOException, InterruptedException {
        for (String option : jvmOptions) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new UsageException("-J " + option + ": not a JVM option. Write each as one word, as in -J-Xmx2g"
                        + " or -J--add-modules=jdk.incubator.vector.");
            }
        }
        ranks = where.place(asked, ranks);
    }

    /** Checks every source of settings as the ranks would see it, and uses the result. */
    public <T> T resolve(SettingOptions settings, Function<Configuration, T> use) throws IOException {
        return settings.resolve(settings.classPath(), jvmOptions, use);
    }

    /** Runs a program of {@code lib/tools} as a job, and returns the launcher's exit status. */
    public int runTool(Class<?> main, List<String> arguments, SettingOptions settings)
            throws IOException, InterruptedException {
        Program program = new Program(main.getName(), Distribution.tools().then(settings.classPath()));
        try (Supervisor supervisor = new Supervisor()) {
            AppContext application = new AppContext(ranks, program, arguments, jvmOptions, Map.of(), directory());
            return run(supervisor, application, ApplicationResolver.NONE, settings);
        }
    }

    /** Runs the job, and returns the launcher's exit status. */
    int run(Supervisor supervisor, AppContext application, ApplicationResolver resolver, SettingOptions settings)
            throws IOException, InterruptedException {
        JobPlan plan = plan(application, resolver, settings);
        return supervisor.run(plan, where.hosts(plan, supervisor.folder()));
    }

    /** Checks all settings, so that no rank starts with a bad one. */
    private JobPlan plan(AppContext application, ApplicationResolver resolver, SettingOptions settings)
            throws IOException {
        Map<String, String> environment = new HashMap<>();
        PortRange ports =
                settings.resolve(application.program().classPath(), application.jvmOptions(), configuration -> {
                    environment.putAll(configuration.exports());
                    environment.putAll(where.exported());
                    environment.putAll(configuration.rankEnvironment());
                    return JobParameters.portRange(configuration);
                });
        return new JobPlan(List.of(application.withVariables(binding.addTo(environment))), resolver, ports, tagOutput);
    }
}
