package dev.tutti.launcher.job;

import dev.tutti.Application;
import dev.tutti.TuttiException;
import dev.tutti.launcher.UsageException;
import dev.tutti.runtime.bootstrap.Coordinators;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.SpawnRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Starts the ranks that grow and spawn ask for, and keeps their ends from the job until all ranks have agreed to keep
 * them. If that call fails instead, it alone reports the failure, and the newcomers are killed.
 */
final class Newcomers implements Coordinators.Listener {
    /** How long the newcomers of a failed call have to exit by themselves, with their own account of it. */
    private static final long EXIT_MILLIS = 1_000;

    /** The job that they come into. Only {@link #start} may block. */
    interface Ranks {
        /** Returns false, and starts nothing, if the job is being stopped. */
        boolean start(int rank, Map<String, String> rendezvous) throws IOException;

        void kill(int rank);

        /** From now on, the job waits for these ranks. */
        void joined(int first, int count);

        /** One of the job's ranks has exited, or is expelled. */
        void ended(RankExit exit);

        /** A process has exited that never came to be one of the job's ranks. */
        void endedOutside(RankExit exit);
    }

    /** One call's newcomers, which have consecutive numbers. */
    private static final class Batch {
        final int first;
        final int count;

        // Held back until the call has ended.
        final List<RankExit> expulsions = new ArrayList<>();
        final List<RankExit> exits = new ArrayList<>();

        boolean dropped;

        Batch(int first, int count) {
            this.first = first;
            this.count = count;
        }
    }

    private final ApplicationResolver resolver;
    private final Hosts hosts;
    private final Coordinators coordinators;
    private final Ranks job;

    /**
     * The newcomers whose call is under way, and those of failed calls until they exit. Guarded by this. Coordinators
     * take that lock with their own held, so none is called under it.
     */
    private final Map<Integer, Batch> outside = new HashMap<>();

    Newcomers(ApplicationResolver resolver, Hosts hosts, Coordinators coordinators, Ranks job) {
        this.resolver = resolver;
        this.hosts = hosts;
        this.coordinators = coordinators;
        this.job = job;
    }

    @Override
    public Invitation spawn(int asker, SpawnRequest request) {
        try {
            List<AppContext> programs = programs(asker, request);
            Invitation domain = coordinators.open(request);
            start(domain, programs);
            return domain;
        } catch (UsageException | IOException e) {
            throw new TuttiException(Objects.toString(e.getMessage()), e);
        }
    }

    @Override
    public synchronized void settled(Invitation domain, boolean committed) {
        Batch batch = outside.get(domain.firstNumber());
        if (batch == null) {
            return;
        }
        if (committed) {
            outside.values().removeIf(batch::equals);
            job.joined(batch.first, batch.count);
            batch.expulsions.forEach(job::ended);
            batch.exits.forEach(job::ended);
        } else {
            drop(batch);
        }
    }

    @Override
    public void expelled(int number, String how) {
        hosts.distrust(number);
        synchronized (this) {
            Batch batch = outside.get(number);
            if (batch == null) {
                job.ended(RankExit.expelled(number, how));
            } else if (!batch.dropped) {
                batch.expulsions.add(RankExit.expelled(number, how));
            }
        }
    }

    /** Takes the exit of any rank, and passes it on if that is one of the job's. */
    synchronized void exited(RankExit exit) {
        Batch batch = outside.get(exit.rank());
        if (batch == null) {
            job.ended(exit);
        } else if (!batch.dropped) {
            batch.exits.add(exit);
        } else {
            outside.remove(exit.rank());
            job.endedOutside(exit);
        }
    }

    /** Kills those that are not of the job, so that they do not hold up its end. */
    void killOutsiders() {
        List<Integer> numbers;
        synchronized (this) {
            numbers = List.copyOf(outside.keySet());
        }
        numbers.forEach(job::kill);
    }

    /** Returns what each newcomer runs. */
    private List<AppContext> programs(int asker, SpawnRequest request) throws IOException {
        AppContext own = hosts.applicationOf(asker)
                .orElseThrow(() -> new UsageException("the rank that asks is not one of this launcher's."));
        List<AppContext> others = new ArrayList<>();
        for (Application application : request.applications()) {
            others.add(resolver.resolve(application, own));
        }
        List<AppContext> programs = new ArrayList<>(Collections.nCopies(request.copies(), own));
        for (AppContext other : AppContext.numbered(others)) {
            programs.addAll(Collections.nCopies(other.ranks(), other));
        }
        return programs;
    }

    private void start(Invitation domain, List<AppContext> programs) throws IOException {
        Batch batch = new Batch(domain.firstNumber(), programs.size());
        synchronized (this) {
            for (int i = 0; i < batch.count; i++) {
                outside.put(batch.first + i, batch);
            }
        }
        int members = domain.size() - batch.count;
        int started = 0;
        try {
            hosts.place(batch.first, programs, coordinators::hasDied);
            for (; started < batch.count; started++) {
                if (!job.start(batch.first + started, coordinators.environment(domain, members + started))) {
                    throw new IOException("the job is being stopped.");
                }
            }
        } finally {
            // A member may have died meanwhile, even before this batch was known here.
            boolean wanted = started == batch.count && coordinators.isPending(domain);
            synchronized (this) {
                for (int i = started; i < batch.count; i++) {
                    outside.remove(batch.first + i);
                }
                if (!wanted) {
                    drop(batch);
                }
            }
            if (started < batch.count) {
                coordinators.exited(batch.first + started, "could not be started");
            }
        }
    }

    private void drop(Batch batch) {
        batch.dropped = true;
        batch.exits.forEach(this::exited);
        batch.exits.clear();
        for (int i = 0; i < batch.count; i++) {
            hosts.release(batch.first + i);
        }
        CompletableFuture.delayedExecutor(EXIT_MILLIS, TimeUnit.MILLISECONDS).execute(() -> {
            for (int i = 0; i < batch.count; i++) {
                job.kill(batch.first + i);
            }
        });
    }
}
