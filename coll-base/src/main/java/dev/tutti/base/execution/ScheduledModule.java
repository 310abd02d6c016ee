package dev.tutti.base.execution;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.jit.NotInlined;
import java.util.ArrayDeque;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A module that runs schedules. A call like a recent one allocates nothing: its plan and its task are reused. */
public final class ScheduledModule implements CollModule {
    private final CollContext context;
    private final PlanCache plans;
    private final ArrayDeque<ScheduleTask> taskPool = new ArrayDeque<>();

    /**
     * Makes a module that asks for a decision only when a call's plan is not in its cache. So the decision must rest on
     * the shape alone, and be the same on all ranks. The shape holds the context's parameters.
     */
    public ScheduledModule(CollContext context, Function<Shape, Decision> decide) {
        this.context = context;
        plans = new PlanCache(context, decide);
    }

    /** Makes one that runs its algorithms with the default options, as {@link CollContext#scheduled} does. */
    public static ScheduledModule of(CollContext context, Function<Shape, Algorithm> choice) {
        return new ScheduledModule(context, shape -> new Decision(choice.apply(shape), Options.DEFAULT));
    }

    @Override
    public Task prepare(Collective call) {
        return prepare(call, context.open(call));
    }

    @Override
    public void skip(Collective call) {
        context.open(call).close();
    }

    /** Prepares a call to run over a channel of the caller's, which the task closes. */
    @NotInlined
    public Task prepare(Collective call, Channel channel) {
        Data input = call.input();
        Data output = call.output();
        int root = rootOf(call);
        Op op = opOf(call, root);
        Datatype type = (root == Intercommunicator.ROOT ? output : input).type();
        ScheduleTask task = taskPool.pollLast();
        if (task == null) {
            task = new ScheduleTask(taskPool);
        }
        task.bind(plan(call, input, output, root, op, type), channel, input, output, op, type);
        return task;
    }

    /**
     * Returns whether a parameter or rule of the user's affected the decision for a call within one group: a cached
     * answer for {@link CollModule#insists}.
     */
    public boolean isUsersChoice(Collective call) {
        Data input = call.input();
        return plan(call, input, call.output(), rootOf(call), opOf(call, 0), input.type()).usersChoice;
    }

    private Plan plan(Collective call, Data input, Data output, int root, @Nullable Op op, Datatype type) {
        return plans.find(call, input, output, root, op == null ? 0 : op.unit(type), op == null || op.isCommutative());
    }

    private static int rootOf(Collective call) {
        return call instanceof Collective.Rooted rooted ? rooted.root() : 0;
    }

    // In an intercommunicator's reduce, the root and the other ranks of its group need not give a send buffer.
    private static @Nullable Op opOf(Collective call, int root) {
        return root != NULL_RANK && call instanceof Collective.Reduction reduction ? reduction.op() : null;
    }
}
