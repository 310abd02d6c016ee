import org.jspecify.annotations.NullMarked;

/** The {@code tutti} command. It has no API. */
@NullMarked
module dev.tutti.launcher {
    requires com.fasterxml.jackson.core;
    requires dev.tutti;
    requires dev.tutti.runtime;
    requires dev.tutti.transport;
    requires info.picocli;
    requires java.management;
    requires jdk.compiler;
    requires jdk.management;
    requires jdk.unsupported;

    exports dev.tutti.launcher to
            dev.tutti.tools;
    exports dev.tutti.launcher.command to
            dev.tutti.tools;

    opens dev.tutti.launcher.command to
            info.picocli;

    uses dev.tutti.launcher.command.Subcommand;
}
