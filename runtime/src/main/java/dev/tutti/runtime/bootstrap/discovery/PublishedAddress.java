package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.time.Duration;

/**
 * Locates a job whose launcher tells a process little more than its rank. Rank 0 starts the coordinator on a free port,
 * and publishes {@code address/secret} in an {@link AddressStore}.
 *
 * @param oneHost whether the launcher says that all ranks are on this host
 * @param ownSecret the user's, which is then not published; or empty
 */
record PublishedAddress(int rank, int size, boolean oneHost, String ownSecret, AddressStore store)
        implements JobLocator {
    @Override
    public BootstrapClient connect(JoinSettings settings) {
        WaitTimeout timeout = settings.timeout();
        BootstrapClient bootstrap;
        try {
            bootstrap = rank == 0 ? serveAndPublish(settings) : joinAt(store.read(timeout), settings);
        } catch (IOException e) {
            throw new TuttiException(
                    "Rank " + rank + " cannot find its job through " + store + ": " + e.getMessage() + ". "
                            + Launchers.OTHER_WAY,
                    e);
        }
        // After a failure the address stays published, so that a late rank is refused at once and does not wait for it.
        try {
            var _ = bootstrap.layout(timeout);
        } catch (TuttiException e) {
            bootstrap.fail("could not join: " + e.getMessage());
            throw e;
        }
        if (rank == 0) {
            store.clear();
        }
        return bootstrap;
    }

    @Override
    public BootstrapClient join(JoinSettings settings) {
        return LastJob.join(this, settings);
    }

    /** The launcher starts every rank, though on a slow file system some come long after others. */
    @Override
    public Duration failureReportLimit() {
        return Duration.ofMinutes(2);
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "rank " + rank + " of " + size + " through " + store;
    }

    private BootstrapClient serveAndPublish(JoinSettings settings) throws IOException {
        String secret = ownSecret.isEmpty() ? Secret.generate() : ownSecret;
        CoordinatorServer server = CoordinatorServer.inRankZero(size, oneHost, settings, secret);
        try {
            store.publish(server.address() + "/" + (ownSecret.isEmpty() ? secret : ""), settings.timeout());
            return ProcessBootstrap.joinOwn(new Rendezvous(0, size, server.address(), secret), server, settings);
        } catch (IOException | RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private BootstrapClient joinAt(String published, JoinSettings settings) throws IOException {
        String[] parts = published.split("/", -1);
        if (parts.length != 2) {
            throw new IOException("what is there is not from this version of Tutti");
        }
        String secret = parts[1].isEmpty() ? ownSecret : parts[1];
        if (secret.isEmpty()) {
            throw new IOException("rank 0 was given TUTTI_SECRET, and this rank was not");
        }
        return ProcessBootstrap.joinPublished(new Rendezvous(rank, size, parts[0], secret), settings);
    }
}
