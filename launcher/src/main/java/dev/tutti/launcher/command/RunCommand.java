package dev.tutti.launcher.command;

import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.Supervisor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run a program as a job of several ranks.",
        footer = "%nSeveral programs form one job as in: tutti run -n 1 Master.java : -n 4 Worker.java",
        preprocessor = RunCommand.Rewriter.class)
final class RunCommand implements Callable<Integer> {
    @Mixin
    private LaunchOptions launch = new LaunchOptions(Runtime.getRuntime().availableProcessors());

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Mixin
    private DialectOption api = new DialectOption();

    @Mixin
    private SupervisorOptions supervision = new SupervisorOptions();

    @Mixin
    private DebugOption debug = new DebugOption();

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            description = "App.java, app.jar, a main class, or java [options] Main.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    /** The words of the programs after the first. */
    private List<List<String>> laterParts = List.of();

    /** Leaves the parser the first program's part of the {@link LaunchLine}. */
    static final class Rewriter implements IParameterPreprocessor {
        @Override
        public boolean preprocess(Stack<String> words, CommandSpec run, ArgSpec unused, Map<String, Object> info) {
            LaunchLine line = new LaunchLine(run, words.reversed());
            List<List<String>> parts = line.parts();
            words.clear();
            words.addAll(parts.getFirst().reversed());
            RunCommand command = (RunCommand) run.userObject();
            command.laterParts = parts.subList(1, parts.size());
            command.launch.warnings.ignored.addAll(line.ignored());
            return false;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        int status = run();
        if (status == 0) {
            StartupCache.current().ifPresent(StartupCache::makeInBackground);
        }
        return status;
    }

    private int run() throws IOException, InterruptedException {
        launch.first.check();
        try (Supervisor supervisor = new Supervisor()) {
            CommandResolver resolver =
                    new CommandResolver(launch.first.jvmOptions, debug.jvmOptions(), api, supervisor.folder());
            List<String> command = new ArrayList<>(List.of(name));
            command.addAll(arguments);
            List<ProgramOptions> options = new ArrayList<>(List.of(launch.first));
            // Each program's number of ranks is known only once the job is placed.
            List<AppContext> programs = new ArrayList<>();
            programs.add(resolver.resolve(
                    0, command, List.of(), settings.givenClassPath(launch.first.directory), launch.first.directory));
            for (List<String> part : laterParts) {
                LaterProgram later = LaterProgram.parse(part);
                options.add(later.options);
                programs.add(resolver.resolve(
                        0,
                        later.command,
                        later.options.jvmOptions,
                        later.classPath(settings),
                        later.options.directory));
            }
            supervision.applyTo(supervisor);
            JobPlan plan = launch.plan(options, programs, resolver, settings);
            debug.check(plan.ranks());
            return launch.run(supervisor, plan);
        }
    }
}
