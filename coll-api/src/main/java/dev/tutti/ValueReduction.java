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
    private final Communicator communicator;
    private final Codec<T> codec;
    private final BinaryOperator<T> merge;
    private final ValueCollective<T> collective;

    /** Prepares one call. */
    ValueReduction(Communicator communicator, Codec<T> codec, BinaryOperator<T> merge) {
        this.communicator = communicator;
        this.codec = codec;
        this.merge = merge;
        collective = new ValueCollective<>(communicator, codec);
    }

    /** Returns the result at the root. */
    Optional<T> reduce(T value, int root) {
        if (root < 0 || root >= communicator.size()) {
            throw new BadArgumentException("root", root + " is not from 0 to " + (communicator.size() - 1) + ".");
        }
        // The tree is no collective, so ranks that give different roots would not be told so.
        communicator.reduce(Data.of(new long[EncodedValue.HEADER_LONGS]), Op.BOR, root);
        EncodedValue result = mergeAt(root, value);
        collective.throwOwnFailure();
        return result == null ? Optional.empty() : Optional.of(result.unpack(codec, 0));
    }

    /** Returns the result, decoded from the same bytes on every rank. */
    T allreduce(T value) {
        EncodedValue result = collective.bcastEncoded(mergeAt(0, value), null, 0);
        collective.throwOwnFailure();
        return result.unpack(codec, 0);
    }

    private @Nullable EncodedValue mergeAt(int root, T value) {
        int rank = communicator.rank();
        try (Communicator tree = communicator.dup()) {
            EncodedValue partial = mergeChildren(tree, collective.pack(value));
            if (rank != 0) {
                send(tree, partial, rank - Integer.lowestOneBit(rank));
                return rank == root ? receive(tree, 0) : null;
            }
            if (root != 0) {
                send(tree, partial, root);
                return null;
            }
            return partial;
        }
    }

    private EncodedValue mergeChildren(Communicator tree, EncodedValue own) {
        int rank = tree.rank();
        EncodedValue partial = rank % 2 == 0 ? own.copy() : own; // the merge function may change its arguments
        for (int step = 1; (rank & step) == 0 && step < tree.size() - rank; step *= 2) {
            int child = rank + step;
            EncodedValue left = partial;
            EncodedValue right = receive(tree, child);
            if (!left.isFailure() && right.isFailure()) {
                partial = right;
            } else if (!left.isFailure()) {
                EncodedValue both =
                        collective.attempt(() -> merged(left.unpack(codec, rank), right.unpack(codec, child)));
                partial = both.isFailure() ? right.mergeFailure(rank, codec) : both;
            }
        }
        return partial;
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

    private static void send(Communicator tree, EncodedValue encoded, int destination) {
        tree.send(Data.of(EncodedValue.headers(encoded)), destination, 0);
        tree.send(encoded.data(), destination, 0);
    }

    private EncodedValue receive(Communicator tree, int source) {
        long[] header = new long[EncodedValue.HEADER_LONGS];
        tree.recv(Data.of(header), source, 0);
        EncodedValue encoded = EncodedValue.allocateFor(codec, header, 0, source, null);
        tree.recv(encoded.data(), source, 0);
        return encoded;
    }
}
