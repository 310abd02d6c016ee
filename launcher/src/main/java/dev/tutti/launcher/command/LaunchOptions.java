package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.ApplicationResolver;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.Supervisor;
import dev.tutti.launcher.placement.Placement;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.program.Program;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that start ranks. */
public final class LaunchOptions {
    @Mixin
    ProgramOptions first = new ProgramOptions();

    @Mixin
    private HostOptions where = new HostOptions();

    /** MPICH's {@code -genv}, which holds for all programs wherever it stands. */
    @Option(names = "--job-env", hidden = true)
    private List<String> jobExports = new ArrayList<>();

    @Option(names = "--tag-output", description = "Start each line of output with its rank, as in [3].")
    private boolean tagOutput;

    @Option(names = "--do-not-launch", description = "Check the settings, show where the ranks would run, and stop.")
    private boolean dryRun;

    @Option(
            names = {"-q", "--quiet"},
            description = "Do not warn of options and parameters that have no effect.")
    private boolean quiet;

    final Warnings warnings = new Warnings();
    private final int defaultRanks;
    private @Nullable Placement placement;

    /** What a program's ranks get from the parameters, and what the launcher does. */
    private record Resolved(Map<String, String> environment, PortRange ports, Map<String, String> launchParameters) {}

    public LaunchOptions(int defaultRanks) {
        this.defaultRanks = defaultRanks;
    }

    /** Checks the options of a tool's job, and decides where each rank runs. */
    public void check(SettingOptions settings) throws IOException, InterruptedException {
        first.check();
        placement =
                where.place(List.of(first), defaultRanks, resolve(settings, Configuration::launchParameters), warnings);
    }

    /** Returns how many ranks {@link #check} has placed. */
    public int ranks() {
        return Objects.requireNonNull(placement).sizes().getFirst();
    }

    /** Checks every source of settings as the ranks would see it, and uses the result. */
    public <T> T resolve(SettingOptions settings, Function<Configuration, T> use) throws IOException {
        return settings.resolve(settings.classPath(), first.jvmOptions, exported(first), warnings, use);
    }

    /** Runs a program of {@code lib/tools} as a job, and returns the launcher's exit status. */
    public int runTool(Class<?> main, List<String> arguments, SettingOptions settings)
            throws IOException, InterruptedException {
        Program program = new Program(main.getName(), Distribution.tools().then(settings.classPath()));
        try (Supervisor supervisor = new Supervisor()) {
            AppContext tool = new AppContext(ranks(), program, arguments, first.jvmOptions, Map.of(), first.directory);
            return run(supervisor, plan(List.of(first), List.of(tool), ApplicationResolver.NONE, settings));
        }
    }

    /**
     * Checks all settings, so that no rank starts with a bad one. Then places the ranks.
     *
     * @param programs one for each of the options, still without its number of ranks and its environment
     */
    JobPlan plan(
            List<ProgramOptions> options,
            List<AppContext> programs,
            ApplicationResolver resolver,
            SettingOptions settings)
            throws IOException, InterruptedException {
        List<Resolved> resolved = new ArrayList<>();
        for (int i = 0; i < programs.size(); i++) {
            resolved.add(resolve(programs.get(i), exported(options.get(i)), settings));
        }
        if (placement == null) {
            placement = where.place(options, defaultRanks, resolved.getFirst().launchParameters(), warnings);
        }
        List<AppContext> applications = new ArrayList<>();
        for (int i = 0; i < programs.size(); i++) {
            applications.add(programs.get(i)
                    .withRanks(placement.sizes().get(i))
                    .withVariables(resolved.get(i).environment()));
        }
        return new JobPlan(applications, resolver, resolved.getFirst().ports(), tagOutput);
    }

    /** Runs the job that {@link #plan} has placed, and returns the launcher's exit status. */
    int run(Supervisor supervisor, JobPlan plan) throws IOException, InterruptedException {
        Placement placed = Objects.requireNonNull(placement);
        if (quiet) {
            warnings.ignored.clear();
        }
        warnings.log();
        for (int rank = 0; (dryRun || where.reportsBindings()) && rank < plan.ranks(); rank++) {
            String program = plan.applications().size() == 1
                    ? ""
                    : ", and runs " + plan.applicationOf(rank).program().mainClass();
            System.err.println("tutti: " + placed.describe(rank) + program);
        }
        return dryRun ? 0 : supervisor.run(plan, where.hosts(plan, placed, supervisor.folder()));
    }

    private Resolved resolve(AppContext program, Map<String, String> exported, SettingOptions settings)
            throws IOException {
        List<String> jvmOptions = new ArrayList<>(program.jvmOptions());
        if (program.directory() != null) {
            // The paths in a JVM's properties start from where it works.
            jvmOptions.addFirst("-Duser.dir=" + program.directory().toAbsolutePath());
        }
        return settings.resolve(program.program().classPath(), jvmOptions, exported, warnings, found -> {
            Map<String, String> environment = new HashMap<>(found.exports());
            String list = LaunchParameter.EXPORTS.in(found.launchParameters());
            if (list != null) {
                export(List.of(list.split(";")), environment);
            }
            environment.putAll(exported);
            environment.putAll(found.rankEnvironment());
            return new Resolved(environment, JobParameters.portRange(found), found.launchParameters());
        });
    }

    /** As in Open MPI 5, the first program's {@code -x} holds for all, and a later one's for that program. */
    private Map<String, String> exported(ProgramOptions program) {
        Map<String, String> variables = new HashMap<>();
        for (List<String> exports : List.of(jobExports, first.exports, program.exports, program.ownExports)) {
            export(exports, variables);
        }
        return variables;
    }

    private void export(List<String> exports, Map<String, String> variables) {
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            if (parts[0].isEmpty()) {
                throw new UsageException(
                        "-x " + export + ": the variable has no name. Write -x NAME or -x NAME=VALUE.");
            }
            String value = parts.length == 2 ? parts[1] : System.getenv(parts[0]);
            if (value == null) {
                warnings.ignored.add("-x " + export + ": there is no such variable");
            } else {
                variables.put(parts[0], value);
            }
        }
    }
}
