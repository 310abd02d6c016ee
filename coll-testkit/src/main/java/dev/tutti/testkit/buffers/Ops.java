package dev.tutti.testkit.buffers;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Op;
import dev.tutti.testkit.model.Arithmetic;
import dev.tutti.testkit.model.Case;

/** The library's op for each of the model's. */
final class Ops {
    private Ops() {}

    static Op of(Case test) {
        return switch (test.arithmetic()) {
            case INT_SUM, DOUBLE_SUM -> Op.SUM;
            case BYTE_XOR -> Op.BXOR;
            case DOUBLE_MAX -> Op.MAX;
            case COMPOSE -> Op.ofLongs(Arithmetic::compose);
            case COMPOSE_PAIRS -> onPairs(CaseBuffer.sharedDatatype(test));
        };
    }

    private static Op onPairs(ModelDatatype pair) {
        return Op.of((in, inOut, count, type) -> {
            for (long element = 0; element < count; element++) {
                long origin = type.origin(count) / Long.BYTES + element * pair.extent;
                long first = origin + pair.offsets[0];
                long second = origin + pair.offsets[1];
                long[] left = {in.getAtIndex(JAVA_LONG, first), in.getAtIndex(JAVA_LONG, second)};
                long[] right = {inOut.getAtIndex(JAVA_LONG, first), inOut.getAtIndex(JAVA_LONG, second)};
                Arithmetic.COMPOSE_PAIRS.combine(left, right);
                inOut.setAtIndex(JAVA_LONG, first, right[0]);
                inOut.setAtIndex(JAVA_LONG, second, right[1]);
            }
        });
    }
}
