package dev.tutti.launcher.command;

import dev.tutti.launcher.job.Supervisor;
import dev.tutti.launcher.program.Program;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a program as a job of several ranks.")
final class RunCommand implements Callable<Integer> {
    @Mixin
    private LaunchOptions launch = new LaunchOptions(Runtime.getRuntime().availableProcessors());

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Parameters(index = "0", paramLabel = "PROGRAM", description = "App.java, app.jar, or the name of a main class.")
    private String name = "";

    @Parameters(index = "1..*", paramLabel = "ARG", description = "The program's arguments.")
    private List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        launch.check();
        try (Supervisor supervisor = new Supervisor()) {
            Program program = Program.resolve(
                    name,
                    settings.givenClassPath(),
                    launch.jvmOptions(),
                    supervisor.folder().classes());
            return supervisor.run(launch.plan(program, arguments, settings));
        }
    }
}
