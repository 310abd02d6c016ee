package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.coll.Task;
import dev.tutti.coll.shm.Pipeline.Turn;
import dev.tutti.jit.NotInlined;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/**
 * Runs persistent calls, which each rank may start in an order of its own. The ranks {@linkplain VotePattern vote},
 * run the calls that all have started in the order of their numbers, and vote again. So a call never holds the lane
 * while it waits for a rank to start it.
 */
final class PersistentLane {
    private final ShmSlots slots;
    private final Patterns patterns;
    private final Pipeline pipeline;
    private final VotePattern vote;

    /** The calls that this rank has started and no vote has passed, by rising number. */
    private final List<PersistentTask> started = new ArrayList<>();

    /** The calls that have passed, in the order that they run. */
    private final Queue<PersistentTask> agreed = new ArrayDeque<>();

    /** Whether a call has been started since this rank last voted. If not, it waits for another rank to ask. */
    private boolean hasNewStarts;

    private State state = State.FREE;

    /** How many votes and calls have begun. */
    private long runs;

    private enum State {
        FREE,
        AWAITING_VOTE,
        VOTING,
        RUNNING
    }

    PersistentLane(ShmSlots slots, Patterns patterns) {
        this.slots = slots;
        this.patterns = patterns;
        pipeline = new Pipeline(slots);
        vote = new VotePattern(slots);
    }

    Task prepare(Collective call, long number) {
        return new PersistentTask(call, number, slots.watch.signature(call));
    }

    /** Advances the vote without waiting. The call is the one that errors name. */
    @NotInlined
    private void vote(Collective call) {
        if (state == State.FREE) {
            state = State.AWAITING_VOTE;
            pipeline.begin(vote, call, ++runs, 0);
        }
        if (state == State.AWAITING_VOTE && (hasNewStarts || pipeline.hasAnyPeerBegun())) {
            state = State.VOTING;
            hasNewStarts = false;
            for (int i = 0; i < started.size(); i++) {
                vote.propose(started.get(i).number);
            }
        }
        if (state == State.VOTING && pipeline.advance(Turn.PLAIN)) {
            state = State.FREE;
            pipeline.end();
            slots.watch.progressed();
            takeAgreed();
        }
    }

    private void takeAgreed() {
        int kept = 0;
        int proposal = 0;
        for (int i = 0; i < started.size(); i++) {
            PersistentTask task = started.get(i);
            while (proposal < vote.proposed() && vote.number(proposal) < task.number) {
                proposal++;
            }
            if (proposal < vote.proposed() && vote.number(proposal) == task.number && vote.isUnanimous(proposal)) {
                agreed.add(task);
            } else {
                started.set(kept++, task);
            }
        }
        while (started.size() > kept) {
            started.removeLast();
        }
    }

    private final class PersistentTask implements Task {
        final Collective call;
        final long number;
        private final long signature;
        private boolean active;
        private Turn turn = Turn.PLAIN;

        PersistentTask(Collective call, long number, long signature) {
            this.call = call;
            this.number = number;
            this.signature = signature;
        }

        @Override
        @NotInlined
        public void start() {
            int place = started.size();
            while (place > 0 && started.get(place - 1).number > number) {
                place--;
            }
            started.add(place, this);
            hasNewStarts = true;
            active = true;
            turn = Turn.NON_BLOCKING;
        }

        @Override
        @NotInlined
        public boolean test() {
            if (active && agreed.isEmpty()) {
                vote(call);
            }
            if (agreed.peek() == this) {
                if (state == State.FREE) {
                    state = State.RUNNING;
                    pipeline.begin(patterns.of(call), call, ++runs, signature);
                }
                if (pipeline.advance(turn)) {
                    state = State.FREE;
                    pipeline.end();
                    agreed.remove();
                    active = false;
                    slots.watch.progressed();
                }
            }
            turn = Turn.PLAIN;
            return !active;
        }

        // Closing one that runs fails the communicator, so the lane is not used again.
        @Override
        public void close() {
            if (active) {
                started.remove(this);
                agreed.remove(this);
            }
        }
    }
}
