package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** An allgather of short blocks, in which each crosses a host's link once. */
public final class LeaderAllgather extends NamedAlgorithm {
    private final HostGroups groups;

    public LeaderAllgather(HostGroups groups) {
        super(
                Kind.ALLGATHER,
                "leaders",
                "A gather within each host, an allgather among the leaders, and a bcast within each.");
        this.groups = groups;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int rank = shape.rank();
        HostOrder order = new HostOrder(groups, shape);
        HostTree tree = new HostTree(groups, order, rank, false);
        if (groups.leaderOf(rank) == rank) {
            Circulant leaders = order.amongLeaders(schedule);
            Region all = order.room(schedule, shape.output());
            tree.gather(schedule, shape.input(), leaders.ownBlock());
            leaders.allgather(leaders.ownBlock(), all);
            order.unpack(schedule, all, shape.output());
        } else {
            tree.gather(schedule, shape.input(), Region.EMPTY);
        }
        TreeBcast.plan(schedule, HostTree.within(groups, rank, 2), shape.output(), 0);
    }
}
