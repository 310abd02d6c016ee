import org.jspecify.annotations.NullMarked;

/** The commands of {@code tutti} that inspect, measure and simulate. It has no API. */
@NullMarked
module dev.tutti.tools {
    requires com.fasterxml.jackson.core;
    requires dev.tutti;
    requires dev.tutti.base;
    requires dev.tutti.coll.tuned;
    requires dev.tutti.launcher;
    requires dev.tutti.runtime;
    requires dev.tutti.transport;
    requires info.picocli;
    requires java.management;
    requires jdk.management;

    opens dev.tutti.tools.command to
            info.picocli;

    provides dev.tutti.launcher.command.Subcommand with
            dev.tutti.tools.command.InfoCommand,
            dev.tutti.tools.command.ExplainCommand,
            dev.tutti.tools.command.BenchCommand,
            dev.tutti.tools.command.TuneCommand,
            dev.tutti.tools.command.SimulateCommand;
}
