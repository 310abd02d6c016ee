package dev.tutti.coll.hierarchical;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.coll.hierarchical.algorithm.HostGroups;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import java.util.List;
import java.util.Set;

/** Works within each host, so that fewer messages and bytes cross the network. */
public final class HierarchicalComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY = Parameter.integer("priority", 35)
            .help("Its place in the stack. While this is the default, a call for which the user chose an algorithm goes"
                    + " to tuned, as does one that gains nothing here.");
    private static final Parameter<Integer> RANKS_PER_GROUP = Parameter.integer("group_size", 0)
            .atLeast(0)
            .help("Above 0, group so many ranks in a row rather than those of a host: for sockets, or racks.");

    private static final Parameter<Long> SEGMENT_SIZE = Parameter.bytes("segment_size", 128 * 1024)
            .atLeast(1024L)
            .help(
                    "The size of the segments in which long messages are pipelined; half of it for bcast, reduce and allreduce. What counts as long grows with it.");

    private static final Set<Kind> KINDS = Set.of(
            Kind.BARRIER,
            Kind.BCAST,
            Kind.GATHER,
            Kind.SCATTER,
            Kind.ALLGATHER,
            Kind.ALLTOALL,
            Kind.REDUCE,
            Kind.ALLREDUCE,
            Kind.REDUCE_SCATTER,
            Kind.REDUCE_SCATTER_BLOCK);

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
        return List.of(PRIORITY, RANKS_PER_GROUP, SEGMENT_SIZE);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        HostGroups groups = groupsOf(query);
        if (groups.hosts() == 1) {
            return Offer.decline("all ranks are on one host");
        }
        if (groups.hosts() == query.size()) {
            return Offer.decline("no two ranks share a host");
        }
        return Offer.accelerator(
                query, PRIORITY, KINDS, context -> new HierarchicalModule(context, router(query, groups)));
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        HostGroups groups = groupsOf(query);
        return switch (router(query, groups).route(shape)) {
            case CallRoute.HandedDown down -> Handling.handedDown(down.reason());
            case CallRoute.Scheduled scheduled ->
                Handling.scheduled(
                        scheduled.algorithm(),
                        Options.DEFAULT,
                        List.of("The ranks are on " + groups.hosts() + " hosts."));
            case CallRoute.InPhases _ ->
                Handling.direct("It works within each of " + groups.hosts()
                        + " hosts and between their leaders; each part goes through a stack of its own.");
        };
    }

    private static Router router(CollQuery query, HostGroups groups) {
        Parameters values = query.parameters();
        return new Router(
                groups, values.get(SEGMENT_SIZE), !values.get(PRIORITY).equals(PRIORITY.defaultValue()));
    }

    private static HostGroups groupsOf(CollQuery query) {
        int groupSize = query.parameters().get(RANKS_PER_GROUP);
        // Groups go by ranks in the job, so that subgroups and splits keep them.
        return HostGroups.of(query.size(), rank -> groupSize > 0 ? query.jobRank(rank) / groupSize : query.host(rank));
    }
}
