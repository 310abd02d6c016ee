import org.jspecify.annotations.NullMarked;

/** The {@code tutti} command. It has no API. */
@NullMarked
module dev.tutti.launcher {
    requires dev.tutti;
    requires dev.tutti.base;
    requires dev.tutti.coll.tuned;
    requires dev.tutti.runtime;
    requires dev.tutti.transport;
    requires info.picocli;
    requires java.management;
    requires jdk.compiler;
    requires jdk.management;

    opens dev.tutti.launcher.command to
            info.picocli;
}
