package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Side;

/**
 * The phase that reduces up a tree. A rank takes in its children one stage after the other, the smallest subtree first,
 * and passes each segment up once it is complete. Over a binomial tree with root 0 this keeps rank order.
 */
public final class TreeReduction {
    private TreeReduction() {}

    /** Reduces into {@code result} at the root, and through scratch at the inner nodes. */
    public static void throughScratch(Schedule.Builder schedule, Tree tree, Region input, Region result, long segmentSize) {
        boolean inner = !tree.isRoot() && !tree.children().isEmpty();
        plan(schedule, tree, input, inner ? schedule.scratch(input.length()) : result, segmentSize);
    }

    /** Reduces into {@code result}, which only the root and the inner nodes use. */
    public static void plan(Schedule.Builder schedule, Tree tree, Region input, Region result, long segmentSize) {
        Schedule.Stages pipeline = schedule.pipeline(segmentSize);
        Region partial = input;
        for (int child : tree.children().reversed()) {
            pipeline.stage().receiveReduce(partial, result, child, Side.RIGHT);
            partial = result;
        }
        pipeline.stage().send(partial, tree.parent());
        if (tree.isRoot()) {
            schedule.copy(partial, result);
        }
    }
}
