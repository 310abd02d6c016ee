package dev.tutti.coll.rdma;

import dev.tutti.Collective;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Runs calls one after another, in the order in which they were prepared. Persistent calls may be started in a different
 * order on each rank, and so run the same algorithms, for the same bits, as messages. Memory is registered by the first call that needs it.
 */
final class RdmaModule implements CollModule {
    private final CollContext context;
    private final CollModule below;
    private final ScheduledModule schedules;
    private final RdmaLayout layout;
    private final Queue<Turn> turns = new ArrayDeque<>();
    private @Nullable RdmaSlots slots;
    private long calls;
    private boolean abandoned;

    RdmaModule(CollContext context) {
        this.context = context;
        below = context.below();
        schedules = new ScheduledModule(context, RdmaAlgorithms::choose);
        layout = RdmaLayout.of(context);
    }

    @Override
    public Task prepare(Collective call) {
        calls++;
        int piece = layout.piece(
                call instanceof Collective.Reduction reduction
                        ? reduction.op().unit(call.input().type())
                        : 1);
        if (piece == 0) {
            return below.prepare(call);
        }
        if (context.form() == Form.PERSISTENT) {
            return schedules.prepare(call);
        }
        if (slots == null) {
            slots = new RdmaSlots(context, layout, call);
        }
        SlotChannel channel = new SlotChannel(context, slots, call, calls, piece);
        Turn turn = new Turn(slots, channel, schedules.prepare(call, channel));
        turns.add(turn);
        return turn;
    }

    @Override
    public Task bypass(Collective call, CollModule modulesBelow) {
        // Every call is counted, so that a rank that disagrees cannot take a later call's data for this one's.
        calls++;
        return modulesBelow.prepare(call);
    }

    @Override
    public void close() {
        if (slots != null) {
            slots.close(!abandoned);
        }
    }

    /** A call that waits for those before it, and ends only when its writes are in place. */
    private final class Turn implements Task {
        private final RdmaSlots opening;
        private final SlotChannel channel;
        private final Task schedule;
        private boolean running;
        private boolean over;

        Turn(RdmaSlots opening, SlotChannel channel, Task schedule) {
            this.opening = opening;
            this.channel = channel;
            this.schedule = schedule;
        }

        @Override
        public void start() {
            if (over) {
                throw new IllegalStateException("Only the task of a persistent call can be started again.");
            }
            test();
        }

        @Override
        public String algorithm() {
            return schedule.algorithm();
        }

        @Override
        public boolean test() {
            if (!running && turns.peek() == this && opening.testSetup()) {
                running = true;
                schedule.start();
            }
            if (running && !over && schedule.test() && channel.isFlushed()) {
                over = true;
                turns.remove();
                context.watch().progressed();
            }
            return over;
        }

        @Override
        public void close() {
            if (!over) {
                abandoned = true;
                turns.remove(this);
            }
            schedule.close();
        }
    }
}
