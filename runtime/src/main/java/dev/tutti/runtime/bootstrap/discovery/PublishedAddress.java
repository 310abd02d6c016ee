package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.time.Duration;

/**
 * The way into a job whose launcher tells a process little more than its number. Rank 0 serves on a free port, and
 * posts the address with a new secret.
 *
 * @param oneHost whether the launcher says that all ranks are on this host
 * @param ownSecret the user's, which is then not posted; or empty
 */
record PublishedAddress(int rank, int size, boolean oneHost, String ownSecret, AddressStore board) implements JobLocator {
    @Override
    public BootstrapClient accept(WaitTimeout timeout, HeartbeatTimeouts silence) {
        BootstrapClient meeting;
        try {
            meeting = rank == 0 ? announce(timeout, silence) : follow(board.read(timeout), timeout, silence);
        } catch (IOException e) {
            throw new TuttiException(
                    "Rank " + rank + " cannot find its job through " + board + ": " + e.getMessage() + ". "
                            + Launchers.OTHER_WAY,
                    e);
        }
        // After a failure the notice stays, so that a late rank is refused at once and does not wait for it.
        try {
            meeting.allgather(new byte[0], timeout);
        } catch (TuttiException e) {
            meeting.fail("could not join: " + e.getMessage());
            throw e;
        }
        if (rank == 0) {
            board.clear();
        }
        return meeting;
    }

    /** The launcher starts every rank, though on a slow file system some come long after others. */
    @Override
    public Duration apologyLimit() {
        return Duration.ofMinutes(2);
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "rank " + rank + " of " + size + " through " + board;
    }

    private BootstrapClient announce(WaitTimeout timeout, HeartbeatTimeouts silence) throws IOException {
        String secret = ownSecret.isEmpty() ? Secret.generate() : ownSecret;
        CoordinatorServer server = CoordinatorServer.onFreePort(size, oneHost, secret);
        try {
            board.post(server.address() + "/" + (ownSecret.isEmpty() ? secret : ""), timeout);
            return ProcessBootstrap.serve(new Rendezvous(0, size, server.address(), secret), server, timeout, silence);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private BootstrapClient follow(String notice, WaitTimeout timeout, HeartbeatTimeouts silence) throws IOException {
        String[] parts = notice.split("/", -1);
        if (parts.length != 2) {
            throw new IOException("what is there is not from this version of Tutti");
        }
        String secret = parts[1].isEmpty() ? ownSecret : parts[1];
        if (secret.isEmpty()) {
            throw new IOException("rank 0 was given TUTTI_SECRET, and this rank was not");
        }
        return ProcessBootstrap.attend(new Rendezvous(rank, size, parts[0], secret), timeout, silence);
    }
}
