package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.SimulatedJob.Rank;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Strikes a {@link SimulatedJob} with random faults, half of them in the middle of a vote or a broadcast of verdicts. */
final class RandomFaults {
    enum Fault {
        KILL,
        LEAVE,
        /** Of some ranks, for less than half of the limit. */
        SHORT_PAUSE,
        LONG_PAUSE,
        PARTITION,
        CUT_LINK,
        HEAL
    }

    /** The ranks that were killed, or told to leave. */
    final SortedSet<Integer> removed = new TreeSet<>();

    private final SimulatedJob job;
    private final Random random;
    private final List<Fault> choices;
    private final List<String> history = new ArrayList<>();
    private final long limit;

    /** For each rank, the earliest time at which it is paused again. */
    private final long[] nextPause;

    /** After how many more messages other than heartbeats the next fault strikes, if that is above 0. */
    private int countdown;

    private int remaining;

    RandomFaults(SimulatedJob job, Random random, List<Fault> choices) {
        this.job = job;
        this.random = random;
        this.choices = choices;
        limit = job.timeouts.limit();
        nextPause = new long[job.ranks.size()];
        job.onSend = message -> {
            if (message.kind() != Kind.HEARTBEAT_ACK) {
                messageSent();
            }
        };
    }

    /** Notes a message, after which the next fault may be due. */
    void messageSent() {
        if (--countdown == 0) {
            job.clock.after(random.nextInt(3), this::strike);
        }
    }

    /** Runs the job through so many faults, until every pause has ended. */
    void run(int faults) {
        run(faults, 0);
    }

    /** As {@link #run(int)}, but if {@code firstAfter} is above 0, the first fault strikes after so many messages. */
    void run(int faults, int firstAfter) {
        remaining = faults;
        while (remaining > 0) {
            boolean inTheMiddle = remaining < faults ? random.nextBoolean() : firstAfter > 0;
            countdown = !inTheMiddle ? 0 : remaining == faults ? firstAfter : 1 + random.nextInt(3 * job.ranks.size());
            int before = remaining;
            long wait = inTheMiddle ? limit : random.nextLong(random.nextBoolean() ? limit / 20 : limit);
            for (long end = job.clock.millis() + wait; remaining == before && job.clock.millis() < end; ) {
                job.clock.run(1 + Math.min(wait, 20));
            }
            countdown = 0;
            if (remaining == before) {
                strike();
            }
        }
        while (job.ranks.stream().anyMatch(rank -> rank.node.isPaused())) {
            job.clock.run(limit / 10);
        }
    }

    @Override
    public String toString() {
        return String.join("; ", history);
    }

    private void strike() {
        if (remaining == 0) {
            return;
        }
        remaining--;
        Fault fault = choices.get(random.nextInt(choices.size()));
        List<Rank> some = someRanks();
        List<Rank> few = some.subList(0, random.nextInt(4) == 0 ? some.size() : 1);
        switch (fault) {
            case KILL -> remove(fault, few, rank -> rank.node.kill());
            case LEAVE -> remove(fault, few, Rank::leave);
            case SHORT_PAUSE -> pause(some, random.nextLong(limit / 2));
            case LONG_PAUSE -> pause(some, limit / 2 + random.nextLong(limit));
            case PARTITION -> {
                note(fault + " " + some);
                job.partition(some);
                healSometimes();
            }
            case CUT_LINK -> {
                Rank other = job.ranks.get(random.nextInt(job.ranks.size()));
                note(fault + " " + some.getFirst() + ", " + other);
                job.cut(some.getFirst(), other);
                healSometimes();
            }
            case HEAL -> heal();
        }
    }

    /** Often begins with the lowest survivor, which is likely to be the coordinator. */
    private List<Rank> someRanks() {
        List<Rank> all = new ArrayList<>(job.ranks);
        Collections.shuffle(all, random);
        if (random.nextInt(3) == 0 && !job.survivors().isEmpty()) {
            Collections.swap(all, 0, all.indexOf(job.survivors().getFirst()));
        }
        return all.subList(0, 1 + random.nextInt(all.size() - 1));
    }

    private void remove(Fault fault, List<Rank> ranks, Consumer<Rank> how) {
        note(fault + " " + ranks);
        for (Rank rank : ranks) {
            removed.add(rank.number);
            how.accept(rank);
        }
    }

    private void pause(List<Rank> ranks, long millis) {
        // Two pauses with no time for a heartbeat between them would be one long pause.
        List<Rank> running = ranks.stream()
                .filter(rank -> job.clock.millis() >= nextPause[rank.number])
                .toList();
        note("PAUSE " + running + " for " + millis);
        for (Rank rank : running) {
            nextPause[rank.number] = job.clock.millis() + millis + limit / 5;
            rank.node.pause();
            job.clock.after(millis, rank.node::resume);
        }
    }

    /** Heals at about the time that both sides give each other up. */
    private void healSometimes() {
        if (random.nextInt(3) == 0) {
            job.clock.after(limit * 6 / 10 + random.nextLong(limit * 3 / 10), this::heal);
        }
    }

    private void heal() {
        note("HEAL");
        job.healAll();
    }

    private void note(String event) {
        history.add(job.clock.millis() + ": " + event);
    }
}
