package dev.tutti.coll.rdma;

import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.execution.Decision;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import java.util.List;

/** Picks the pattern of writes: the fewest rounds for short calls, and the fewest bytes for long ones. */
final class RdmaAlgorithms {
    private static final long LONG_BYTES = 32 << 10;

    /** Trees pass long calls on in segments, so that all their levels work at once. */
    private static final Options SEGMENTED = Options.DEFAULT.withSegmentSize(120 << 10);

    private RdmaAlgorithms() {}

    static Decision choose(Shape shape) {
        boolean isLong = shape.bytes() >= LONG_BYTES;
        List<String> names = switch (shape.kind()) {
            case BCAST -> List.of(isLong ? "binary_tree" : "binomial");
            case REDUCE -> List.of(isLong ? "binary" : "binomial", "in-order_binary");
            case ALLREDUCE -> isLong ? List.of("ring", "recursive_doubling") : List.of("recursive_doubling");
            case ALLGATHER, ALLGATHERV -> List.of(isLong ? "ring" : "bruck");
            default -> List.of("bruck");
        };
        for (String name : names) {
            Algorithm algorithm = AlgorithmCatalogue.named(shape.kind(), name);
            if (algorithm.obstacle(shape).isEmpty()) {
                return new Decision(algorithm, isLong ? SEGMENTED : Options.DEFAULT);
            }
        }
        throw new IllegalStateException("None of " + names + " can run " + shape);
    }
}
