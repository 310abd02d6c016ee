package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.runtime.messaging.MessageInspector;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.LongWaits;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.progress.Waiter;
import dev.tutti.runtime.status.StatusMessage.Question;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes one rank's snapshots, which are bounded in size. */
final class SnapshotTaker {
    static final long LOCK_MILLIS = 500;

    private static final int MOST_WAITS = 32;
    private static final int MOST_REQUESTS = 8;
    private static final int MOST_NEEDS = 16;
    private static final int MOST_RANKS = 16;
    private static final int MOST_MESSAGES = 8;
    private static final int LONGEST_TEXT = 400;

    private final ProgressEngine engine;
    private final LongWaits waits;
    private final MessageInspector inventory;
    private final RankState state;
    private final long jvm;

    SnapshotTaker(ProgressEngine engine, LongWaits waits, MessageInspector inventory, RankState state, long jvm) {
        this.engine = engine;
        this.waits = waits;
        this.inventory = inventory;
        this.state = state;
        this.jvm = jvm;
    }

    /**
     * A rank also counts as waiting if it does so in another domain, all of whose ranks are in this one. That shows a
     * standstill across the two, though it proves no deadlock. Only one engine's lock is held at a time.
     */
    Snapshot take(Question question, List<SnapshotTaker> otherDomains) {
        Snapshot own;
        Set<Integer> present;
        if (!waits.tryEnter(LOCK_MILLIS)) {
            return Snapshot.of(JobStatus.State.COMPUTING, "inside a call, such as in an op");
        }
        try {
            own = takeLocked(question);
            if (own.state() == JobStatus.State.WAITING || otherDomains.isEmpty()) {
                return own;
            }
            present = inventory.presentNumbers();
        } finally {
            engine.exit();
        }
        return otherDomains.stream()
                .flatMap(other -> other.addWaitAmong(present, own).stream())
                .findFirst()
                .orElse(own);
    }

    /** Adds a wait in this domain to the snapshot of another, if that has all ranks that could end it. */
    private Optional<Snapshot> addWaitAmong(Set<Integer> numbers, Snapshot other) {
        if (!waits.tryEnter(LOCK_MILLIS)) {
            return Optional.empty();
        }
        try {
            return waits.anyUnfinished()
                    .filter(_ -> numbers.containsAll(inventory.presentNumbers()))
                    .map(awaited -> other.waitingElsewhere(cut("for " + awaited.describe()), waits.activity()));
        } finally {
            engine.exit();
        }
    }

    static List<WaitDependency> needsOf(Awaited awaited) {
        List<WaitDependency> needs = new ArrayList<>();
        awaited.addDependencies(needs);
        return needs;
    }

    private Snapshot takeLocked(Question question) {
        List<Waiter> waiters = waits.waiters();
        boolean blocked = !waiters.isEmpty() && waiters.size() <= MOST_WAITS;
        List<Snapshot.Call> calls = new ArrayList<>();
        Set<Awaited> listed = Collections.newSetFromMap(new IdentityHashMap<>());
        Set<Long> communicators = new LinkedHashSet<>();
        int waiting = 0;
        for (Waiter waiter : waiters) {
            boolean over = waiter.awaited().ready();
            blocked &= waiter.hasLooked() && !over;
            listed.add(waiter.awaited());
            if (!over && ++waiting <= MOST_WAITS) {
                Snapshot.Call call = describe(waiter, question.withSources());
                calls.add(call);
                communicators.add(call.needs().getFirst().communicator());
            }
        }
        communicators.addAll(question.communicators());
        // Only a report shows these, and there may be very many to go through.
        int requests = 0;
        for (Awaited request : question.withSources() ? state.requests() : List.<Awaited>of()) {
            if (!listed.contains(request) && ++requests <= MOST_REQUESTS) {
                calls.add(new Snapshot.Call(cut(request.describe()), firstNeeds(request), true, 0, "", "", 0));
            }
        }
        List<Long> frames = new ArrayList<>();
        for (int receiver : question.receivers()) {
            frames.add(inventory.framesSentTo(receiver));
        }
        int omitted = waiting + requests - calls.size();
        Optional<String> overflow = inventory.overflow();
        return new Snapshot(
                waiting == 0 ? JobStatus.State.COMPUTING : JobStatus.State.WAITING,
                overflow.orElse(omitted == 0 ? "" : omitted + " more calls are pending"),
                new Snapshot.Counters(
                        jvm,
                        waits.activity(),
                        inventory.framesSent(),
                        inventory.framesReceived(),
                        inventory.gone(),
                        blocked,
                        overflow.isPresent()),
                calls,
                question.withSources() ? state.unmatched(MOST_MESSAGES) : List.of(),
                state.logs(communicators),
                frames);
    }

    // While the lock is held, the thread cannot leave its call.
    private static Snapshot.Call describe(Waiter waiter, boolean withSource) {
        Thread thread = waiter.thread();
        return new Snapshot.Call(
                cut(waiter.awaited().describe()),
                firstNeeds(waiter.awaited()),
                waiter.awaited().waitsForAll(),
                thread.threadId(),
                thread.getName().isEmpty() ? "#" + thread.threadId() : cut(thread.getName()),
                withSource ? cut(SourceLines.of(thread.getStackTrace())) : "",
                (System.nanoTime() - waiter.begun()) / 1_000_000);
    }

    /** Returns at least one. What is left out counts as unknown, unless it is a message or like one that is given. */
    private static List<WaitDependency> firstNeeds(Awaited awaited) {
        List<WaitDependency> first = new ArrayList<>();
        Set<Long> collectives = new LinkedHashSet<>();
        boolean unknown = false;
        for (WaitDependency need : needsOf(awaited)) {
            if (need.kind() == WaitDependency.Kind.COLLECTIVE && !collectives.add(need.communicator())) {
                continue;
            }
            if (first.size() < MOST_NEEDS) {
                List<Integer> ranks = need.ranks()
                        .subList(0, Math.min(MOST_RANKS, need.ranks().size()));
                first.add(new WaitDependency(need.kind(), need.communicator(), need.tag(), ranks));
            } else {
                unknown |= need.kind() != WaitDependency.Kind.RECEIVE && need.kind() != WaitDependency.Kind.SEND;
            }
        }
        if (unknown || first.isEmpty()) {
            first.add(WaitDependency.other());
        }
        return first;
    }

    private static String cut(String text) {
        return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    }
}
