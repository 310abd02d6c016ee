package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A gather or a scatter on a {@link HostTree}: each host sends or gets one message. */
public final class TreeGatherScatter extends NamedAlgorithm {
    private final HostGroups hosts;

    public TreeGatherScatter(Kind kind, HostGroups hosts) {
        super(kind, "host_tree", "The blocks of each host cross the network together, on a tree of the leaders.");
        this.hosts = hosts;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        HostGroups groups = hosts.from(shape.root());
        HostOrder order = new HostOrder(groups, shape);
        HostTree tree = new HostTree(groups, order, shape.rank(), true);
        if (kind() == Kind.SCATTER) {
            Region all = shape.isRoot() ? order.pack(schedule, shape.input()) : Region.EMPTY;
            tree.scatter(schedule, all, shape.output());
            return;
        }
        Region all = shape.isRoot() ? order.room(schedule, shape.output()) : Region.EMPTY;
        tree.gather(schedule, shape.input(), all);
        if (shape.isRoot()) {
            order.unpack(schedule, all, shape.output());
        }
    }
}
