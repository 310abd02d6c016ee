package dev.tutti.launcher.command;

import java.util.concurrent.Callable;

/** A picocli command that another module adds to {@code tutti}, as a service. It returns the exit status. */
public interface Subcommand extends Callable<Integer> {}
