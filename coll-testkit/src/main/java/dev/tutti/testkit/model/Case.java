package dev.tutti.testkit.model;

import dev.tutti.Collective.Kind;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;

/**
 * One call on all ranks. Everything else about it follows from the seed.
 *
 * @param root a rank of the job; in a barrier, the one that comes late
 * @param count the operands in a block; where blocks vary, in the longest
 * @param derived whether each buffer has a random derived datatype of its own
 */
public record Case(
        Kind kind,
        int ranks,
        CommunicatorKind communicator,
        int root,
        int count,
        Arithmetic arithmetic,
        Form form,
        boolean inPlace,
        boolean derived,
        MemoryKind place,
        long seed) {

    private static final Set<Kind> ROOTED =
            EnumSet.of(Kind.BCAST, Kind.GATHER, Kind.GATHERV, Kind.SCATTER, Kind.SCATTERV, Kind.REDUCE);

    private static final Set<Kind> UNEVEN = EnumSet.of(
            Kind.GATHERV,
            Kind.SCATTERV,
            Kind.ALLGATHERV,
            Kind.ALLTOALLV,
            Kind.REDUCE_SCATTER,
            Kind.NEIGHBOR_ALLGATHERV,
            Kind.NEIGHBOR_ALLTOALLV);

    public enum Form {
        BLOCKING,
        NON_BLOCKING,
        PERSISTENT
    }

    public enum MemoryKind {
        HEAP,
        NATIVE,
        HEAP_OR_NATIVE
    }

    /** Drops the choices that do not apply. */
    public Case {
        root = isRooted(kind) || kind == Kind.BARRIER ? Math.min(root, ranks - 1) : 0;
        inPlace = inPlace && communicator == CommunicatorKind.WORLD && kind != Kind.BCAST && kind != Kind.BARRIER;
    }

    public static boolean isRooted(Kind kind) {
        return ROOTED.contains(kind);
    }

    public static boolean isNeighborhood(Kind kind) {
        return kind.compareTo(Kind.NEIGHBOR_ALLGATHER) >= 0;
    }

    public static boolean reduces(Kind kind) {
        return kind.compareTo(Kind.REDUCE) >= 0 && kind.compareTo(Kind.EXSCAN) <= 0;
    }

    /** Returns whether the blocks differ in length. */
    public boolean varies() {
        return UNEVEN.contains(kind) || isTyped();
    }

    /** Returns whether each block has a datatype of its own. */
    public boolean isTyped() {
        return kind == Kind.ALLTOALLW || kind == Kind.NEIGHBOR_ALLTOALLW;
    }

    /** Returns the packed bytes of a block; where blocks vary, of the longest. */
    public int bytes() {
        return count * arithmetic.bytes();
    }

    /** Returns a number of values that divides each block's, so that an element may hold any divisor of it. */
    public int grain() {
        if (!derived || arithmetic.width() > 1) {
            return arithmetic.width();
        }
        int grain = 6;
        while (count % grain != 0) {
            grain--;
        }
        return grain;
    }

    public Case withRanks(int ranks) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    public Case withRoot(int root) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    public Case withCount(int count) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    public Case withArithmetic(Arithmetic arithmetic) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    /** Returns the case with another type and op, and with as many operands as make up its bytes. */
    public Case withSameBytesOf(Arithmetic other) {
        return withArithmetic(other).withCount(Math.ceilDiv(bytes(), other.bytes()));
    }

    public Case withForm(Form form) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    public Case withBuffers(boolean inPlace, boolean derived, MemoryKind place) {
        return new Case(kind, ranks, communicator, root, count, arithmetic, form, inPlace, derived, place, seed);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ");
        text.add(words(form).replace(' ', '-') + " " + kind + " on " + ranks + (ranks == 1 ? " rank" : " ranks")
                + switch (communicator) {
                    case WORLD -> "";
                    case INTER ->
                        " in groups of " + communicator.group(ranks, 0).size() + " and "
                                + communicator.group(ranks, ranks - 1).size();
                    case RING, GRID, GRAPH -> " in a " + words(communicator);
                });
        if (kind == Kind.BARRIER) {
            return text.add("rank " + root + " comes late").toString();
        }
        if (isRooted(kind)) {
            text.add("root " + root);
        }
        text.add((varies() ? "up to " : "") + count * arithmetic.width() + " x " + arithmetic.type() + " in a block");
        if (reduces(kind)) {
            text.add(arithmetic.op().toString());
        }
        if (inPlace) {
            text.add("in place");
        }
        if (derived) {
            text.add("derived datatypes");
        }
        return text.add(words(place) + " memory").toString();
    }

    private static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
