package dev.tutti.launcher.command;

import dev.tutti.launcher.program.Dialect;
import picocli.CommandLine.Option;

/** The choice of what {@code import mpi.*} means. */
final class DialectOption {
    @Option(
            names = "--api",
            paramLabel = "mpi|mpj",
            description = "Whose package mpi a program sees: Open MPI's (the default) or MPJ Express's.")
    private Dialect dialect = Dialect.MPI;

    Dialect dialect() {
        return dialect;
    }
}
