package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;

/**
 * The phase that reduces the input up a tree. A rank takes in its children one stage after the other, the smallest
 * subtree first, and passes each segment up once it is complete; so it never has more than one send pending. Rank order
 * is kept over an in-order tree, and over a binomial one with root 0.
 */
public final class TreeReduction {
    private TreeReduction() {}

    /** Reduces into {@code result} at the root, and through scratch at the inner nodes. */
    public static void throughScratch(
            Shape shape, Schedule.Builder schedule, Tree tree, Region result, long segmentSize) {
        boolean inner = !tree.isRoot() && !tree.children().isEmpty();
        plan(shape, schedule, tree, inner ? schedule.scratch(shape.input().length()) : result, segmentSize);
    }

    /** Reduces into {@code result}, which only the root and the inner nodes use. */
    public static void plan(Shape shape, Schedule.Builder schedule, Tree tree, Region result, long segmentSize) {
        Schedule.Stages pipeline = schedule.pipeline(segmentSize);
        Region partial = shape.input();
        for (int child : tree.children().reversed()) {
            pipeline.stage().receiveReduce(partial, result, child, Side.of(child, shape.rank()));
            partial = result;
        }
        pipeline.stage().send(partial, tree.parent());
        if (tree.isRoot()) {
            schedule.copy(partial, result);
        }
    }
}
