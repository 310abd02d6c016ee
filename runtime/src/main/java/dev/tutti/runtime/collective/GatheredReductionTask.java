package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.coll.Form;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Task;
import dev.tutti.reduction.OpSignatures;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A reduction in which the stack only moves data, by a {@link GatherPlan}. Each result is made in one place, from all its
 * operands in rank order, and rounded once. So no algorithm, form or placement can change it.
 */
final class GatheredReductionTask implements Task {
    /** The columns that are combined at a time, so that the accumulator stays in the first-level cache. */
    private static final int COLUMNS = 1024;

    private final CollectiveQueue queue;
    private final Collective.Reduction call;
    private final Datatype primitive;
    private final GatherPlan plan;
    private final Accumulator accumulator;
    private ScratchPool.@Nullable Block scratch;
    private @Nullable Task gather;
    private @Nullable Task deliver;
    private @Nullable Task running;

    GatheredReductionTask(
            CollectiveQueue queue, Membership members, Collective.Reduction call, Datatype primitive, long count) {
        this.queue = queue;
        this.call = call;
        this.primitive = primitive;
        plan = GatherPlan.of(call, members, primitive, count, this::acquire);
        int columns = (int) Math.min(COLUMNS, plan.columns());
        accumulator = call.op().signature() == OpSignatures.EXACT_SUM
                ? new ExactAccumulator(columns)
                : new FloatAccumulator(call.op(), columns);
        try {
            queue.log().addStep(plan.gather());
            gather = queue.fromStack(plan.gather());
            Collective second = plan.deliver();
            if (second != null) {
                queue.log().addStep(second);
                // With many calls under way, ranks come to their second steps in different orders, which only
                // persistent calls allow. A blocking call is alone, and prepares its second step when the first has
                // ended.
                deliver = queue.form() == Form.BLOCKING ? null : queue.fromStack(second, Form.PERSISTENT);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    private Data acquire(long count) {
        scratch = queue.scratch().acquire(Math.multiplyExact(count, primitive.size()));
        return scratch.data().as(count, primitive);
    }

    @Override
    public void start() {
        running = Objects.requireNonNull(gather);
        running.start();
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // It asks which of its two tasks runs.
    public boolean test() {
        Task current = Objects.requireNonNull(running);
        if (!current.test()) {
            return false;
        }
        if (current != gather) {
            return true;
        }
        combine();
        Collective second = plan.deliver();
        if (second == null) {
            if (plan.columns() > 0) {
                plan.results().copyTo(call.output());
            }
            return true;
        }
        if (deliver == null) {
            gather = null;
            running = null;
            current.close();
            deliver = queue.fromStack(second, Form.BLOCKING);
            // Blocking code must stay on this thread if the memory is confined, though the first step had its turn.
            queue.mayBlock(call.input().isConfined() || call.output().isConfined());
        }
        running = deliver;
        running.start();
        return running.test();
    }

    private void combine() {
        for (long column = 0; column < plan.columns(); column += COLUMNS) {
            long count = Math.min(COLUMNS, plan.columns() - column);
            for (int row = 0; row < plan.rows(); row++) {
                Data cells = plan.cells(row, column, count);
                if (row == 0) {
                    accumulator.begin(cells);
                } else {
                    accumulator.add(cells);
                    if (plan.prefixes() || row == plan.rows() - 1) {
                        accumulator.round(cells);
                    }
                }
            }
        }
    }

    @Override
    public Optional<String> awaited() {
        return running == null ? Optional.empty() : running.awaited();
    }

    @Override
    public void close() {
        try {
            close(gather, plan.gather());
        } finally {
            try {
                close(deliver, plan.deliver());
            } finally {
                queue.scratch().release(Objects.requireNonNull(scratch));
            }
        }
    }

    private void close(@Nullable Task task, @Nullable Collective step) {
        if (step != null) {
            queue.log().removeStep(step);
        }
        if (task != null) {
            task.close();
        }
    }
}
