package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.datatype.BasicType;
import dev.tutti.jit.NotInlined;
import dev.tutti.reduction.OpSignatures;
import dev.tutti.runtime.messaging.Primitives;
import java.util.StringJoiner;

/**
 * What all ranks of a call must have alike, in one word that travels with each of its messages. A receiver can then
 * report a difference in the program's terms, whatever pieces the algorithm has cut the data into.
 *
 * <pre>primitives:10 | call:7 | root:12 | bytes:35</pre>
 *
 * Only six kinds take an op, so the kind and the op share a field. Its values are first the kinds without an op, and then
 * those six kinds for each op in turn.
 *
 * <p>The root and the bytes are kept modulo their width. The bytes and the primitives are 0 where a rank cannot know the
 * others' to be the same; each message then has {@linkplain #inMessage primitives of its own}, with their order in place
 * of the bytes.
 *
 * <p>Where the bytes are not 0, a set of several primitives is replaced by a hash of their order, which also has several
 * bits set. With a program's own op, the root's spare bits hold a hash of the op's name, or 0 if it was not named:
 *
 * <pre>
 * no root               name:12
 * reduce, root to 15    0 | name:7 | root:4
 * reduce, higher root   1 | root:11
 * </pre>
 */
final class Signature {
    /** The signature of the runtime's own calls, which make communicators. */
    static final long CREATION = 127L << 47;

    /** The signatures of the sparse exchanges, which are no {@link Collective}. */
    static final long EXCHANGE = 126L << 47;

    static final long SHUFFLE = 125L << 47;

    private static final int PRIMITIVES_SHIFT = Long.SIZE - BasicType.SET_BITS;
    private static final int CALL_SHIFT = 47;
    private static final int CALL_MASK = (1 << 7) - 1;
    private static final int ROOT_SHIFT = 35;
    private static final long ROOT_MASK = (1 << 12) - 1;
    private static final long LOW_ROOT_MASK = (1 << 4) - 1;
    private static final long HIGH_ROOT_FLAG = 1 << 11;
    private static final long BYTES_MASK = (1L << ROOT_SHIFT) - 1;
    private static final long WITHOUT_PRIMITIVES = (1L << PRIMITIVES_SHIFT) - 1;

    private static final Kind[] KINDS = Kind.values();
    private static final int REDUCE = Kind.REDUCE.ordinal();
    private static final int REDUCTIONS = Kind.EXSCAN.ordinal() - REDUCE + 1;

    /** The values of the call field with a program's own op: from the first up to, but without, the last. */
    private static final int FIRST_OWN = callField(REDUCE, OpSignatures.OWN);

