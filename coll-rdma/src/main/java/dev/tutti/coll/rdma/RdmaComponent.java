package dev.tutti.coll.rdma;

import dev.tutti.Collective.Kind;
import dev.tutti.base.execution.Decision;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the collectives that every rank's transport advertises by writing into peers' memory, with no matching. */
public final class RdmaComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY = Parameter.integer("priority", 60)
            .help("Its place in the stack. While this is the default, a call for which the user chose an algorithm goes"
                    + " to tuned.");
    static final Parameter<Long> SLOT_SIZE = Parameter.bytes("slot_size", 32 << 10)
            .atLeast(RdmaLayout.SHORTEST_SLOT)
            .atMost(1 << 20)
            .help("The most that one write carries. A rank has four such slots to and from each other rank.");
    static final Parameter<Long> MEMORY_LIMIT = Parameter.bytes("memory_limit", 2 << 20)
            .atLeast(0)
            .atMost(1 << 30)
            .help("The memory that a rank registers for one communicator. Slots shrink to fit, down to 1 KiB; a larger"
                    + " communicator is left to the modules below.");

    private static final Map<String, Kind> KINDS = Map.of(
            "DAT_IB_COLL_BARRIER", Kind.BARRIER,
            "DAT_IB_COLL_BROADCAST", Kind.BCAST,
            "DAT_IB_COLL_REDUCE", Kind.REDUCE,
            "DAT_IB_COLL_ALLREDUCE", Kind.ALLREDUCE,
            "DAT_IB_COLL_ALLGATHER", Kind.ALLGATHER,
            "DAT_IB_COLL_ALLGATHERV", Kind.ALLGATHERV);

    /** For {@link java.util.ServiceLoader}. */
    public RdmaComponent() {}

    @Override
    public String name() {
        return "rdma";
    }

    @Override
    public String description() {
        return "Collectives by one-sided writes, where the transport advertises them.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY, SLOT_SIZE, MEMORY_LIMIT);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        if (query.size() < 2) {
            return Offer.decline("there is only one rank");
        }
        Set<Kind> kinds = EnumSet.noneOf(Kind.class);
        for (String attribute : query.attributes()) {
            Kind kind = KINDS.get(attribute);
            if (kind != null) {
                kinds.add(kind);
            }
        }
        if (kinds.isEmpty()) {
            return Offer.decline("no DAT_IB_COLL attribute is advertised by one transport between all ranks");
        }
        if (RdmaLayout.of(query).slotBytes() < RdmaLayout.SHORTEST_SLOT) {
            return Offer.decline(
                    "the slots of so many ranks exceed " + query.parameters().describe(MEMORY_LIMIT));
        }
        return Offer.accelerator(query, PRIORITY, kinds, RdmaModule::new);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        RdmaLayout layout = RdmaLayout.of(query);
        if (layout.piece(shape.unit()) == 0) {
            return Handling.handedDown("One element of the op does not fit a slot.");
        }
        Decision decision = RdmaAlgorithms.choose(shape);
        return Handling.scheduled(
                decision.algorithm(),
                decision.options(),
                List.of(
                        "Each message is written into the receiver's slots of " + layout.slotBytes() + " B.",
                        "A persistent call runs the same algorithm as messages."));
    }
}
