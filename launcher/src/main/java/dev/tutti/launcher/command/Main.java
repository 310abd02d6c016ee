package dev.tutti.launcher.command;

import dev.tutti.launcher.remote.Agent;

/** What {@code bin/tutti} starts. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        boolean agent = arguments.length == 1 && arguments[0].equals(Agent.FLAG);
        System.exit(agent ? Agent.serve() : TuttiCommand.execute(arguments));
    }
}
