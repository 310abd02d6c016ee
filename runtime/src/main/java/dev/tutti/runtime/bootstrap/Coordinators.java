package dev.tutti.runtime.bootstrap;

import dev.tutti.Application;
import dev.tutti.JobStatus;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec.Answer;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec.Question;
import dev.tutti.runtime.bootstrap.spawn.SpawnRequest;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.Verdict;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.status.MergedStatus;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.PortRange;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The coordinators that a {@code ProcessManager} runs for the domains of a job. One that it adds is closed and forgotten
 * once its ranks have gone. Ranks are named here by their numbers in the job.
 *
 * <p>A coordinator calls in with its lock held, so none is called with this object's lock, and no call takes that lock
 * on a coordinator's thread.
 */
public final class Coordinators implements AutoCloseable {
    /** How long the coordinator of a failed join stays, so that ranks that come late hear why. */
    private static final long FAILED_JOIN_MILLIS = 5_000;

    /** The most characters of a refusal, which may hold all of a compiler's errors. */
    private static final int LONGEST_REFUSAL = 16_384;

    /** What a launcher hears from the coordinators. Any thread may call it, and only {@link #spawn} may block. */
    public interface Listener {
        /** {@linkplain #open Opens} a domain and starts its newcomers, or throws a {@link TuttiException} that says why not. */
        Invitation spawn(int asker, SpawnRequest request);

        /** Says, once, whether the ranks have agreed to keep a domain. If not, its newcomers are not of the job. */
        void settled(Invitation domain, boolean committed);

        /** A rank is put out of the job, and its process may never end. */
        void expelled(int number, String how);
    }

    private final boolean oneHost;
    private final PortRange ports;
    private final String secret;

    /** By number, whether a rank that is out of the job has died. In the order that they went, and guarded by itself. */
    private final Map<Integer, Boolean> departures = new LinkedHashMap<>();

    private volatile @Nullable Listener listener;

    /** The coordinator whose published names all others share. */
    private volatile @Nullable Coordinator named;

    // Guarded by this.
    private final List<Served> domains = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private int nextNumber;
    private boolean closed;

    /** The coordinators that it opens listen on loopback alone if all ranks will be on {@code oneHost}. */
    public Coordinators(boolean oneHost, PortRange ports, String secret, int firstFreeNumber) {
        this.oneHost = oneHost;
        this.ports = ports;
        this.secret = secret;
        nextNumber = firstFreeNumber;
    }

    /** Takes in a launcher's first domain, before any rank has started. Its server stays the caller's to close. */
    public void adopt(CoordinatorServer first, Listener launcher) {
        listener = launcher;
        first.coordinator().serveSuccessiveJobs();
        named = first.coordinator();
        Served domain = new Served(first, List.of(), 0, null);
        domain.attach();
        synchronized (this) {
            domains.add(domain);
        }
    }

    /** Has the newcomers of a job of threads share the published names of its first ranks. */
    public void shareNamesOf(ThreadBootstrap first) {
        named = first.coordinator();
    }

