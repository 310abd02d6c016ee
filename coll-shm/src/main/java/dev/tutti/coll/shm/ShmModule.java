package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.call.Calls;
import dev.tutti.coll.AllOrNone;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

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

    private final List<HeldCall> held = new ArrayList<>(0);
    private @Nullable AllOrNone setup;
    private @Nullable CommunicatorRegion region;
    private @Nullable OrderedLane ordered;
    private @Nullable PersistentLane persistent;

    /** Whether the set-up has failed, so that all calls go to the modules below. */
    private boolean refused;

    private long calls;

    ShmModule(CollContext context) {
        this.context = context;
        below = context.below();
        layout = ShmLayout.of(context);
    }

    @Override
    @NotInlined
    public Task prepare(Collective call) {
        if (ordered == null && !refused) {
            return prepareWithoutRegion(call, false);
        }
        Task task = inLane(call, ++calls, context.form(), false);
        return task != null ? task : below.prepare(call);
    }

    @Override
    public Task bypass(Collective call, CollModule modulesBelow) {
        if (ordered == null && !refused) {
            return prepareWithoutRegion(call, true);
        }
        calls++;
        if (ordered != null) {
            ordered.skip(call, calls);
        }
        return modulesBelow.prepare(call);
    }

    @Override
    public void skip(Collective call) {
        calls++;
        if (ordered != null) {
            ordered.skip(call, calls);
        }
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
    private @Nullable Task inLane(Collective call, long number, Form form, boolean bypassed) {
        OrderedLane lane = ordered;
        if (lane == null) {
            return null;
        }
        boolean taken = !bypassed && takes(call);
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
        if (layout.ranks() > IrregularPattern.MOST_RANKS && !Patterns.supports(kind, layout.ranks())) {
            return false;
        }
        if (call instanceof Collective.Reduction reduction) {
            Data input = Calls.input(call);
            if (!layout.holds(reduction.op().unit(input.type()))
                    || Patterns.isTooLong(kind, layout.ranks(), input.bytes())) {
                return false;
            }
        }
        return true;
    }

    private Task prepareWithoutRegion(Collective call, boolean bypassed) {
        calls++;
        if (setup == null && (bypassed || !takes(call))) {
            AllOrNone.skip(context, call);
            return below.prepare(call);
        }
        if (setup == null) {
            region = new CommunicatorRegion(context, layout.forPersistentCalls().end());
            setup = new AllOrNone(context, call, region);
        }
        HeldCall task = new HeldCall(call, calls, context.form(), bypassed);
        held.add(task);
        return task;
    }

    /** Advances the set-up without waiting, and at its end gives each held call its task. */
    private void advanceSetup() {
        AllOrNone current = setup;
        if (current == null || !current.test()) {
            return;
        }
        current.close();
        setup = null;
        refused = current.refusal().isPresent();
        if (refused) {
            Objects.requireNonNull(region).close();
            logRefusal(current.refusal().get());
        } else {
            ShmSlots slots = new ShmSlots(context, layout, Objects.requireNonNull(region));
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
            ShmSlots slots = new ShmSlots(context, layout.forPersistentCalls(), Objects.requireNonNull(region));
            persistent = new PersistentLane(slots, new Patterns(slots, context.topology()));
        }
        return persistent;
    }

    private void logRefusal(AllOrNone.Refusal refusal) {
        if (context.verbosity() > 0 && refusal.rank() == context.rank()) {
            LoggerFactory.getLogger(ShmCollComponent.class)
                    .info(
                            "shm leaves a communicator to the modules below. Rank {}: {}",
                            refusal.rank(),
                            refusal.reason());
        }
    }

    /** A call that came during the set-up. It drives that, and then runs as any other. */
    private final class HeldCall implements Task {
        private final Collective call;
        private final long number;
        private final Form form;
        private final boolean bypassed;
        private @Nullable Task task;
        private boolean startDue;
        private boolean closed;

        HeldCall(Collective call, long number, Form form, boolean bypassed) {
            this.call = call;
            this.number = number;
            this.form = form;
            this.bypassed = bypassed;
        }

        // A call that was closed meanwhile is still prepared, because a rank whose set-up ended sooner has prepared it.
        void release() {
            Task prepared = inLane(call, number, form, bypassed);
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
