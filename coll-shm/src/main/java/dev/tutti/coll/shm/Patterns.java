package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Topology;
import dev.tutti.call.Calls;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A lane's pattern for each kind of call, made on first use. */
final class Patterns {
    /** Each rank of a scan reads the operands of all below it. Past this many bytes in all, a chain of messages wins. */
    private static final long LONGEST_SCAN = 256 << 10;

    private final ShmSlots slots;
    private final Optional<Topology> topology;
    private final @Nullable Pattern[] byKind = new Pattern[Kind.values().length];
    private @Nullable Pattern splitReduction;

    Patterns(ShmSlots slots, Optional<Topology> topology) {
        this.slots = slots;
        this.topology = topology;
    }

    /** Returns whether slots serve a kind of call among so many ranks. */
    static boolean supports(Kind kind, int ranks) {
        return switch (kind) {
            case SCATTERV,
                    ALLTOALLV,
                    ALLTOALLW,
                    NEIGHBOR_ALLGATHER,
                    NEIGHBOR_ALLGATHERV,
                    NEIGHBOR_ALLTOALL,
                    NEIGHBOR_ALLTOALLV,
                    NEIGHBOR_ALLTOALLW -> ranks <= IrregularPattern.MOST_RANKS;
            default -> true;
        };
    }

    /** Returns whether a reduction of so many bytes is better left to messages. */
    static boolean isTooLong(Kind kind, int ranks, long bytes) {
        return (kind == Kind.SCAN || kind == Kind.EXSCAN) && ranks > 2 && bytes * ranks > LONGEST_SCAN;
    }

    static boolean splits(Kind kind, int ranks, long bytes) {
        return (kind == Kind.ALLREDUCE || kind == Kind.REDUCE) && SplitReducePattern.isWorthwhile(ranks, bytes);
    }

    Pattern of(Collective call) {
        Kind kind = Calls.kind(call);
        if (slots.size > 2 && splits(kind, slots.size, Calls.input(call).bytes())) {
            if (splitReduction == null) {
                splitReduction = new SplitReducePattern(slots);
            }
            return splitReduction;
        }
        Pattern pattern = byKind[kind.ordinal()];
        return pattern != null ? pattern : make(kind);
    }

    private Pattern make(Kind kind) {
        Pattern pattern = switch (kind) {
            case BARRIER -> new BarrierPattern(slots);
            case BCAST -> new BcastPattern(slots);
            case GATHER, ALLGATHER -> new GatherPattern(slots);
            case SCATTER, ALLTOALL -> new ScatterPattern(slots);
            case REDUCE, ALLREDUCE, SCAN, EXSCAN -> new ReducePattern(slots);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> new ReduceScatterPattern(slots);
            case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW -> new VectorPattern(slots);
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                new NeighborPattern(slots, topology.orElseThrow());
        };
        byKind[kind.ordinal()] = pattern;
        return pattern;
    }
}
