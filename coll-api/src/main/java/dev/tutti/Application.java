package dev.tutti;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A program for {@link Communicator#spawn} to start.
 *
 * @param ranks how many processes run it
 * @param command the program and its arguments, as {@code tutti run} takes them: {@code App.java}, {@code app.jar}, a main
 *     class on the job's class path, or {@code java [options] Main}
 * @param directory where they work, if not where the job's other ranks do
 */
public record Application(int ranks, List<String> command, Optional<Path> directory) {
    /** Checks the arguments, and copies the command. */
    public Application {
        if (ranks < 1 || ranks > Rendezvous.MAX_SIZE) {
            throw new BadArgumentException("ranks", ranks + " is not from 1 to " + Rendezvous.MAX_SIZE + ".");
        }
        if (command.isEmpty()) {
            throw new BadArgumentException("command", "is empty. Name a source file, a jar or a main class.");
        }
        command = List.copyOf(command);
    }

    /** Returns a program that works where the job's other ranks do. */
    public static Application of(int ranks, String... command) {
        return new Application(ranks, List.of(command), Optional.empty());
    }
}
