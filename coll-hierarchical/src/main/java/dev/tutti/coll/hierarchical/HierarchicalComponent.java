package dev.tutti.coll.hierarchical;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Set;

/** Works within each host, and lets only one rank of each, its leader, use the network. */
public final class HierarchicalComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY = Parameter.integer("priority", 35)
            .help("Its place in the stack. While this is the default, a call for which the user chose an algorithm goes"
                    + " to tuned.");
    static final Parameter<Integer> RANKS_PER_GROUP = Parameter.integer("group_size", 0)
            .atLeast(0)
            .help("Above 0, group so many ranks in a row rather than those of a host: for sockets, or racks.");

    private static final Set<Kind> KINDS = Set.of(Kind.BARRIER, Kind.BCAST, Kind.REDUCE, Kind.ALLREDUCE);

    /** For {@link java.util.ServiceLoader}. */
    public HierarchicalComponent() {}

    @Override
    public String name() {
        return "hierarchical";
    }

    @Override
    public String description() {
        return "Works within each host, and then between one leader of each.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY, RANKS_PER_GROUP);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        HostGroups groups = HostGroups.of(query);
        if (groups.hosts() == 1) {
            return Offer.decline("all ranks are on one host");
        }
        if (groups.hosts() == query.size()) {
            return Offer.decline("no two ranks share a host");
        }
        return Offer.accelerator(query, PRIORITY, KINDS, context -> new HierarchicalModule(context, groups));
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        HostGroups groups = HostGroups.of(query);
        if (!shape.commutative() && !groups.isInRankOrder()) {
            return Handling.handedDown("The op does not commute, and the hosts' ranks are interleaved.");
        }
        return Handling.direct("It works within each of " + groups.hosts()
                + " hosts and between their leaders; each part goes through a stack of its own.");
    }
}