    /** Opens the coordinator of a new domain, and numbers its newcomers. The caller starts them. */
    public Invitation open(SpawnRequest request) {
        int size = size(request);
        String key = Secret.generate();
        CoordinatorServer server = CoordinatorServer.onFreePort(size, oneHost, ports, Invitation.secret(secret, key));
        Coordinator first = named;
        if (first != null) {
            server.coordinator().shareNames(first.nameTable());
            server.coordinator().setWaitingThread(first.waitingThread());
        }
        Invitation invitation;
        Served domain;
        List<Integer> absent;
        try {
            String address = server.address();
            synchronized (this) {
                if (closed) {
                    throw new TuttiException("The job is ending.");
                }
                invitation = new Invitation(address, key, true, size, Math.max(nextNumber, request.lowestNumber()));
                nextNumber = invitation.firstNumber() + request.newcomers();
                domain = new Served(server, request.members(), invitation.firstNumber(), invitation);
                domains.add(domain);
                absent = request.members().stream()
                        .filter(number -> number >= 0 && ended.get(number))
                        .toList();
                domain.closer = Thread.ofPlatform()
                        .daemon()
                        .name("tutti-coordinator-closer")
                        .start(domain::closeWhenDeserted);
            }
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
        domain.attach();
        absent.forEach(number -> server.exited(domain.rankOf(number), "has ended"));
        return invitation;
    }

    /** Returns whether a domain has been neither kept nor given up. One may be given up as soon as it is open. */
    public boolean isPending(Invitation invitation) {
        return domains().stream().anyMatch(domain -> invitation.equals(domain.invitation) && !domain.settled.get());
    }

    /** Returns the variables that make a process one of a domain's newcomers. */
    public Map<String, String> environment(Invitation domain, int rank) {
        return Map.of(
                Environment.RANK, Integer.toString(rank),
                Environment.SIZE, Integer.toString(domain.size()),
                Environment.ADDRESS, domain.address(),
                Environment.SECRET, secret,
                Environment.SERVED, "true",
                Environment.DOMAIN, domain.key());
    }

    /** Notes that a rank's program has ended, so that no domain waits for it to join; "Rank 3" precedes {@code how}. */
    public void exited(int number, String how) {
        for (Served domain : end(number)) {
            domain.server.exited(domain.rankOf(number), how);
        }
    }

    /** As {@link #exited}, for a program that has failed. It counts as dead even where it has left in good order. */
    public void failed(int number, String how) {
        for (Served domain : end(number)) {
            domain.server.failed(domain.rankOf(number), how);
        }
    }

    /** Returns the ranks that have left the job or been lost, in that order. A rank leaves it with its own first domain. */
    public List<Integer> departures() {
        synchronized (departures) {
            return List.copyOf(departures.keySet());
        }
    }

    /** Returns whether a rank's connection has closed with no word from it, as it does when its process ends. */
    public boolean hasDied(int number) {
        synchronized (departures) {
            return departures.getOrDefault(number, false);
        }
    }

    /** Asks the ranks of all domains what they are doing. */
    public JobStatus status() {
        List<Served> all = domains();
        if (all.size() == 1) {
            return all.getFirst().server.status();
        }
        return MergedStatus.of(all.stream()
                .map(domain -> new MergedStatus.Part(domain.numbers(), domain.server::status))
                .toList());
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        for (Served domain : domains()) {
            Thread closer = domain.closer;
            if (closer != null) {
                domain.coordinator.stop();
                domain.changes.release();
                Threads.join(closer);
            }
        }
    }

    private static int size(SpawnRequest request) {
        long size = request.members().size()
                + (long) request.copies()
                + request.applications().stream().mapToLong(Application::ranks).sum();
        if (size > Rendezvous.MAX_SIZE) {
            throw new TuttiException(size + " ranks are more than the " + Rendezvous.MAX_SIZE + " that can be joined.");
        }
        return (int) size;
    }

    private synchronized List<Served> domains() {
        return List.copyOf(domains);
    }

    /** Notes that a rank has ended, and returns the domains that have it. */
    private synchronized List<Served> end(int number) {
        ended.set(number);
        List<Served> its = new ArrayList<>();
        for (Served domain : domains) {
            if (domain.rankOf(number) >= 0) {
                its.add(domain);
            }
        }
        return its;
    }

    private synchronized void forget(Served domain) {
        domains.remove(domain);
    }

    private Answer answer(int asker, Question question) {
        try {
            Listener launcher = listener;
            if (launcher == null) {
                throw new TuttiException("no launcher runs this job.");
            }
            var _ = size(question.request());
            return new Answer(question.id(), launcher.spawn(asker, question.request()), "");
        } catch (RuntimeException | Error e) {
            // Whatever went wrong, the rank must not be left waiting.
            String why = e instanceof TuttiException ? Objects.toString(e.getMessage()) : e.toString();
            return new Answer(question.id(), null, why.substring(0, Math.min(why.length(), LONGEST_REFUSAL)));
        }
    }

    private void cancel(int asker, String key) {
        for (Served domain : domains()) {
            if (domain.invitation != null && domain.invitation.key().equals(key) && domain.rankOf(asker) >= 0) {
                domain.server.exited(domain.rankOf(asker), "has given up waiting for the launcher");
            }
        }
    }

    /** One domain. Its ranks are the members, and then newcomers with consecutive numbers. */
    private final class Served implements Coordinator.Manager {
        final CoordinatorServer server;
        final Coordinator coordinator;
        final List<Integer> members;
        final int firstNumber;

        /** Null for the job's first domain, as is the closer. */
        final @Nullable Invitation invitation;

        volatile @Nullable Thread closer;

        /** Wakes the closer. */
        final Semaphore changes = new Semaphore(0);

        final AtomicBoolean settled = new AtomicBoolean();
        volatile boolean committed;

        Served(CoordinatorServer server, List<Integer> members, int firstNumber, @Nullable Invitation invitation) {
            this.server = server;
            this.members = List.copyOf(members);
            this.firstNumber = firstNumber;
            this.invitation = invitation;
            coordinator = server.coordinator();
        }

        void attach() {
            coordinator.manage(this);
            server.onExpulsion(this::expelled);
        }

        /** Returns -1 for a rank that is not of this domain. */
        int rankOf(int number) {
            int rank = members.size() + number - firstNumber;
            return number >= firstNumber && rank < coordinator.size() ? rank : members.indexOf(number);
        }

        int numberOf(int rank) {
            return rank < members.size() ? members.get(rank) : firstNumber + rank - members.size();
        }

        List<Integer> numbers() {
            return IntStream.range(0, coordinator.size())
                    .mapToObj(this::numberOf)
                    .toList();
        }

        @Override
        public void receive(int rank, ControlMessage message) throws ProtocolException {
            if (message.kind() == Kind.COMMITTED) {
                settle(true);
            } else if (message.kind() == Kind.SPAWN) {
                Question question = SpawnCodec.question(message.body());
                inBackground(() -> coordinator.send(
                        new ControlMessage(Kind.SPAWN, rank, SpawnCodec.encode(answer(numberOf(rank), question)))));
            } else {
                inBackground(() -> cancel(numberOf(rank), message.text()));
            }
        }

        @Override
        public void departed(Verdict verdict) {
            if (verdict.rank() >= members.size()) {
                synchronized (departures) {
                    departures.putIfAbsent(numberOf(verdict.rank()), verdict.hasDied());
                }
            }
            changes.release();
        }

        @Override
        public void nextJobBegins() {
            synchronized (departures) {
                departures.clear();
            }
        }

        /** A member that is put out of a domain that is still being made only fails that call. */
        private void expelled(int rank, String how) {
            Listener launcher = listener;
            if (launcher != null && numberOf(rank) >= 0 && (rank >= members.size() || committed)) {
                launcher.expelled(numberOf(rank), how);
            }
        }

        private void settle(boolean kept) {
            Listener launcher = listener;
            if (!settled.getAndSet(true) && launcher != null && invitation != null) {
                committed = kept;
                launcher.settled(invitation, kept);
            }
        }

        private void closeWhenDeserted() {
            try (server) {
                while (!coordinator.isDeserted()) {
                    changes.acquire();
                }
                settle(false);
                var _ = coordinator.awaitFinished(FAILED_JOIN_MILLIS);
            } catch (InterruptedException _) {
                // Nothing of ours interrupts it, and it ends here.
            } finally {
                forget(this);
            }
        }

        private static void inBackground(Runnable task) {
            Thread.ofPlatform().daemon().name("tutti-spawn").start(task);
        }
    }
}
