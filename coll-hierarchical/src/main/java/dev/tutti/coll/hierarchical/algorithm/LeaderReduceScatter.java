package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeReduction;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A reduce-scatter of short blocks, in which one sum of each leaves a host. */
public final class LeaderReduceScatter extends NamedAlgorithm {
    private final HostGroups groups;

    public LeaderReduceScatter(Kind kind, HostGroups groups) {
        super(
                kind,
                "leaders",
                "A reduce within each host, a reduce-scatter among the leaders, and a scatter within each.",
                Requirement.COMMUTATIVE_OP);
        this.groups = groups;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int rank = shape.rank();
        HostOrder order = new HostOrder(groups, shape);
        Tree within = HostTree.within(groups, rank, 2);
        Region sum = within.children().isEmpty()
                ? shape.input()
                : schedule.scratch(shape.input().length());
        TreeReduction.plan(shape, schedule, within, sum, 0);
        Region result = Region.EMPTY;
        if (within.isRoot()) {
            Circulant leaders = order.amongLeaders(schedule);
            result = leaders.ownBlock();
            leaders.reduceScatter(order.pack(schedule, sum), result);
        }
        new HostTree(groups, order, rank, false).scatter(schedule, result, shape.output());
    }
}
