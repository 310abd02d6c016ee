package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import dev.tutti.transport.SharedMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives each call to one of the region's two lanes, or hands it down. The first call that needs the region sets it up.
 * Until all ranks know whether there is one, later calls are held too, so that the modules below get theirs in order.
 */
final class ShmModule implements CollModule {
    /** Up to this length a persistent bcast is faster as messages, for which the ranks need not vote. */
    private static final long SHORT_BCAST = 4096;

    private final CollContext context;
    private final CollModule below;
    private final ShmLayout layout;
    private final boolean yields;

    private final List<HeldCall> held = new ArrayList<>(0);
    private @Nullable RegionSetup setup;
    private SharedMemory.@Nullable Region region;
    private @Nullable OrderedLane ordered;
    private @Nullable PersistentLane persistent;
    private boolean refused;
    private long calls;

    ShmModule(CollContext context) {
        this.context = context;
        below = context.below();
        layout = ShmLayout.of(context);
        yields = ShmCollComponent.yields(context);
    }

    @Override
    @NotInlined
    public Task prepare(Collective call) {
        if (ordered == null && !refused) {
            return prepareWithoutRegion(call);
        }
        Task task = inLane(call, ++calls, context.form());
        return task != null ? task : below.prepare(call);
    }

    @Override
    public void close() {
        if (setup != null) {
            setup.close();
        }
        if (region != null) {
            region.close();
        }
    }

    /** Returns a call's task, or null if it goes below. */
    private @Nullable Task inLane(Collective call, long number, Form form) {
        OrderedLane lane = ordered;
        if (lane == null) {
            return null;
        }
        boolean taken = takes(call);
        if (taken && form != Form.PERSISTENT) {
            return lane.prepare(call, number, form == Form.BLOCKING);
        }
        lane.skip(call, number);
        boolean rootNeedNotWait =
                call instanceof Collective.Bcast bcast && bcast.data().bytes() <= SHORT_BCAST;
        return taken && !rootNeedNotWait ? persistentLane().prepare(call, number) : null;
    }

    @NotInlined
    private boolean takes(Collective call) {
        Kind kind = Calls.kind(call);
        if (layout.ranks() > IrregularPattern.MOST_RANKS && !Patterns.serve(kind, layout.ranks())) {
            return false;
        }
        if (call instanceof Collective.Reduction reduction) {
            Data input = Calls.input(call);
            if (!layout.holds(reduction.op().unit(input.type()))
                    || Patterns.isTooLong(kind, layout.ranks(), input.bytes())) {
                return false;
            }
        }
        return !(yields && below.insists(call));
    }

    private Task prepareWithoutRegion(Collective call) {
        calls++;
        if (setup == null && !takes(call)) {
            RegionSetup.forgo(context, call);
            return below.prepare(call);
        }
        if (setup == null) {
            setup = new RegionSetup(
                    context, call, shared(), layout.forPersistentCalls().end());
        }
        HeldCall task = new HeldCall(call, calls, context.form());
        held.add(task);
        return task;
    }

    /** Takes the set-up as far as it goes now, and at its end gives each held call its task. */
    private void advanceSetup() {
        RegionSetup current = setup;
        if (current == null || !current.test()) {
            return;
        }
        region = current.take();
        current.close();
        setup = null;
        refused = region == null;
        if (region != null) {
            ShmSlots slots = new ShmSlots(context, layout, shared(), region.memory());
            ordered = new OrderedLane(slots, new Patterns(slots, context.topology()));
        }
        for (HeldCall call : held) {
            call.release();
        }
        held.clear();
        context.watch().progressed();
    }

    private PersistentLane persistentLane() {
        if (persistent == null) {
            ShmSlots slots = new ShmSlots(
                    context,
                    layout.forPersistentCalls(),
                    shared(),
                    Objects.requireNonNull(region).memory());
            persistent = new PersistentLane(slots, new Patterns(slots, context.topology()));
        }
        return persistent;
    }

    private SharedMemory shared() {
        return context.service(SharedMemory.class).orElseThrow();
    }

    /** A call that came during the set-up. It drives that, and then runs as any other. */
    private final class HeldCall implements Task {
        private final Collective call;
        private final long number;
        private final Form form;
        private @Nullable Task task;
        private boolean startDue;
        private boolean closed;

        HeldCall(Collective call, long number, Form form) {
            this.call = call;
            this.number = number;
            this.form = form;
        }

        // One that is closed is prepared all the same, as it is on a rank whose set-up ended sooner.
        void release() {
            Task prepared = inLane(call, number, form);
            task = prepared != null ? prepared : context.prepareBelowLater(call, form);
            if (closed) {
                task.close();
            }
        }

        @Override
        public void start() {
            startDue = true;
        }

        @Override
        public boolean test() {
            if (task == null) {
                advanceSetup();
            }
            if (task == null) {
                return false;
            }
            if (startDue) {
                startDue = false;
                task.start();
            }
            return task.test();
        }

        @Override
        public void close() {
            closed = true;
            if (task != null) {
                task.close();
            }
        }
    }
}
