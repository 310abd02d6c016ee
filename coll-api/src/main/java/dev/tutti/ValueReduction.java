package dev.tutti;

import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One reduction of values, up a binomial tree to rank 0. In round s a rank holds the merged values of the 2^s ranks
 * from itself on, and takes those of the next 2^s on the right: so the order is that of the ranks.
 *
 * <p>The messages go over a duplicate of the communicator, where no receive of the program can take them.
 */
final class ValueReduction<T> {
    private final Communicator ranks;
    private final Codec<T> codec;
    private final BinaryOperator<T> merge;
    private final ValueCollective<T> exchange;

    /** Prepares one call. */
    ValueReduction(Communicator ranks, Codec<T> codec, BinaryOperator<T> merge) {
        this.ranks = ranks;
        this.codec = codec;
        this.merge = merge;
        exchange = new ValueCollective<>(ranks, codec);
    }

    /** Returns the result at the root. */
    Optional<T> reduce(T value, int root) {
        if (root < 0 || root >= ranks.size()) {
            throw new BadArgumentException("root", root + " is not from 0 to " + (ranks.size() - 1) + ".");
        }
        // The tree is no collective, so ranks that give different roots would not be told so.
        ranks.reduce(Data.of(new long[EncodedValue.HEADER_LONGS]), Op.BOR, root);
        EncodedValue result = mergeAt(root, value);
        exchange.throwOwnFailure();
        return result == null ? Optional.empty() : Optional.of(result.unpack(codec, 0));
    }

    /** Returns the result, decoded from the same bytes on every rank. */
    T allreduce(T value) {
        EncodedValue result = exchange.spread(mergeAt(0, value), null, 0);
        exchange.throwOwnFailure();
        return result.unpack(codec, 0);
    }

    private @Nullable EncodedValue mergeAt(int root, T value) {
        int rank = ranks.rank();
        try (Communicator tree = ranks.dup()) {
            EncodedValue held = mergeChildren(tree, exchange.pack(value));
            if (rank != 0) {
                send(tree, held, rank - Integer.lowestOneBit(rank));
                return rank == root ? receive(tree, 0) : null;
            }
            if (root != 0) {
                send(tree, held, root);
                return null;
            }
            return held;
        }
    }

    private EncodedValue mergeChildren(Communicator tree, EncodedValue own) {
        int rank = tree.rank();
        EncodedValue held = rank % 2 == 0 ? own.copy() : own; // the merge function may change its arguments
        for (int step = 1; (rank & step) == 0 && step < tree.size() - rank; step *= 2) {
            int child = rank + step;
            EncodedValue left = held;
            EncodedValue right = receive(tree, child);
            if (!left.isLost() && right.isLost()) {
                held = right;
            } else if (!left.isLost()) {
                EncodedValue both = exchange.attempt(() -> merged(left.unpack(codec, rank), right.unpack(codec, child)));
                held = both.isLost() ? right.lostInMerge(rank, codec) : both;
            }
        }
        return held;
    }

    private EncodedValue merged(T left, T right) {
        T result;
        try {
            result = merge.apply(left, right);
        } catch (RuntimeException e) {
            throw new TuttiException("The merge function threw " + e, e);
        }
        return EncodedValue.pack(codec, result);
    }

    private static void send(Communicator tree, EncodedValue parcel, int destination) {
        tree.send(Data.of(EncodedValue.headers(parcel)), destination, 0);
        tree.send(parcel.data(), destination, 0);
    }

    private static EncodedValue receive(Communicator tree, int source) {
        long[] header = new long[EncodedValue.HEADER_LONGS];
        tree.recv(Data.of(header), source, 0);
        EncodedValue parcel = EncodedValue.roomFor(header, 0, source, null);
        tree.recv(parcel.data(), source, 0);
        return parcel;
    }
}
