package dev.tutti.runtime.status.socket;

import dev.tutti.JobStatus;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps a {@link StatusSocket} open for a coordinator that runs in a rank, until its thread is interrupted.
 *
 * @param port the coordinator's, which tells apart the jobs of one JVM
 */
public record RankStatusSocket(int port, int ranks, Supplier<String> jobId, Supplier<JobStatus> status)
        implements Runnable {
    @Override
    public void run() {
        // The program's arguments may be long, or secret.
        String program = System.getProperty("sun.java.command", "java").split(" ", 2)[0];
        Optional<StatusSocket> socket = StatusSocket.open(
                () -> StatusFolders.unused(StatusFolders.parent()),
                ProcessHandle.current().pid() + "-" + port,
                program + " on " + ranks + " ranks",
                jobId,
                status);
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException _) {
            // The coordinator is closing.
        } finally {
            socket.ifPresent(StatusSocket::close);
        }
    }
}
