package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an accumulate does to each element.
 *
 * @param element a predefined type
 * @param compare for a swap, what the one element must be in order to be replaced
 */
record Update(Op op, Datatype element, @Nullable Data compare) {
    /** An op travels as its index here. The commonest come first. */
    private static final Op[] OPS = {
        Op.SUM,
        Op.REPLACE,
        Op.NO_OP,
        Op.PROD,
        Op.MIN,
        Op.MAX,
        Op.LAND,
        Op.LOR,
        Op.LXOR,
        Op.BAND,
        Op.BOR,
        Op.BXOR,
        Op.MINLOC,
        Op.MAXLOC
    };

    private static final List<Datatype> ELEMENTS = List.of(
            Datatype.BYTE,
            Datatype.BOOLEAN,
            Datatype.CHAR,
            Datatype.SHORT,
            Datatype.INT,
            Datatype.LONG,
            Datatype.FLOAT,
            Datatype.DOUBLE,
            Datatype.FLOAT16,
            Datatype.BFLOAT16,
            Datatype.FLOAT_COMPLEX,
            Datatype.DOUBLE_COMPLEX,
            Datatype.SHORT_INT,
            Datatype.INT_INT,
            Datatype.LONG_INT,
            Datatype.FLOAT_INT,
            Datatype.DOUBLE_INT,
            Datatype.LONG_LONG,
            Datatype.FLOAT_FLOAT,
            Datatype.DOUBLE_DOUBLE);

    private static final int PRIMITIVES = 10;
    private static final int SWAP = 1 << 16;

    /** Returns the predefined type that an op would work on in a datatype, or throws why it cannot. */
    static Datatype elementOf(Datatype type, Op op) {
        if (indexOf(op) < 0) {
            throw new BadArgumentException(
                    "op",
                    op == Op.AVG || op == Op.EXACT_SUM
                            ? op + " needs all ranks' values at once, but a window takes one at a time."
                                    + " Accumulate with SUM, or use a collective."
                            : op + " is not one of Op's constants. A target cannot run an op that another rank wrote.");
        }
        Datatype element = type.predefined().orElse(null);
        if (element == null) {
            throw new BadArgumentException(
                    "type", type + " is made of several predefined types, and an accumulate takes one.");
        }
        if (op != Op.REPLACE && op != Op.NO_OP) {
            int _ = op.unit(type);
        }
        return element;
    }

    static boolean isPrimitive(Datatype type) {
        return type == Datatype.LONG || ELEMENTS.subList(0, PRIMITIVES).contains(type);
    }

    /** Reads a peer's update. The value that a swap compares is the second half of its operands. */
    static Update decode(int code, Data operands) {
        Op op = OPS[code & 0xff];
        Datatype type = ELEMENTS.get((code >> 8) & 0xff);
        Data compare = (code & SWAP) == 0 ? null : operands.slice(type.size(), type.size());
        return new Update(op, elementOf(type, op), compare);
    }

    int encode() {
        return indexOf(op) | (ELEMENTS.indexOf(element) << 8) | (compare == null ? 0 : SWAP);
    }

    int unit() {
        return (int) element.size();
    }

    /** Returns whether an aligned element lies within one 8-byte word, which the processor can swap. */
    boolean fitsWord() {
        return Long.BYTES % unit() == 0;
    }

    /** Returns the bytes of operands that go with so many bytes of the target. */
    long operandBytes(long bytes) {
        return compare != null ? 2 * bytes : op == Op.NO_OP ? 0 : bytes;
    }

    /** Updates a packed range of values that nobody else touches meanwhile. */
    void apply(Data operands, long from, Data values, long offset, long length) {
        if (op == Op.REPLACE) {
            if (compare == null || Arrays.equals(bits(compare, 0), bits(values, offset))) {
                operands.copyTo(from, values, offset, length);
            }
        } else if (op != Op.NO_OP) {
            op.apply(element, values, offset, operands, from, values, offset, length);
        }
    }

    private byte[] bits(Data data, long offset) {
        byte[] bits = new byte[unit()];
        data.copyTo(offset, Data.of(bits), 0, bits.length);
        return bits;
    }

    private static int indexOf(Op op) {
        for (int i = 0; i < OPS.length; i++) {
            if (OPS[i] == op) {
                return i;
            }
        }
        return -1;
    }
}
