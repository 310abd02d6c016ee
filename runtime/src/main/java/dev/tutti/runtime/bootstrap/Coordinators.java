package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.PortRange;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The coordinators that a {@link ProcessManager} runs for the domains that it adds to a job. Each is closed and forgotten
 * once its ranks have gone. Ranks are named here by their numbers in the job.
 */
public final class Coordinators implements AutoCloseable {
    /** How long the coordinator of a failed join stays, so that ranks that come late hear why. */
    private static final long FAILED_JOIN_MILLIS = 5_000;

    private static final long CHECK_MILLIS = 250;

    private final boolean oneHost;
    private final PortRange ports;
    private final String secret;

    // Guarded by this.
    private final List<Served> domains = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private int nextNumber;
    private boolean closed;

    /** The coordinators listen on loopback alone if all ranks are on {@code oneHost}. */
    public Coordinators(boolean oneHost, PortRange ports, String secret, int firstFreeNumber) {
        this.oneHost = oneHost;
        this.ports = ports;
        this.secret = secret;
        nextNumber = firstFreeNumber;
    }

    /** Opens the coordinator of a new domain, and numbers its newcomers. The caller starts them. */
    public synchronized Invitation open(SpawnRequest request) {
        int size = request.members().size() + request.newcomers();
        if (closed) {
            throw new TuttiException("The job is ending, and starts no more ranks.");
        }
        if (size > Rendezvous.MAX_SIZE) {
            throw new TuttiException(size + " ranks are more than the " + Rendezvous.MAX_SIZE + " that can be joined.");
        }
        int first = Math.max(nextNumber, request.lowestNumber());
        List<Integer> numbers = new ArrayList<>(request.members());
        IntStream.range(first, first + request.newcomers()).forEach(numbers::add);
        String key = Secret.generate();
        CoordinatorServer server = CoordinatorServer.onFreePort(size, oneHost, ports, Invitation.secret(secret, key));
        Invitation invitation;
        try {
            invitation = new Invitation(server.address(), key, true, size, first);
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
        nextNumber = first + request.newcomers();
        for (int rank = 0; rank < size; rank++) {
            if (numbers.get(rank) >= 0 && ended.get(numbers.get(rank))) {
                server.exited(rank, "has ended");
            }
        }
        Served domain = new Served(server, numbers);
        domains.add(domain);
        domain.closer.start();
        return invitation;
    }

    /** Notes that a rank's program has ended, so that no domain waits for it to join; "Rank 3" precedes {@code how}. */
    public void exited(int number, String how) {
        for (Served domain : end(number)) {
            domain.server.exited(domain.numbers.indexOf(number), how);
        }
    }

    /** As {@link #exited}, for a program that has failed. It counts as dead even where it has left in good order. */
    public void failed(int number, String how) {
        for (Served domain : end(number)) {
            domain.server.failed(domain.numbers.indexOf(number), how);
        }
    }

    @Override
    public void close() {
        List<Served> open;
        synchronized (this) {
            closed = true;
            open = List.copyOf(domains);
        }
        open.forEach(domain -> domain.server.coordinator().stop());
        open.forEach(domain -> Threads.join(domain.closer));
    }

    /** Notes that a rank has ended, and returns the domains that have it. */
    private synchronized List<Served> end(int number) {
        ended.set(number);
        return domains.stream()
                .filter(domain -> domain.numbers.contains(number))
                .toList();
    }

    private synchronized void forget(Served domain) {
        domains.remove(domain);
    }

    /** A domain's coordinator, and the thread that closes it. */
    private final class Served implements Runnable {
        final CoordinatorServer server;
        final List<Integer> numbers;
        final Thread closer =
                Thread.ofPlatform().daemon().name("tutti-coordinator-closer").unstarted(this);

        Served(CoordinatorServer server, List<Integer> numbers) {
            this.server = server;
            this.numbers = numbers;
        }

        @Override
        public void run() {
            try (server) {
                Coordinator coordinator = server.coordinator();
                boolean over = false;
                while (!over) {
                    over = coordinator.awaitFinished(CHECK_MILLIS) || isDeserted(coordinator);
                }
                var _ = coordinator.awaitFinished(FAILED_JOIN_MILLIS);
            } catch (InterruptedException _) {
                // Nothing of ours interrupts it, and it ends here.
            } finally {
                forget(this);
            }
        }

        /** Returns whether a rank has gone and none is left. Those that have yet to come can then only fail. */
        private boolean isDeserted(Coordinator coordinator) {
            return IntStream.range(0, numbers.size())
                            .allMatch(rank -> coordinator.absence(rank).isPresent())
                    && !coordinator.departures().isEmpty();
        }
    }
}
