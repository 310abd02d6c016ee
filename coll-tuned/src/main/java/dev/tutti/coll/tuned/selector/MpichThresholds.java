package dev.tutti.coll.tuned.selector;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import org.jspecify.annotations.Nullable;

/** MPICH's decisions on a flat network, as SimGrid models them. They rest on more than a rules file can say. */
final class MpichThresholds {
    private static final long KIB = 1024;

    private MpichThresholds() {}

    static @Nullable Proposal propose(Shape shape) {
        long bytes = shape.bytes();
        long count = bytes / shape.unit();
        boolean splits = shape.commutative() && count >= Integer.highestOneBit(shape.size());
        return switch (shape.kind()) {
            case ALLREDUCE -> bySize(bytes > 2 * KIB && splits ? "rabenseifner" : "recursive_doubling", shape);
            case REDUCE -> bySize(bytes >= 2 * KIB && splits ? "rabenseifner" : "binomial", shape);
            case BCAST -> bySize(bcast(shape.size(), bytes), shape);
            case ALLTOALL -> bySize(alltoall(shape.size(), bytes), shape);
            case ALLGATHER, ALLGATHERV -> {
                long total = shape.output().length();
                yield stated(allgather(shape.size(), total), ", as all blocks together are " + total + " B");
            }
            case REDUCE_SCATTER ->
                stated(
                        shape.commutative() && count > 512 * KIB ? "pairwise" : "recursive_doubling",
                        ", as the count is " + count);
            case BARRIER -> stated("bruck", "");
            case GATHER, SCATTER -> stated("binomial", "");
            default -> null;
        };
    }

    private static String bcast(int ranks, long bytes) {
        if (bytes < 12 * KIB || ranks <= 8) {
            return "binomial";
        }
        return bytes < 512 * KIB && ranks % 2 == 0 ? "scatter_allgather" : "scatter_allgather_ring";
    }

    private static String allgather(int ranks, long total) {
        if (total < 512 * KIB && Integer.bitCount(ranks) == 1) {
            return "recursive_doubling";
        }
        return total <= 80 * KIB ? "bruck" : "ring";
    }

    private static String alltoall(int ranks, long block) {
        if (block < 256 && ranks >= 8) {
            return "modified_bruck";
        }
        return block < 32 * KIB ? "linear" : "pairwise";
    }

    private static Proposal bySize(String algorithm, Shape shape) {
        return stated(algorithm, ", as " + MessageSize.inThresholds(shape.kind()) + " is " + shape.bytes() + " B");
    }

    private static Proposal stated(String algorithm, String figure) {
        return new Proposal.Stated(algorithm, "the mpich selector" + figure);
    }
}
