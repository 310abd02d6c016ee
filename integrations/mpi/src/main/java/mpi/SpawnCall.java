package mpi;

import dev.tutti.Application;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.TuttiException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of a {@code spawnMultiple}, as the {@link Application}s that Tutti starts. */
final class SpawnCall {
    private static final String DIRECTORY = "wdir";

    private final @Nullable String @Nullable [] commands;
    private final String @Nullable [] @Nullable [] argv;
    private final int @Nullable [] maxprocs;
    private final @Nullable Info @Nullable [] info;

    SpawnCall(
            @Nullable String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info) {
        this.commands = commands;
        this.argv = argv;
        this.maxprocs = maxprocs;
        this.info = info;
    }

    Intercommunicator run(Communicator parents, int root, int @Nullable [] errcodes) {
        int[] codes = errcodes == null ? new int[0] : errcodes;
        try {
            Intercommunicator children = RootedJoin.run(
                    parents,
                    root,
                    this::applications,
                    List.<Application>of(),
                    all -> parents.spawn(all, root),
                    MPI.ERR_SPAWN);
            Arrays.fill(codes, 0, Math.min(codes.length, children.remoteSize()), MPI.SUCCESS);
            return children;
        } catch (TuttiException e) {
            Arrays.fill(codes, MPI.ERR_SPAWN);
            throw e;
        }
    }

    private List<Application> applications() {
        @Nullable String[] programs = MpiArguments.notNull(commands, MPI.ERR_ARG, "commands");
        int[] ranks = MpiArguments.prefix(programs.length, maxprocs, "maxprocs");
        List<Application> all = new ArrayList<>();
        for (int i = 0; i < programs.length; i++) {
            if (MpiArguments.notNegative(ranks[i], MPI.ERR_ARG, "maxprocs") > 0) {
                all.add(new Application(ranks[i], command(programs[i], i), directory(i)));
            }
        }
        if (all.isEmpty()) {
            throw new ErrorClassException(MPI.ERR_ARG, "maxprocs asks for no ranks.");
        }
        return all;
    }

    /** As in C, a null ends the arguments. */
    private List<String> command(@Nullable String program, int index) {
        List<String> words = new ArrayList<>(List.of(MpiArguments.notNull(program, MPI.ERR_ARG, "The command")));
        String[] arguments = argv == null || index >= argv.length ? null : argv[index];
        if (arguments != null) {
            Arrays.stream(arguments).takeWhile(Objects::nonNull).forEach(words::add);
        }
        return words;
    }

    private Optional<Path> directory(int index) {
        Map<String, String> hints = Info.entriesOf(info == null || index >= info.length ? null : info[index]);
        List<String> others =
                hints.keySet().stream().filter(key -> !key.equals(DIRECTORY)).toList();
        if (!others.isEmpty()) {
            System.err.println("Ignoring the info keys " + others + " of a spawn, which acts only on wdir.");
        }
        try {
            return Optional.ofNullable(hints.get(DIRECTORY))
                    .map(folder -> Path.of(folder).toAbsolutePath());
        } catch (InvalidPathException e) {
            throw new ErrorClassException(MPI.ERR_INFO_VALUE, "wdir is no path: " + e.getMessage(), e);
        }
    }
}
