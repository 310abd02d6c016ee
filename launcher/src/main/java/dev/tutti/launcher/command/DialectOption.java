package dev.tutti.launcher.command;

import dev.tutti.launcher.program.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of what {@code import mpi.*} means. */
final class DialectOption {
    @Option(
            names = "--api",
            paramLabel = "mpi|mpj",
            description = "Whose package mpi a program sees: Open MPI's (the default) or MPJ Express's.")
    private @Nullable Dialect given;

    /** Set by the stand-in for mpirun, which starts programs of either dialect with only their own arguments. */
    @Option(names = "--as-mpirun", hidden = true)
    private boolean asMpirun;

    Dialect dialect() {
        return given == null ? Dialect.MPI : given;
    }

    /** Returns null if the dialect is to be found from the program. */
    @Nullable
    Dialect ofProgram() {
        return asMpirun ? given : dialect();
    }

    List<String> jvmOptions() {
        return asMpirun ? List.of() : dialect().jvmOptions();
    }
}
