package dev.tutti.launcher;

import dev.tutti.launcher.command.TuttiCommand;

/** What {@code bin/tutti} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(TuttiCommand.commandLine().execute(arguments));
    }
}
