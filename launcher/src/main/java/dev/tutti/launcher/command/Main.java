package dev.tutti.launcher.command;

import dev.tutti.launcher.remote.Agent;
import java.io.File;

/** What {@code bin/tutti} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // A scheduler may pass TMPDIR on to hosts that lack it, or its name may be one that the JVM cannot decode.
        if (!new File(System.getProperty("java.io.tmpdir")).isDirectory()) {
            System.setProperty("java.io.tmpdir", "/tmp");
        }
        boolean agent = arguments.length == 1 && arguments[0].equals(Agent.FLAG);
        System.exit(agent ? Agent.serve() : TuttiCommand.execute(arguments));
    }
}
