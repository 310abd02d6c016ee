package dev.tutti.launcher.remote;

import dev.tutti.launcher.rank.JobFolder;
import java.io.IOException;

/** A shell that removes a job's folders once the launcher has gone, however it went. */
final class FolderRemover {
    /** Its input is a pipe from the launcher. The folder of the status socket may be another user's, so it is not emptied. */
    private static final String SCRIPT =
            "trap '' HUP INT USR1 USR2; read -r _; rm -rf \"$1\"; rm -f \"$2/$3\"; rmdir \"$2\"";

    private FolderRemover() {}

    static void start(JobFolder folder) {
        String socket = Long.toString(ProcessHandle.current().pid());
        try {
            new ProcessBuilder(
                            "/bin/sh",
                            "-c",
                            SCRIPT,
                            "tutti",
                            folder.path().toString(),
                            folder.status().toString(),
                            socket)
                    .start();
        } catch (IOException _) {
            // The job runs as well, and a launcher that is not killed removes them itself.
        }
    }
}
