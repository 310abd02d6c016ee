package dev.tutti.tools.command;

import dev.tutti.launcher.command.SettingOptions;
import dev.tutti.launcher.command.Subcommand;
import dev.tutti.tools.info.InfoListing;
import dev.tutti.tools.info.JsonReport;
import dev.tutti.tools.info.TextReport;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "info", description = "Show the components, and each parameter's value, default and source.")
public final class InfoCommand implements Subcommand {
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
        InfoListing listing = settings.resolve(all -> InfoListing.of(all, prefix));
        if (names) {
            listing.settings().forEach(setting -> System.out.println(setting.name()));
        } else if (json) {
            System.out.print(
                    JsonReport.of(String.valueOf(getClass().getPackage().getImplementationVersion()), listing));
        } else {
            System.out.print(TextReport.of(listing));
        }
        return 0;
    }
}
