package dev.tutti.launcher.command;

import dev.tutti.launcher.info.Inventory;
import dev.tutti.launcher.info.JsonReport;
import dev.tutti.launcher.info.TextReport;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "info", description = "Show the components, and each parameter's value, default and source.")
final class InfoCommand implements Callable<Integer> {
    @Option(names = "--param", paramLabel = "PREFIX", description = "Show only the parameters whose names start so.")
    private @Nullable String prefix;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(names = "--names", description = "Print only the parameters' names.")
    private boolean names;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException {
        Inventory inventory = settings.resolve(settings.classPath(), List.of(), all -> Inventory.of(all, prefix));
        if (names) {
            inventory.settings().forEach(setting -> System.out.println(setting.name()));
        } else if (json) {
            System.out.print(JsonReport.of(TuttiCommand.Version.number(), inventory));
        } else {
            System.out.print(TextReport.of(inventory));
        }
        return 0;
    }
}
