package dev.tutti.launcher.job;

import dev.tutti.launcher.rank.JobFolder;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;

/** A shell that cleans up after a launcher that is killed, where no running rank would notice that. */
public final class CleanUpShell {
    /** Its input is a pipe from the launcher. The folder of the status socket may be another user's, so it is not emptied. */
    private static final String SCRIPT = "trap '' HUP INT USR1 USR2; read -r _; [ -z \"$4\" ] || kill -9 \"$4\";"
            + " rm -rf \"$1\"; rm -f \"$2/$3\"; rmdir \"$2\"";

    private CleanUpShell() {}

    /** Removes the job's folders once the launcher has gone. */
    public static void start(JobFolder folder) {
        try {
            var _ = startShell(folder, "");
        } catch (IOException _) {
            // The job runs as well, and a launcher that is not killed removes them itself.
        }
    }

    /** Also kills a rank, which a debugger may have suspended. */
    static void startFor(Process rank, JobFolder folder) throws IOException {
        Process shell = startShell(folder, Long.toString(rank.pid()));
        // The rank's id may be used again. Process.destroy would close the shell's input, and so set it off.
        var _ = rank.onExit().thenRun(shell.toHandle()::destroyForcibly);
    }

    private static Process startShell(JobFolder folder, String rank) throws IOException {
        String socket = Long.toString(ProcessHandle.current().pid());
        return new ProcessBuilder(
                        "/bin/sh",
                        "-c",
                        SCRIPT,
                        "tutti",
                        folder.path().toString(),
                        folder.status().toString(),
                        socket,
                        rank)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }
}
