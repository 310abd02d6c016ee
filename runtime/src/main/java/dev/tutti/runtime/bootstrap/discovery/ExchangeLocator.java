package dev.tutti.runtime.bootstrap.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Bootstrap;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.HostIdentity;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.discovery.ExchangeEntry.State;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HexFormat;

/**
 * Locates a job through a framework's store or allgather. Rank 0 starts the coordinator on a free port of every
 * interface, and publishes an {@link ExchangeEntry}. The subclasses say how that reaches the other ranks.
 */
public abstract sealed class ExchangeLocator implements JobLocator permits StoreLocator, AllgatherLocator {
    private static final int HASH_BYTES = 16;

    final Bootstrap job;

    /** Tells jobs with different secrets apart. The secret cannot be worked out from it. */
    final String key;

    private final String host;

    ExchangeLocator(Bootstrap job) {
        this.job = job;
        key = "tutti-" + hash("bootstrap key", "");
        HostIdentity here = HostIdentity.current();
        host = hash("bootstrap host", here.name() + " " + here.system());
    }

    public static JobLocator of(Bootstrap job) {
        return switch (job.exchange()) {
            case Bootstrap.Store store -> new StoreLocator(job, store);
            case Bootstrap.Allgather allgather -> new AllgatherLocator(job, allgather);
        };
    }

    /** Called by rank 0. */
    abstract void publish(ExchangeEntry entry, WaitTimeout timeout);

    /** Called by each other rank; waits for rank 0's entry. */
    abstract BootstrapClient find(JoinSettings settings);

    @Override
    public final int rank() {
        return job.rank();
    }

    /** The other ranks may never be started, and the program is waiting for this one's error. */
    @Override
    public final Duration failureReportLimit() {
        return Duration.ofSeconds(5);
    }

    @Override
    public final BootstrapClient connect(JoinSettings settings) {
        if (job.rank() != 0) {
            return find(settings);
        }
        CoordinatorServer server = listen(settings);
        try {
            String addresses = server.addressesForOtherHosts();
            publish(entry(State.LISTENING, server.port(), addresses), settings.timeout());
            return ProcessBootstrap.joinOwn(
                    at(addresses.isEmpty() ? loopback(server.port()) : addresses), server, settings);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    final ExchangeEntry entry(State state, int port, String detail) {
        return new ExchangeEntry(key, job.rank(), job.size(), host, state, port, detail);
    }

    /** Connects to the coordinator of rank 0's entry, or throws why there is none. */
    final BootstrapClient joinAt(ExchangeEntry first, JoinSettings settings) {
        if (first.state() != State.LISTENING) {
            throw cannotJoin("rank 0 could not listen. " + first.detail());
        }
        String address = first.host().equals(host) ? loopback(first.port()) : first.detail();
        if (address.isEmpty()) {
            throw cannotJoin("rank 0 is on another host, which has no address but loopback.");
        }
        return ProcessBootstrap.joinPublished(at(address), settings);
    }

    final TuttiException cannotJoin(String why) {
        return new TuttiException("Cannot join the job as " + job + ": " + why);
    }

    private CoordinatorServer listen(JoinSettings settings) {
        try {
            return CoordinatorServer.inRankZero(job.size(), false, settings, job.secret());
        } catch (TuttiException e) {
            try {
                publish(entry(State.FAILED, 0, String.valueOf(e.getMessage())), settings.timeout());
            } catch (TuttiException unpublished) {
                e.addSuppressed(unpublished);
            }
            throw e;
        }
    }

    private Rendezvous at(String address) {
        return new Rendezvous(job.rank(), job.size(), address, job.secret());
    }

    private static String loopback(int port) {
        String address = InetAddress.getLoopbackAddress().getHostAddress();
        return (address.contains(":") ? "[" + address + "]" : address) + ":" + port;
    }

    private String hash(String purpose, String text) {
        return HexFormat.of().formatHex(new Secret(job.secret()).prove(purpose, text.getBytes(UTF_8)), 0, HASH_BYTES);
    }
}
