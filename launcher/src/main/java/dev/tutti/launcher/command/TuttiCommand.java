package dev.tutti.launcher.command;

import dev.tutti.TuttiException;
import dev.tutti.launcher.UsageException;
import dev.tutti.mca.McaException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.ServiceLoader;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The top of the command line, and how its errors are shown. */
@Command(
        name = "tutti",
        description = "Runs and inspects parallel Java programs.",
        mixinStandardHelpOptions = true,
        versionProvider = TuttiCommand.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        sortSynopsis = false,
        usageHelpWidth = 100,
        subcommands = {RunCommand.class, StatusCommand.class})
public final class TuttiCommand {
    private TuttiCommand() {}

    /** Has only {@code run}, as reading every command's annotations would delay each job's start. */
    @Command(name = "tutti", subcommands = RunCommand.class)
    static final class OnlyRun {}

    /** Returns the exit status. */
    public static int execute(String[] arguments) {
        if (arguments.length == 0 || !arguments[0].equals("run")) {
            return wholeCommand().execute(arguments);
        }
        // Only the whole command knows --help, and how to word a mistake.
        return configured(new CommandLine(new OnlyRun()))
                .setParameterExceptionHandler((_, _) -> wholeCommand().execute(arguments))
                .execute(arguments);
    }

    private static CommandLine wholeCommand() {
        CommandLine line = new CommandLine(new TuttiCommand());
        for (Subcommand tool : ServiceLoader.load(Subcommand.class)) {
            line.addSubcommand(tool);
        }
        return configured(line.addSubcommand(new CacheCommand())
                .addSubcommand(new ClasspathCommand())
                .addSubcommand(new HelpCommand()));
    }

    private static CommandLine configured(CommandLine line) {
        line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((error, _) -> showUsageError(error))
                .setExecutionExceptionHandler(TuttiCommand::showFailure);
        // Whatever follows the program is the program's.
        line.getSubcommands().forEach((name, command) -> command.setStopAtPositional(name.equals("run")));
        return line;
    }

    private static int showUsageError(ParameterException error) {
        CommandLine command = error.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("tutti: " + error.getMessage());
        UnmatchedArgumentException.printSuggestions(error, err);
        if (command.getParent() == null) {
            command.usage(err);
        } else {
            err.println("Try 'tutti help " + command.getCommandName() + "'.");
        }
        return UsageException.STATUS;
    }

    private static int showFailure(Exception error, CommandLine command, ParseResult parsed) throws Exception {
        return switch (error) {
            case UsageException _, McaException _, TuttiException _, InvalidPathException _ -> {
                command.getErr().println("tutti: " + error.getMessage());
                yield UsageException.STATUS;
            }
            case IOException _, UncheckedIOException _ -> {
                command.getErr().println("tutti: " + error);
                yield 1;
            }
            default -> throw error;
        };
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"tutti " + TuttiCommand.class.getPackage().getImplementationVersion()};
        }
    }
}
