package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.coll.Task;
import dev.tutti.coll.shm.Pipeline.Turn;
import dev.tutti.jit.NotInlined;
import org.jspecify.annotations.Nullable;

/** Runs blocking and non-blocking calls one after another, in the order that all ranks prepare them in. */
final class OrderedLane {
    private static final Collective NO_CALL = Collective.barrier();

    private final ShmSlots slots;
    private final Patterns patterns;
    private final Pipeline pipeline;

    /** The calls that have not ended, the oldest first. Only the oldest uses the pipeline. */
    private @Nullable OrderedTask oldest;

    private @Nullable OrderedTask newest;
    private @Nullable OrderedTask spare;

    OrderedLane(ShmSlots slots, Patterns patterns) {
        this.slots = slots;
        this.patterns = patterns;
        pipeline = new Pipeline(slots);
    }

    Task prepare(Collective call, long number, boolean blocking) {
        OrderedTask task = spare == null ? new OrderedTask() : spare;
        spare = null;
        task.call = call;
        task.number = number;
        task.signature = slots.watch.signature(call);
        task.turn = !blocking ? Turn.RETURNING : slots.watch.spins() ? Turn.SPINNING : Turn.PLAIN;
        task.stage = Stage.QUEUED;
        task.previous = newest;
        if (newest == null) {
            oldest = task;
        } else {
            newest.next = task;
        }
        newest = task;
        return task;
    }

    /** Tells a rank that waits here for a call that this one has sent it elsewhere. */
    void skip(Collective call, long number) {
        if (oldest == null) {
            slots.announce(number, slots.watch.signature(call), true);
        }
    }

    private enum Stage {
        QUEUED,
        RUNNING,
        ENDED,
        CLOSED
    }

    private final class OrderedTask implements Task {
        Collective call = NO_CALL;
        long number;
        long signature;
        /** The kind of its first turn, which is the test that follows the start. */
        Turn turn = Turn.PLAIN;

        Stage stage = Stage.QUEUED;

        @Nullable
        OrderedTask previous;

        @Nullable
        OrderedTask next;

        @Override
        public void start() {
            if (stage != Stage.QUEUED) {
                throw new IllegalStateException("Only the task of a persistent call can be started again.");
            }
        }

        @Override
        public boolean test() {
            if (oldest == this) {
                run();
            }
            turn = Turn.PLAIN;
            return stage == Stage.ENDED;
        }

        @Override
        @NotInlined
        public void close() {
            if (stage == Stage.CLOSED) {
                return;
            }
            if (stage != Stage.ENDED) {
                leave();
            }
            stage = Stage.CLOSED;
            call = NO_CALL;
            spare = this;
        }

        @NotInlined
        private void run() {
            if (stage == Stage.QUEUED) {
                stage = Stage.RUNNING;
                pipeline.begin(patterns.of(call), call, number, signature);
            }
            if (pipeline.advance(turn)) {
                leave();
                stage = Stage.ENDED;
            }
        }

        private void leave() {
            if (stage == Stage.RUNNING) {
                pipeline.end();
            }
            if (previous == null) {
                oldest = next;
            } else {
                previous.next = next;
            }
            if (next == null) {
                newest = previous;
            } else {
                next.previous = previous;
                slots.watch.progressed();
            }
            previous = null;
            next = null;
        }
    }
}