    private static final int END_OF_OWN = callField(REDUCE, OpSignatures.OWN_COMMUTATIVE + 1);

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
        int root = Calls.root(call);
        boolean reduces = call instanceof Collective.Reduction && root != Communicator.NULL_RANK;
        int op = reduces ? ((Collective.Reduction) call).op().signature() : 0;
        long commonRoot = size == 0 ? 0 : root & ROOT_MASK;
        long signature;
        if (op >= OpSignatures.OWN) {
            signature = withOwnOp(kind, op, commonRoot);
        } else {
            int code = op == 0 ? 0 : predefinedCode((Collective.Reduction) call, op);
            signature = (long) callField(kind.ordinal(), code) << CALL_SHIFT | commonRoot << ROOT_SHIFT;
        }
        if (size == 0 || isIrregular(kind)) {
            return signature;
        }
        // The buffer whose size all ranks know, and whether it holds a block for each.
        boolean gathers = kind == Kind.ALLGATHER || kind == Kind.ALLTOALL || (kind == Kind.GATHER && root == rank);
        boolean scatters = kind == Kind.SCATTER && root == rank;
        boolean receives = gathers || kind == Kind.ALLGATHERV || (kind == Kind.SCATTER && !scatters);
        Data data = receives ? Calls.output(call) : Calls.input(call);
        long bytes = gathers || scatters ? data.bytes() / size : data.bytes();
        int primitives = Primitives.of(data);
        if ((primitives & (primitives - 1)) != 0) {
            primitives = orderHash(data.type());
        }
        // Plain bytes match any type, except in a reduction, where the op treats them as numbers.
        return withPrimitives(
                signature | (bytes & BYTES_MASK),
                primitives == 0 && bytes > 0 && reduces ? Primitives.BYTE : primitives);
    }

    private static int callField(int kind, int op) {
        return op == 0 ? kind : KINDS.length + (op - 1) * REDUCTIONS + kind - REDUCE;
    }

    private static int predefinedCode(Collective.Reduction call, int op) {
        if (op == OpSignatures.SUM && call.op() != Op.SUM) {
            return AverageTask.isItsSum(call.op()) ? OpSignatures.AVG : op;
        }
        return op == OpSignatures.PROD ? productCode(call) : op;
    }

    /** Returns false if a call within one group is certainly none of the {@link ComposedReductions}. */
    static boolean mayBeComposed(long signature) {
        int op = op(signature);
        return op >= OpSignatures.AVG
                ? op < OpSignatures.OWN
                : (signature >>> PRIMITIVES_SHIFT & BasicType.HALVES) != 0;
    }

    private static long withOwnOp(Kind kind, int op, long root) {
        long signature = (long) callField(kind.ordinal(), op & ((1 << OpSignatures.CODE_BITS) - 1)) << CALL_SHIFT;
        signature |= (root > LOW_ROOT_MASK ? root | HIGH_ROOT_FLAG : root) << ROOT_SHIFT;
        long field = nameField(signature);
        int hash = op >>> OpSignatures.CODE_BITS;
        if (field == 0 || hash == 0) {
            return signature;
        }
        int shift = Long.numberOfTrailingZeros(field);
        return signature | (1 + hash % (field >>> shift)) << shift;
    }

    /** Returns the bits that hold the hash of the op's name, if the signature has room for one. */
    private static long nameField(long signature) {
        if (op(signature) < OpSignatures.OWN) {
            return 0;
        }
        if (kind(signature) != REDUCE) {
            return ROOT_MASK << ROOT_SHIFT;
        }
        boolean highRoot = (signature >>> ROOT_SHIFT & HIGH_ROOT_FLAG) != 0;
        return highRoot ? 0 : (HIGH_ROOT_FLAG - 1 - LOW_ROOT_MASK) << ROOT_SHIFT;
    }

    /** The product of complex numbers is not that of their parts, though the primitives are the same. */
    private static int productCode(Collective call) {
        Data data = Calls.root(call) == Intercommunicator.ROOT ? Calls.output(call) : Calls.input(call);
        Datatype element = data.type().predefined().orElse(Datatype.BYTE);
        boolean complex = element == Datatype.FLOAT_COMPLEX || element == Datatype.DOUBLE_COMPLEX;
        return complex && data.bytes() > 0 ? OpSignatures.COMPLEX_PROD : OpSignatures.PROD;
    }

    private static int orderHash(Datatype type) {
        int hash = (int) type.signature() & 0xFF;
        return Integer.bitCount(hash) > 1 ? hash : hash ^ 0xFF;
    }

    static boolean isIrregular(Kind kind) {
        return (IRREGULAR >> kind.ordinal() & 1) != 0;
    }

    private static long withPrimitives(long signature, int primitives) {
        return signature | (long) primitives << PRIMITIVES_SHIFT;
    }

    /** Adds a message's {@link Primitives}, with their order, to the signature of a call that has no bytes. */
    static long inMessage(long signature, long primitives) {
        return withPrimitives(signature, Primitives.set(primitives)) | Primitives.order(primitives);
    }

    /** Returns a message's signature without the order that {@link #inMessage} may have added, or an exchange's codec. */
    static long withoutOrder(long signature, boolean inter) {
        int kind = kind(signature);
        return inter || kind >= KINDS.length || (IRREGULAR >> kind & 1) != 0 ? signature & ~BYTES_MASK : signature;
    }

    /** Compares the signatures of a message and its receive, from {@link #inMessage}, which otherwise agree. */
    static boolean sameOrder(long mine, long theirs) {
        return Primitives.sameOrder(
                Primitives.join(primitives(theirs), theirs & BYTES_MASK),
                Primitives.join(primitives(mine), mine & BYTES_MASK));
    }

    /** Returns the signature of one block of a call: the block's set of primitives, and no bytes. */
    static long ofBlock(long signature, int primitives) {
        return withPrimitives(signature & WITHOUT_PRIMITIVES & ~BYTES_MASK, primitives);
    }

    /** Adds a call to a hash of calls, without its primitives and its op's name: ranks may leave either open. */
    static long fold(long hash, long signature) {
        long name = (signature >>> CALL_SHIFT & CALL_MASK) < FIRST_OWN ? 0 : nameField(signature);
        return Long.rotateLeft((hash ^ (signature & WITHOUT_PRIMITIVES & ~name)) * 0x9E3779B97F4A7C15L, 31) + 1;
    }

    /** Returns only the kind, which is all that the two groups of an intercommunicator are sure to share. */
    static long kindOnly(long signature) {
        return (long) kind(signature) << CALL_SHIFT;
    }

    static boolean agree(long mine, long theirs) {
        return mine == theirs
                || (((mine ^ theirs) & WITHOUT_PRIMITIVES & ~nameField(mine)) == 0
                        && namesAgree(mine, theirs)
                        && primitivesAgree(mine, theirs));
    }

    /** An op without a name matches any name. */
    private static boolean namesAgree(long mine, long theirs) {
        long field = nameField(mine);
        return (mine & field) == 0 || (theirs & field) == 0 || ((mine ^ theirs) & field) == 0;
    }

    /** Plain bytes match anything. One message of a call may hold only some of the receiver's primitives. */
    private static boolean primitivesAgree(long mine, long theirs) {
        int own = primitives(mine);
        int other = primitives(theirs);
        return (mine & BYTES_MASK) == 0 ? Primitives.fit(other, own) : own == 0 || other == 0 || own == other;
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
        if (!namesAgree(mine, theirs)) {
            return new TuttiException(name(mine) + ": op: rank " + rank + " and rank " + peer
                    + " gave ops with different names. All ranks must give the same op, and name it alike.");
        }
        if (((mine ^ theirs) & BYTES_MASK) != 0) {
            return sizes(rank, mine, mine & BYTES_MASK, peer, theirs, theirs & BYTES_MASK);
        }
        if (hasOrderHash(mine) && hasOrderHash(theirs)) {
            return differentOrder(rank, mine, peer);
        }
        return new TuttiException(name(mine) + ": rank " + rank + " gave " + primitiveNames(mine) + " data, but rank "
                + peer + " gave " + primitiveNames(theirs) + ".");
    }

    static TuttiException differentOrder(String rank, long mine, String peer) {
        return new TuttiException(name(mine) + ": the datatypes of rank " + rank + " and rank " + peer
                + " hold different primitives, or hold them in a different order.");
    }

    private static boolean hasOrderHash(long signature) {
        return (signature & BYTES_MASK) != 0 && Integer.bitCount(primitives(signature)) > 1;
    }

    private static String primitiveNames(long signature) {
        return hasOrderHash(signature) ? "mixed" : Primitives.names(primitives(signature));
    }

    static TruncationException sizes(String rank, long mine, long expected, String peer, long theirs, long actual) {
        return new TruncationException(
                name(mine) + ": rank " + rank + " expects " + Primitives.amount(expected, primitives(mine))
                        + ", but rank " + peer + " has " + Primitives.amount(actual, primitives(theirs))
                        + ". Their buffers must be of the same size.");
    }

    static String name(long signature) {
        int kind = kind(signature);
        if (kind < KINDS.length) {
            return KINDS[kind].toString();
        }
        return kind == kind(EXCHANGE) ? "exchange" : kind == kind(SHUFFLE) ? "shuffle" : "a communicator's constructor";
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
        boolean rooted = kind(signature) == REDUCE
                || (kind(signature) >= Kind.BCAST.ordinal() && kind(signature) <= Kind.SCATTERV.ordinal());
        if (rooted) {
            arguments.add("root " + root(signature));
        }
        return name(signature) + arguments;
    }

    private static String opName(long signature) {
        // The hash lets a reader see that two calls in a report differ.
        long field = nameField(signature);
        long hash = (signature & field) >>> Long.numberOfTrailingZeros(field);
        return OpSignatures.name(op(signature)) + (hash == 0 ? "" : " with the name #" + Long.toHexString(hash));
    }

    private static int primitives(long signature) {
        return (int) (signature >>> PRIMITIVES_SHIFT);
    }

    private static int kind(long signature) {
        int call = (int) (signature >>> CALL_SHIFT) & CALL_MASK;
        return call < KINDS.length || call >= END_OF_OWN ? call : REDUCE + (call - KINDS.length) % REDUCTIONS;
    }

    private static int op(long signature) {
        int call = (int) (signature >>> CALL_SHIFT) & CALL_MASK;
        return call < KINDS.length || call >= END_OF_OWN ? 0 : 1 + (call - KINDS.length) / REDUCTIONS;
    }

    private static long root(long signature) {
        long root = (signature & ~nameField(signature)) >>> ROOT_SHIFT & ROOT_MASK;
        return op(signature) < OpSignatures.OWN ? root : root & ~HIGH_ROOT_FLAG;
    }
}
