package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.jit.NotInlined;
import dev.tutti.reduction.OpSignatures;
import dev.tutti.runtime.messaging.Primitives;
import java.util.StringJoiner;

/**
 * What all ranks of a call must have alike, in one word that travels with each of its messages. A receiver can then
 * report a difference in the program's terms, whatever pieces the algorithm has cut the data into.
 *
 * <pre>primitives:8 | kind:5 | op:4 | root:12 | bytes:35</pre>
 *
 * The root and the bytes are kept modulo their width. The bytes and the primitives are 0 where a rank cannot know the
 * others' to be the same; each message then has {@linkplain #withPrimitives those of its own}.
 */
final class Signature {
    /** The signature of the runtime's own calls, which make communicators. */
    static final long CREATION = 31L << 51;

    private static final int PRIMITIVES_SHIFT = 56;
    private static final int KIND_SHIFT = 51;
    private static final int OP_SHIFT = 47;
    private static final int ROOT_SHIFT = 35;
    private static final long ROOT_MASK = (1 << 12) - 1;
    private static final long BYTES_MASK = (1L << ROOT_SHIFT) - 1;
    private static final long WITHOUT_PRIMITIVES = (1L << PRIMITIVES_SHIFT) - 1;

    private static final Kind[] KINDS = Kind.values();

    /** A bit for each kind of which a rank may know only its own blocks. */
    private static final int IRREGULAR = 1 << Kind.GATHERV.ordinal()
            | 1 << Kind.SCATTERV.ordinal()
            | 1 << Kind.ALLTOALLV.ordinal()
            | 1 << Kind.ALLTOALLW.ordinal()
            | -1 << Kind.NEIGHBOR_ALLGATHER.ordinal();

    private Signature() {}

    /**
     * Returns a call's signature. A size of 0 means an intercommunicator, whose ranks name the root in different ways.
     */
    @NotInlined
    static long of(Collective call, int rank, int size) {
        Kind kind = Calls.kind(call);
        long signature = (long) kind.ordinal() << KIND_SHIFT;
        int root = Calls.root(call);
        boolean reduces = call instanceof Collective.Reduction && root != Communicator.NULL_RANK;
        if (reduces) {
            signature |= (long) ((Collective.Reduction) call).op().signature() << OP_SHIFT;
        }
        if (size == 0) {
            return signature;
        }
        signature |= (root & ROOT_MASK) << ROOT_SHIFT;
        if (isIrregular(kind)) {
            return signature;
        }
        // The buffer whose size all ranks know, and whether it holds a block for each.
        boolean gathers = kind == Kind.ALLGATHER || kind == Kind.ALLTOALL || (kind == Kind.GATHER && root == rank);
        boolean scatters = kind == Kind.SCATTER && root == rank;
        boolean receives = gathers || kind == Kind.ALLGATHERV || (kind == Kind.SCATTER && !scatters);
        Data data = receives ? Calls.output(call) : Calls.input(call);
        long bytes = gathers || scatters ? data.bytes() / size : data.bytes();
        int primitives = Primitives.of(data);
        // Plain bytes match any type, except in a reduction, where the op treats them as numbers.
        return withPrimitives(
                signature | (bytes & BYTES_MASK),
                primitives == 0 && bytes > 0 && reduces ? Primitives.BYTE : primitives);
    }

    static boolean isIrregular(Kind kind) {
        return (IRREGULAR >> kind.ordinal() & 1) != 0;
    }

    static long withPrimitives(long signature, int primitives) {
        return signature | (long) primitives << PRIMITIVES_SHIFT;
    }

    /** Adds a call to a hash of calls. Plain bytes match any primitive, so primitives are left out. */
    static long fold(long hash, long signature) {
        return Long.rotateLeft((hash ^ (signature & WITHOUT_PRIMITIVES)) * 0x9E3779B97F4A7C15L, 31) + 1;
    }

    /** Returns only the kind, which is all that the two groups of an intercommunicator are sure to share. */
    static long kindOnly(long signature) {
        return signature & 31L << KIND_SHIFT;
    }

    static boolean agree(long mine, long theirs) {
        return mine == theirs
                || (((mine ^ theirs) & WITHOUT_PRIMITIVES) == 0
                        && Primitives.fit(primitives(theirs), primitives(mine)));
    }

    /** Explains two signatures that do not agree. The ranks are numbered as messages name them. */
    static TuttiException difference(String rank, long mine, String peer, long theirs) {
        if (kindOnly(mine) != kindOnly(theirs)) {
            return new TuttiException("Rank " + rank + " called " + describe(mine) + " where rank " + peer + " called "
                    + describe(theirs) + ". All ranks must make the same collective calls in the same order.");
        }
        if (root(mine) != root(theirs)) {
            return new TuttiException(name(mine) + ": root: rank " + rank + " gave " + root(mine) + ", but rank " + peer
                    + " gave " + root(theirs) + ".");
        }
        if (op(mine) != op(theirs)) {
            return new TuttiException(name(mine) + ": op: rank " + rank + " gave " + opName(mine) + ", but rank " + peer
                    + " gave " + opName(theirs) + ".");
        }
        if (((mine ^ theirs) & BYTES_MASK) != 0) {
            return sizes(rank, mine, mine & BYTES_MASK, peer, theirs, theirs & BYTES_MASK);
        }
        return new TuttiException(name(mine) + ": rank " + rank + " gave " + Primitives.names(primitives(mine))
                + " data, but rank " + peer + " gave " + Primitives.names(primitives(theirs)) + ".");
    }

    static TruncationException sizes(String rank, long mine, long expected, String peer, long theirs, long actual) {
        return new TruncationException(
                name(mine) + ": rank " + rank + " expects " + Primitives.amount(expected, primitives(mine))
                        + ", but rank " + peer + " has " + Primitives.amount(actual, primitives(theirs))
                        + ". Their buffers must be of the same size.");
    }

    static String name(long signature) {
        int kind = kind(signature);
        return kind < KINDS.length ? KINDS[kind].toString() : "a communicator's constructor";
    }

    /** Formats a call with the arguments that its signature holds. */
    static String describe(long signature) {
        StringJoiner arguments = new StringJoiner(", ", "(", ")").setEmptyValue("");
        if ((signature & BYTES_MASK) != 0) {
            arguments.add(Primitives.count(signature & BYTES_MASK, primitives(signature)));
        }
        if (op(signature) != 0) {
            arguments.add(opName(signature));
        }
        boolean rooted = kind(signature) == Kind.REDUCE.ordinal()
                || (kind(signature) >= Kind.BCAST.ordinal() && kind(signature) <= Kind.SCATTERV.ordinal());
        if (rooted) {
            arguments.add("root " + root(signature));
        }
        return name(signature) + arguments;
    }

    private static String opName(long signature) {
        return OpSignatures.name(op(signature));
    }

    private static int primitives(long signature) {
        return (int) (signature >>> PRIMITIVES_SHIFT);
    }

    private static int kind(long signature) {
        return (int) (signature >>> KIND_SHIFT) & 31;
    }

    private static int op(long signature) {
        return (int) (signature >>> OP_SHIFT) & 15;
    }

    private static long root(long signature) {
        return signature >>> ROOT_SHIFT & ROOT_MASK;
    }
}
