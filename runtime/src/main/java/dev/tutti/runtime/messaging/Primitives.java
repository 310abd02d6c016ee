package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.Datatype;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * The set of primitive types in a message, as a bit mask. It is sent with the message, so that ints never arrive as
 * floats.
 */
public final class Primitives {
    /** The set of the type byte, for bytes that an op treats as numbers. */
    public static final int BYTE = 1;

    private static final List<String> NAMES =
            List.of("byte", "boolean", "char", "short", "int", "long", "float", "double");

    private static final int[] WIDTHS = {1, 1, 2, 2, 4, 8, 4, 8};

    private Primitives() {}

    /** Returns the set for some data. It is empty for no data and for plain bytes, which match any type. */
    public static int of(Data data) {
        return data.bytes() == 0 ? 0 : data.type().primitives();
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
        return Integer.bitCount(set) == 1 ? WIDTHS[Integer.numberOfTrailingZeros(set) & 7] : 1;
    }
}
