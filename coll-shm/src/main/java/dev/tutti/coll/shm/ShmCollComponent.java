package dev.tutti.coll.shm;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import dev.tutti.transport.SharedMemory;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Runs collectives among the ranks of one host through slots that all of them map, with no messages. */
public final class ShmCollComponent implements CollComponent {
    private static final Parameter<Integer> PRIORITY = Parameter.integer("priority", 50)
            .help(
                    "Its place in the stack. While this is the default, a call for which the user chose an algorithm goes to"
                            + " tuned.");
    static final Parameter<Integer> MAX_RANKS = Parameter.integer("max_ranks", 64)
            .atLeast(2)
            .atMost(256)
            .help("The largest communicator that it serves. Each rank reads every other's slots, so trees win beyond.");
    static final Parameter<Long> SLOT_SIZE = Parameter.bytes("slot_size", 0)
            .atLeast(0)
            .atMost(16 << 20)
            .help("The most that a rank passes in one step; it has ten such slots. 0 chooses by the number of ranks.");
    static final Parameter<Long> MEMORY_LIMIT = Parameter.bytes("memory_limit", 128 << 20)
            .atLeast(0)
            .help(
                    "A communicator is left to the modules below if its first rank would hold more shared memory than this.");

    private static final Set<Kind> KINDS = Set.of(Kind.values());
    private static final Set<Kind> REDUCTIONS = EnumSet.range(Kind.REDUCE, Kind.EXSCAN);

    /** For {@link java.util.ServiceLoader}. */
    public ShmCollComponent() {}

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public String description() {
        return "Collectives of one host, straight through shared memory.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY, MAX_RANKS, SLOT_SIZE, MEMORY_LIMIT);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0) {
            return Offer.decline("this is an intercommunicator");
        }
        if (query.size() < 2) {
            return Offer.decline("there is only one rank");
        }
        if (query.size() > query.parameters().get(MAX_RANKS)) {
            return Offer.decline(
                    "there are more ranks than " + query.parameters().describe(MAX_RANKS));
        }
        if (!query.attributes().contains(SharedMemory.ATTRIBUTE)) {
            return Offer.decline("the ranks do not all share memory");
        }
        return Offer.accelerator(query, PRIORITY, KINDS, ShmModule::new);
    }

    @Override
    public Handling explain(CollQuery query, Shape shape) {
        ShmLayout layout = ShmLayout.of(query);
        Kind kind = shape.kind();
        if (!Patterns.supports(kind, shape.size())) {
            return Handling.handedDown("Among so many ranks, a slot's piece for each would be too short.");
        }
        if (!layout.holds(shape.unit())) {
            return Handling.handedDown("One element of the op does not fit a rank's share of a slot.");
        }
        if (Patterns.isTooLong(kind, shape.size(), shape.bytes())) {
            return Handling.handedDown("Each rank would read too much, from all the ranks below it.");
        }
        return Handling.direct(
                "Each rank passes its data through " + layout.slots() + " slots of " + layout.slotBytes()
                        + " B, with no messages.",
                !REDUCTIONS.contains(kind)
                        ? "Receivers copy straight out of them."
                        : Patterns.splits(kind, shape.size(), shape.bytes())
                                ? "Each rank reduces its share of every slot, and the receivers collect the shares."
                                : "Each receiver reduces straight out of the others' slots.");
    }
}
