package dev.tutti.launcher.command;

import dev.tutti.launcher.cache.StartupCache;
import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.Supervisor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a program as a job of several ranks.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private LaunchOptions launch = new LaunchOptions(Runtime.getRuntime().availableProcessors());

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Mixin
    private DialectOption api = new DialectOption();

    @Mixin
    private MpirunOptions mpirun = new MpirunOptions();

    @Mixin
    private SupervisorOptions supervision = new SupervisorOptions();

    @Mixin
    private DebugOption debug = new DebugOption();

    @Option(
            names = "--keep-going",
            description = "Let the other ranks run on when one fails, for a program that recovers.")
    private boolean keepGoing;

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            description = "App.java, app.jar, a main class, or java [options] Main.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        int status = run();
        if (status == 0) {
            StartupCache.current().ifPresent(StartupCache::makeInBackground);
        }
        return status;
    }

    private int run() throws IOException, InterruptedException {
        launch.check();
        try (Supervisor supervisor = new Supervisor()) {
            CommandResolver resolver = new CommandResolver(
                    launch.jvmOptions(), debug.jvmOptions(launch.ranks()), api, supervisor.folder());
            List<String> command = new ArrayList<>(List.of(name));
            command.addAll(arguments);
            AppContext application = resolver.resolve(
                    launch.ranks(),
                    command,
                    List.of(),
                    settings.givenClassPath(launch.directory()),
                    launch.directory());
            supervisor.keepGoing(keepGoing);
            supervision.applyTo(supervisor);
            mpirun.timeout().ifPresent(supervisor::stopAfter);
            return launch.run(supervisor, application, resolver, settings);
        }
    }
}
