package dev.tutti.base.algorithm.inter;

import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeReduction;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Each group's rank 0 leads it: a binomial tree joins it to its group, and it talks to the other group's leader. */
final class Leaders {
    private Leaders() {}

    static Tree tree(Shape shape) {
        return Tree.binomial(RankRing.of(shape), 0);
    }

    /** Returns the other group's leader as a peer. */
    static int remote(Shape shape) {
        return shape.size();
    }

    /** Reduces the group's input in rank order, and returns where its leader then holds the result. */
    static Region reduce(Shape shape, Schedule.Builder schedule) {
        Tree tree = tree(shape);
        Region result = tree.children().isEmpty()
                ? shape.input()
                : schedule.scratch(shape.input().length());
        TreeReduction.plan(shape, schedule, tree, result, 0);
        return result;
    }
}
