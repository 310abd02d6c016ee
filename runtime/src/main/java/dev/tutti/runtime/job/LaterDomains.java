package dev.tutti.runtime.job;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.Threads;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The domains that a rank has joined after its first. It leaves each once the program has closed all that it had there.
 * A thread does that, since closing a communicator waits for nobody.
 */
final class LaterDomains {
    /** So many are seldom in use at once. A program that replaces ranks and closes nothing gets there. */
    private static final int WARN_AT = 32;

    final RankNumbering numbering = new RankNumbering();

    private final RankJob job;

    // Guarded by this.
    private final SequencedMap<Domain, Roster> open = new LinkedHashMap<>();
    private final Map<Domain, Thread> leaving = new LinkedHashMap<>();
    private final Set<BootstrapClient> joining = new HashSet<>();
    private long nonce;
    private boolean warned;
    private @Nullable TuttiException over;

    // What leaving has thrown, kept for the job's flush and close.
    private @Nullable TuttiException lostSend;
    private @Nullable TuttiException difference;

    LaterDomains(RankJob job, boolean closed) {
        this.job = job;
        over = closed ? closedJob() : null;
    }

    /** Returns this rank's {@link Roster.Entry#nonce}. */
    synchronized long nonce() {
        return nonce;
    }

    synchronized void drawNonce() {
        nonce = ThreadLocalRandom.current().nextLong();
    }

    /** Notes a join that is under way, so that the job's end cuts it short. Throws if the job is over. */
    synchronized void beginJoin(BootstrapClient bootstrap) {
        checkRunning();
        joining.add(bootstrap);
    }

    synchronized void endJoin(BootstrapClient bootstrap) {
        joining.remove(bootstrap);
    }

    /** Takes over a domain. If the job has ended meanwhile, it throws, and the caller must end the domain. */
    synchronized void add(Domain domain, Roster roster) {
        checkRunning();
        open.put(domain, roster);
        job.counters().add(domain.traffic());
        domain.whenUnused(() -> leaveLater(domain));
        domain.beginWatch(null);
        if (!warned && open.size() - leaving.size() >= WARN_AT) {
            warned = true;
            LoggerFactory.getLogger(LaterDomains.class)
                    .warn(
                            "Rank {} has {} communicators open that grow, admit, spawn, accept or connect returned, and each"
                                    + " holds threads and sockets. Close those that are replaced, and what shrink made of them.",
                            job.number(),
                            WARN_AT);
        }
    }

    synchronized @Nullable Domain newest() {
        return open.sequencedKeySet().reversed().stream()
                .filter(domain -> !leaving.containsKey(domain))
                .findFirst()
                .orElse(null);
    }

    /** Returns the rank's domains, its first too, but for one. */
    List<Domain> besides(Domain asking) {
        List<Domain> all = new ArrayList<>(domains());
        all.add(job.first());
        all.remove(asking);
        return all;
    }

    void flush() {
        List<Thread> leavers;
        List<Domain> inUse;
        synchronized (this) {
            leavers = List.copyOf(leaving.values());
            inUse = domains();
        }
        for (Domain domain : inUse) {
            domain.flush(false);
        }
        leavers.forEach(Threads::join);
        synchronized (this) {
            TuttiException lost = lostSend;
            lostSend = null;
            if (lost != null) {
                throw Failures.here(lost);
            }
        }
    }

    void failCalls(TuttiException cause) {
        stopJoins(cause, "could not join: " + cause.getMessage());
        domains().forEach(domain -> domain.aborted(cause));
    }

    /** Ends all domains side by side, as {@link Domain#end} does one: each may wait for ranks that end another first. */
    void endWithFirst(@Nullable String failure) {
        stopJoins(closedJob(), failure == null ? "has closed its job" : failure);
        List<Thread> threads = new ArrayList<>();
        synchronized (this) {
            threads.addAll(leaving.values());
            for (Domain domain : open.keySet()) {
                threads.add(leaver(() -> end(domain, failure)));
            }
        }
        try {
            job.first().end(failure);
        } finally {
            threads.forEach(Threads::join);
        }
        synchronized (this) {
            if (difference != null) {
                throw Failures.here(difference);
            }
        }
    }

    private void stopJoins(TuttiException cause, String how) {
        List<BootstrapClient> cutShort;
        synchronized (this) {
            over = over == null ? cause : over;
            cutShort = List.copyOf(joining);
        }
        cutShort.forEach(bootstrap -> bootstrap.fail(how));
    }

    private synchronized List<Domain> domains() {
        return List.copyOf(open.keySet());
    }

    private synchronized void leaveLater(Domain domain) {
        if (over == null && !leaving.containsKey(domain)) {
            leaving.put(domain, leaver(() -> leave(domain)));
        }
    }

    private void leave(Domain domain) {
        try {
            TuttiException lost = domain.awaitBufferedSends();
            synchronized (this) {
                lostSend = lostSend == null ? lost : lostSend;
            }
            end(domain, null);
        } finally {
            synchronized (this) {
                numbering.release(Objects.requireNonNull(open.remove(domain)));
                leaving.remove(domain);
                job.counters().retire(domain.traffic());
            }
        }
    }

    private void end(Domain domain, @Nullable String failure) {
        try {
            domain.end(failure);
        } catch (TuttiException e) {
            synchronized (this) {
                difference = difference == null ? e : difference;
            }
        }
    }

    private Thread leaver(Runnable work) {
        return Thread.ofPlatform().daemon().name("tutti-leave-" + job.number()).start(work);
    }

    private void checkRunning() {
        if (over != null) {
            throw Failures.here(over);
        }
    }

    private TuttiException closedJob() {
        return new TuttiException("Rank " + job.number() + " has closed its job.");
    }
}
