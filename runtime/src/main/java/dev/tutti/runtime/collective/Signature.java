package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.messaging.Primitives;
import org.jspecify.annotations.Nullable;

/**
 * What all ranks of a call must have alike, in one word that travels with each of its messages. A receiver can then
 * report a difference in the program's terms, whatever pieces the algorithm has cut the data into.
 *
 * <pre>primitives:8 | kind:5 | root:12 | bytes:39</pre>
 *
 * The root and the bytes are kept modulo their width, and are 0 where a rank cannot know the others' to be the same.
 */
final class Signature {
    /** Of the runtime's own calls, which make communicators. */
    static final long CREATION = 31L << 51;

    private static final int PRIMITIVES_SHIFT = 56;
    private static final int KIND_SHIFT = 51;
    private static final int ROOT_SHIFT = 39;
    private static final long ROOT_MASK = (1 << 12) - 1;
    private static final long BYTES_MASK = (1L << ROOT_SHIFT) - 1;

    private Signature() {}

    @NotInlined
    static long of(Collective call, Membership members) {
        Kind kind = Calls.kind(call);
        long kindBits = (long) kind.ordinal() << KIND_SHIFT;
        if (kind == Kind.BARRIER || members.remoteSize() > 0) {
            return kindBits;
        }
        int root = Calls.root(call);
        Data data = commonBuffer(call, kind, root == members.rank());
        long bytes = data.bytes();
        if (holdsAllBlocks(kind, root == members.rank())) {
            bytes /= members.size();
        }
        long primitives = Primitives.of(data);
        if (primitives == 0 && bytes > 0 && call instanceof Collective.Reduction) {
            // An op computes on plain bytes as bytes, so here they stand for nothing else.
            primitives = Primitives.BYTE;
        }
        return primitives << PRIMITIVES_SHIFT | kindBits | (root & ROOT_MASK) << ROOT_SHIFT | (bytes & BYTES_MASK);
    }

    static boolean agree(long mine, long theirs) {
        return mine == theirs
                || ((mine ^ theirs) << (Long.SIZE - PRIMITIVES_SHIFT) == 0
                        && Primitives.fit(primitives(theirs), primitives(mine)));
    }

    /** Explains two signatures that do not agree; the call is this rank's, unless that is making a communicator. */
    static TuttiException difference(
            Names names, @Nullable Collective call, int rank, long mine, int peer, long theirs) {
        if (call == null || !name(mine).equals(name(theirs))) {
            return new TuttiException("Rank " + names.rank(rank) + " called " + name(mine) + " where rank "
                    + names.rank(peer) + " called " + name(theirs)
                    + ". All ranks must make the same collective calls in the same order.");
        }
        if (((mine ^ theirs) >>> ROOT_SHIFT & ROOT_MASK) != 0) {
            return new TuttiException(
                    name(mine) + ": root: rank " + names.rank(rank) + " gave " + (mine >>> ROOT_SHIFT & ROOT_MASK)
                            + ", but rank " + names.rank(peer) + " gave " + (theirs >>> ROOT_SHIFT & ROOT_MASK) + ".");
        }
        if (((mine ^ theirs) & BYTES_MASK) != 0) {
            return sizes(names, call, rank, mine & BYTES_MASK, peer, theirs & BYTES_MASK);
        }
        return new TuttiException(name(mine) + ": rank " + names.rank(rank) + " gave "
                + Primitives.names(primitives(mine)) + " data, but rank " + names.rank(peer) + " gave "
                + Primitives.names(primitives(theirs)) + ".");
    }

    static TruncationException sizes(Names names, Collective call, int rank, long mine, int peer, long theirs) {
        Data data = call.output().bytes() > 0 ? call.output() : call.input();
        return new TruncationException(
                call.kind() + ": rank " + names.rank(rank) + " expects " + Primitives.amount(mine, data)
                        + ", but rank " + names.rank(peer) + " has " + Primitives.amount(theirs, data)
                        + ". Their buffers must be of the same size.");
    }

    static String name(long signature) {
        int kind = (int) (signature >>> KIND_SHIFT) & 31;
        return kind < Kind.values().length ? Kind.values()[kind].toString() : "a communicator's constructor";
    }

    private static int primitives(long signature) {
        return (int) (signature >>> PRIMITIVES_SHIFT);
    }

    private static Data commonBuffer(Collective call, Kind kind, boolean root) {
        return switch (kind) {
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> Calls.input(call);
            case ALLGATHER, ALLGATHERV, ALLTOALL -> Calls.output(call);
            case GATHER -> root ? call.output() : call.input();
            case SCATTER -> root ? call.input() : call.output();
            default -> Data.empty();
        };
    }

    private static boolean holdsAllBlocks(Kind kind, boolean root) {
        return kind == Kind.ALLGATHER
                || kind == Kind.ALLTOALL
                || (root && (kind == Kind.GATHER || kind == Kind.SCATTER));
    }
}
