package dev.tutti.testkit.buffers;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Op;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.ModelOp;
import dev.tutti.testkit.model.PredefinedType;
import dev.tutti.testkit.model.Primitive;
import java.util.function.IntBinaryOperator;

/** The library's op for each of the model's. */
final class Ops {
    private Ops() {}

    static Op of(Case test) {
        ModelOp op = test.arithmetic().op();
        Primitive primitive = test.arithmetic().type().first;
        return switch (op) {
            case SUM -> Op.SUM;
            case PROD -> Op.PROD;
            case MIN -> Op.MIN;
            case MAX -> Op.MAX;
            case LAND -> Op.LAND;
            case LOR -> Op.LOR;
            case LXOR -> Op.LXOR;
            case BAND -> Op.BAND;
            case BOR -> Op.BOR;
            case BXOR -> Op.BXOR;
            case MINLOC -> Op.MINLOC;
            case MAXLOC -> Op.MAXLOC;
            case AVG -> Op.AVG;
            case EXACT_SUM -> Op.EXACT_SUM;
            case USER_COMMUTATIVE -> lambda(op, primitive).commutative();
            case USER_ORDERED -> lambda(op, primitive);
            case USER_ELEMENTS -> onPairs(CaseBuffer.sharedDatatype(test));
        };
    }

    private static Op lambda(ModelOp op, Primitive primitive) {
        IntBinaryOperator onInts = (a, b) -> (int) op.onIntegers(primitive, a, b);
        return switch (primitive) {
            case BYTE -> Op.ofBytes(onInts);
            case BOOLEAN -> Op.ofBooleans((a, b) -> onInts.applyAsInt(a ? 1 : 0, b ? 1 : 0) != 0);
            case CHAR -> Op.ofChars(onInts);
            case SHORT -> Op.ofShorts(onInts);
            case INT -> Op.ofInts(onInts);
            case LONG -> Op.ofLongs((a, b) -> op.onIntegers(primitive, a, b));
            case FLOAT -> Op.ofFloats((a, b) -> (float) op.onReals(a, b));
            case DOUBLE -> Op.ofDoubles(op::onReals);
            case FLOAT16, BFLOAT16 -> throw new IllegalArgumentException("No lambda takes " + primitive + ".");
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
                ModelOp.USER_ELEMENTS.combine(PredefinedType.LONG, left, right);
                inOut.setAtIndex(JAVA_LONG, first, right[0]);
                inOut.setAtIndex(JAVA_LONG, second, right[1]);
            }
        });
    }
}
