package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.status.socket.StatusFolders;
import dev.tutti.runtime.status.socket.StatusSocket;
import java.util.Optional;

/** Keeps a {@link StatusSocket} open for a server that runs in a rank, until its thread is interrupted. */
record RankStatusSocket(CoordinatorServer server) implements Runnable {
    /** Loading the socket's classes would slow the job's start, and a short job needs none. */
    private static final long DELAY_MILLIS = 1_000;

    @Override
    public void run() {
        try {
            Thread.sleep(DELAY_MILLIS);
            Optional<StatusSocket> socket = open();
            try {
                Thread.sleep(Long.MAX_VALUE);
            } finally {
                socket.ifPresent(StatusSocket::close);
            }
        } catch (InterruptedException _) {
            // The server is closing.
        }
    }

    // A JVM may serve several jobs, so the port is part of the id.
    private Optional<StatusSocket> open() {
        // The program's arguments may be long, or secret.
        String program = System.getProperty("sun.java.command", "java").split(" ", 2)[0];
        return StatusSocket.open(
                () -> StatusFolders.unused(StatusFolders.parent()),
                ProcessHandle.current().pid() + "-" + server.port(),
                program + " on " + server.table().size() + " ranks",
                server::status);
    }
}
