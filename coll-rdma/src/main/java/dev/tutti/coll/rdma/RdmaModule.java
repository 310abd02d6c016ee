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
 * Runs calls one after another, in the order in which they were prepared. Persistent calls may be started in a
 * different order on each rank, so they go by messages instead. They use the same algorithms, and so give the same
 * bits. The first call that needs the slots sets them up.
 */
final class RdmaModule implements CollModule {
    private final CollContext context;
    private final CollModule below;
    private final ScheduledModule schedules;
    private final RdmaLayout layout;
    private final Queue<OrderedTask> queue = new ArrayDeque<>();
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
        OrderedTask task = new OrderedTask(slots, channel, schedules.prepare(call, channel));
        queue.add(task);
        return task;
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
    private final class OrderedTask implements Task {
        private final RdmaSlots memory;
        private final SlotChannel channel;
        private final Task schedule;
        private boolean running;
        private boolean ended;

        OrderedTask(RdmaSlots memory, SlotChannel channel, Task schedule) {
            this.memory = memory;
            this.channel = channel;
            this.schedule = schedule;
        }

        @Override
        public void start() {
            if (ended) {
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
            if (!running && queue.peek() == this && memory.testSetup()) {
                running = true;
                schedule.start();
            }
            if (running && !ended && schedule.test() && channel.isFlushed()) {
                ended = true;
                queue.remove();
                context.watch().progressed();
            }
            return ended;
        }

        @Override
        public void close() {
            if (!ended) {
                abandoned = true;
                queue.remove(this);
            }
            schedule.close();
        }
    }
}
