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
    private @Nullable OrderedTask reusable;

    OrderedLane(ShmSlots slots, Patterns patterns) {
        this.slots = slots;
        this.patterns = patterns;
        pipeline = new Pipeline(slots);
    }

    Task prepare(Collective call, long number, boolean blocking) {
        OrderedTask task = reusable == null ? new OrderedTask() : reusable;
        reusable = null;
        task.call = call;
        task.number = number;
        task.signature = slots.watch.signature(call);
        task.turn = !blocking ? Turn.NON_BLOCKING : slots.watch.spins() ? Turn.SPINNING : Turn.PLAIN;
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

    /**
     * Publishes that a call does not run in this lane, so that a rank which waits for it here can report the mismatch.
     */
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
        /** How its next test runs. Only the first, which follows the start, may be other than plain. */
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
                dequeue();
            }
            stage = Stage.CLOSED;
            call = NO_CALL;
            reusable = this;
        }

        @NotInlined
        private void run() {
            if (stage == Stage.QUEUED) {
                stage = Stage.RUNNING;
                pipeline.begin(patterns.of(call), call, number, signature);
            }
            if (pipeline.advance(turn)) {
                dequeue();
                stage = Stage.ENDED;
            }
        }

        private void dequeue() {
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
