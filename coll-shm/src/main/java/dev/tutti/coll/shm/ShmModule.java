package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.call.Calls;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import dev.tutti.coll.Watch;
import dev.tutti.transport.SharedMemory;
import org.jspecify.annotations.Nullable;

/**
 * Decides which calls go through shared memory. Steps are counted in the order that calls run, and only blocking calls
 * run in one order on all ranks, so the other forms are handed down. The region is made by the first call that needs it.
 */
final class ShmModule implements CollModule {
    private final CollContext context;
    private final CollModule below;
    private final Watch watch;
    private final Layout layout;
    private final boolean yields;
    private SharedMemory.@Nullable Region region;
    private @Nullable Patterns patterns;
    private boolean refused;
    private long calls;

    ShmModule(CollContext context) {
        this.context = context;
        below = context.below();
        watch = context.watch();
        layout = Layout.of(context);
        yields = ShmCollComponent.yields(context);
    }

    @Override
    public Task prepare(Collective call) {
        calls++;
        if (refused || context.form() != Form.BLOCKING || !fits(call) || (yields && below.insists(call))) {
            if (patterns != null) {
                patterns.board.enter(calls, watch.signature(call), true);
            } else if (!refused) {
                Opening.forgo(context, call);
            }
            return below.prepare(call);
        }
        return patterns == null ? new FirstCall(call) : run(patterns, call);
    }

    @Override
    public void close() {
        if (region != null) {
            region.close();
        }
    }

    private boolean fits(Collective call) {
        return !(call instanceof Collective.Reduction reduction)
                || layout.holds(reduction.op().unit(Calls.input(call).type()));
    }

    private Task run(Patterns ready, Collective call) {
        ready.board.enter(calls, watch.signature(call), false);
        return ready.pipeline.of(ready.bind(call), call);
    }

    private static final class Patterns {
        final Board board;
        final Pipeline pipeline;

        /** An allgather of nothing, bound once. */
        private final Pattern barrier;

        private final Pattern broadcast;
        private final Pattern collection;
        private final Pattern dealing;
        private final Pattern reduction;
        private final Pattern sharedReduction;

        Patterns(Board board, Watch watch) {
            this.board = board;
            barrier = new Collection(board);
            barrier.bind(Collective.barrier());
            broadcast = new Broadcast(board);
            collection = new Collection(board);
            dealing = new Dealing(board);
            reduction = new Reduction(board);
            sharedReduction = new SharedReduction(board);
            pipeline = new Pipeline(board, watch, broadcast);
        }

        Pattern bind(Collective call) {
            if (call instanceof Collective.Barrier) {
                return barrier;
            }
            Pattern pattern = of(call);
            pattern.bind(call);
            return pattern;
        }

        private Pattern of(Collective call) {
            return switch (Calls.kind(call)) {
                case BCAST -> broadcast;
                case SCATTER, ALLTOALL -> dealing;
                case REDUCE, ALLREDUCE ->
                    SharedReduction.suits(board.size, Calls.input(call).bytes()) ? sharedReduction : reduction;
                default -> collection;
            };
        }
    }

    /** Opens the region, and then runs the call: here, or below. As it blocks, no other call is prepared meanwhile. */
    private final class FirstCall implements Task {
        private final Collective call;
        private final SharedMemory shared = context.service(SharedMemory.class).orElseThrow();
        private final Opening opening;
        private @Nullable Task task;

        FirstCall(Collective call) {
            this.call = call;
            opening = new Opening(context, call, shared, layout.bytes());
        }

        @Override
        public void start() {
            opening.start();
        }

        @Override
        public boolean test() {
            if (task == null && opening.test()) {
                region = opening.take();
                refused = region == null;
                patterns = region == null
                        ? null
                        : new Patterns(new Board(context, layout, shared, region.memory()), watch);
                task = patterns == null ? below.prepare(call) : run(patterns, call);
                task.start();
            }
            return task != null && task.test();
        }

        @Override
        public void close() {
            opening.close();
            if (task != null) {
                task.close();
            }
        }
    }
}
