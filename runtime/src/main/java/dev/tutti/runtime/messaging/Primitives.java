package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.datatype.BasicType;
import dev.tutti.datatype.TypeSignature;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * The set of primitive types in a message, as a bit mask. It is sent with the message, so that ints never arrive as
 * floats. A set of several may have a hash of their order beside it:
 *
 * <pre>order:22 | set:10</pre>
 *
 * The order is 0 where it is unknown, and for a single primitive, whose messages so need no hashing.
 */
public final class Primitives {
    /** The set of the type byte, for bytes that an op treats as numbers. */
    public static final int BYTE = 1;

    private static final List<String> NAMES =
            List.of("byte", "boolean", "char", "short", "int", "long", "float", "double", "float16", "bfloat16");

    private static final int[] WIDTHS = {1, 1, 2, 2, 4, 8, 4, 8, 2, 2};

    private static final int SET_BITS = BasicType.SET_BITS;
    private static final int SET_MASK = (1 << SET_BITS) - 1;
    private static final int ORDER_MASK = (1 << (Integer.SIZE - SET_BITS)) - 1;

    private Primitives() {}

    /** Returns the set for some data. It is empty for no data and for plain bytes, which match any type. */
    public static int of(Data data) {
        return data.bytes() == 0 ? 0 : data.type().primitives();
    }

    /** Returns the set for a range of the data's packed bytes, with the order of that range. */
    public static long withOrder(Data data, long offset, long length) {
        int set = length == 0 ? 0 : data.type().primitives();
        return (set & (set - 1)) == 0 ? set : withOrder(set, data.type().signature(offset, length));
    }

    private static long withOrder(int set, long signature) {
        return (1 + signature % ORDER_MASK) << SET_BITS | set;
    }

    public static int set(long primitives) {
        return (int) primitives & SET_MASK;
    }

    public static int order(long primitives) {
        return (int) (primitives >>> SET_BITS) & ORDER_MASK;
    }

    /** Puts together what {@link #set} and {@link #order} take apart. */
    public static long join(int set, long order) {
        return order << SET_BITS | set;
    }

    /** Returns false if two ranges of one length, whose sets {@link #fit}, certainly differ in their order. */
    public static boolean sameOrder(long sent, long receiving) {
        int set = set(sent);
        int theirs = order(Integer.bitCount(set) == 1 ? withOrder(set, TypeSignature.hashOfPrimitive(set)) : sent);
        return order(receiving) == 0 || theirs == 0 || theirs == order(receiving);
    }

    /** Returns the bytes of the one primitive that a datatype is made of, or 1 if it has several. */
    public static int width(Datatype type) {
        return width(type.primitives());
    }

    public static boolean fit(int sent, int receiving) {
        return receiving == 0 || (sent & ~receiving) == 0;
    }

    public static String names(int primitives) {
        StringJoiner names = new StringJoiner(" and ");
        for (int bit = 0; bit < NAMES.size(); bit++) {
            if ((primitives >> bit & 1) != 0) {
                names.add(NAMES.get(bit));
            }
        }
        return names.toString();
    }

    /** Formats a size in bytes, and also in elements of the data's type if it is a whole number of them. */
    public static String amount(long bytes, Data like) {
        Datatype type = like.type();
        return type.size() > 1 && bytes % type.size() == 0
                ? bytes + " B (" + bytes / type.size() + " x " + type + ")"
                : bytes + " B";
    }

    /** Formats a size of another rank's data, of which only the primitives are known. */
    public static String amount(long bytes, int primitives) {
        int width = width(primitives);
        return bytes + " B" + (width > 1 && bytes % width == 0 ? " (" + count(bytes, primitives) + ")" : "");
    }

    /** Formats a size as a count of one primitive if it can, and else in bytes. */
    public static String count(long bytes, int primitives) {
        int width = width(primitives);
        return width > 1 && bytes % width == 0
                ? bytes / width + " x " + names(primitives).toUpperCase(Locale.ROOT)
                : bytes + " B";
    }

    private static int width(int set) {
        return Integer.bitCount(set & SET_MASK) == 1 ? WIDTHS[Integer.numberOfTrailingZeros(set)] : 1;
    }
}
