package dev.tutti.launcher.rank;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.Dialect;
import dev.tutti.launcher.program.ExecutableJar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The main class of each rank's JVM. It starts the program's main method, and tells the launcher why it failed. */
public final class RankMain {
    private static final int OWN_ARGUMENTS = 4;

    private final JobFolder folder;
    private final int rank;
    private final Watchdog watchdog;

    private RankMain(long launcher, JobFolder folder, int rank) {
        this.folder = folder;
        this.rank = rank;
        watchdog = Watchdog.start(launcher, folder);
    }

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
        RankMain main = new RankMain(
                Long.parseLong(arguments[0]), new JobFolder(Path.of(arguments[1])), Integer.parseInt(arguments[2]));
        try {
            List<String> given = new ArrayList<>(Dialect.ofThisRank().leadingArguments(arguments[2]));
            given.addAll(Arrays.asList(arguments).subList(OWN_ARGUMENTS, arguments.length));
            main.start(arguments[3], given);
        } catch (Throwable thrown) {
            main.fail(thrown);
        }
    }

    private void start(String className, List<String> arguments) throws ReflectiveOperationException {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(className);
        System.setProperty("sun.java.command", String.join(" ", command));
        ExecutableJar.startAgent();
        Class<?> type = Class.forName(className, false, ClassLoader.getSystemClassLoader());
        if (type.getModule().isNamed()) {
            System.setProperty("jdk.module.main", type.getModule().getName());
            System.setProperty("jdk.module.main.class", className);
        }
        // This thread ends now, and the JVM then waits for all that are no daemons.
        Thread.currentThread().setName("tutti-start");
        MainThread.start(MainMethod.of(type), arguments.toArray(new String[0]), this::fail);
    }

    private void fail(Throwable thrown) {
        int status = thrown instanceof UsageException ? UsageException.STATUS : 1;
        Thread thread = Thread.currentThread();
        if (watchdog.isExiting()) {
            // The hooks go on, and may wait for this thread's end. That peers exit now is no news.
            if (FailureReport.of(thrown).peer() < 0) {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
            }
            return;
        }
        try {
            boolean reported = report(thrown);
            // After the report is written, or on a busy machine the rank could be halted without one.
            watchdog.haltSoon(status);
            // The JVM's own handler would only print what the launcher shows.
            if (!reported
                    || Thread.getDefaultUncaughtExceptionHandler() != null
                    || !(thread.getUncaughtExceptionHandler() instanceof ThreadGroup)) {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
            }
        } finally {
            // Threads that the program left running must not keep a failed rank alive.
            System.exit(status);
        }
    }

    private boolean report(Throwable thrown) {
        try {
            folder.write(rank, FailureReport.of(thrown));
            return true;
        } catch (IOException | RuntimeException | Error _) {
            return false;
        }
    }
}
