package dev.tutti.launcher.rank;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.Dialect;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The main class of each rank's JVM. It runs the program's main method, and tells the launcher why it failed. */
public final class RankMain {
    private static final int OWN_ARGUMENTS = 4;

    private RankMain() {}

    /** Returns the end of a rank's command line, up to the program's own arguments. */
    public static List<String> command(JobFolder folder, int rank, String mainClass) {
        return List.of(
                RankMain.class.getName(),
                Long.toString(ProcessHandle.current().pid()),
                folder.path().toString(),
                Integer.toString(rank),
                mainClass);
    }

    public static void main(String[] arguments) {
        JobFolder folder = new JobFolder(Path.of(arguments[1]));
        Watchdog watchdog = Watchdog.start(Long.parseLong(arguments[0]), folder);
        try {
            List<String> given = new ArrayList<>(Dialect.ofThisRank().leadingArguments(arguments[2]));
            given.addAll(Arrays.asList(arguments).subList(OWN_ARGUMENTS, arguments.length));
            MainMethod.invoke(arguments[3], given.toArray(new String[0]));
        } catch (Throwable thrown) {
            int status = thrown instanceof UsageException ? UsageException.STATUS : 1;
            try {
                folder.write(Integer.parseInt(arguments[2]), FailureReport.of(thrown));
            } catch (IOException | RuntimeException _) {
                Thread.currentThread().getThreadGroup().uncaughtException(Thread.currentThread(), thrown);
            } finally {
                // After the report is written, or on a busy machine the rank could be halted without one.
                watchdog.haltSoon(status);
                // Threads that the program left running must not keep a failed rank alive.
                System.exit(status);
            }
        }
    }
}
