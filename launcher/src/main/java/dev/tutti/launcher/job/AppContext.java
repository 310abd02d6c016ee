package dev.tutti.launcher.job;

import dev.tutti.launcher.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * One program of a job, already checked, and how its ranks are started. {@code prog1 : prog2} has two.
 *
 * @param environment what is added to each rank's environment
 * @param directory where the ranks work, if the user has said
 */
public record AppContext(
        int ranks,
        Program program,
        List<String> arguments,
        List<String> jvmOptions,
        Map<String, String> environment,
        @Nullable Path directory) {
    /** Returns the applications of one world, each with the variables that tell its ranks which of them they run. */
    public static List<AppContext> numbered(List<AppContext> applications) {
        StringJoiner sizes = new StringJoiner(",");
        for (AppContext application : applications) {
            sizes.add(Integer.toString(application.ranks));
        }
        List<AppContext> numbered = new ArrayList<>();
        for (AppContext application : applications) {
            numbered.add(application.withVariables(Map.of(
                    "TUTTI_APPNUM", Integer.toString(numbered.size()),
                    "TUTTI_APP_RANKS", sizes.toString(),
                    "TUTTI_COMMAND", application.program.mainClass())));
        }
        return List.copyOf(numbered);
    }

    public AppContext withRanks(int count) {
        return new AppContext(count, program, arguments, jvmOptions, environment, directory);
    }

    /** Returns this application with more variables, which replace any of the same names. */
    public AppContext withVariables(Map<String, String> variables) {
        Map<String, String> all = new HashMap<>(environment);
        all.putAll(variables);
        return new AppContext(ranks, program, arguments, jvmOptions, all, directory);
    }
}
