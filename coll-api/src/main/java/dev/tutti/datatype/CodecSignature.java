package dev.tutti.datatype;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Which built-in codec made a value, in 32 bits that travel beside its bytes. A codec is a <em>formula</em>: its symbols
 * in prefix order, one hex digit each, so that {@code map(STRING, list(INT))} is {@code e1d6}.
 *
 * <pre>
 * up to 8 symbols   | the symbols, then zeros                                              |
 * more              | 0 | the first 3 symbols | 16 bits: a hash of all, or 0 if one is OWN |
 * </pre>
 *
 * A program's own codec may write any format, so {@link #OWN} fits every codec in its place. All records have one
 * symbol, since their bytes name their type.
 */
public final class CodecSignature {
    /** The signature of a buffer, and of a program's own codec. */
    public static final int NONE = 0;

    public static final String STRING = "1";
    public static final String RECORD = "b";
    public static final String LIST = "d";
    public static final String MAP = "e";
    public static final String OWN = "f";

    /** The codecs' names by symbol, from symbol 1. Symbol c is spare. */
    private static final List<String> NAMES = List.of(
            "STRING",
            "BYTE",
            "BOOLEAN",
            "CHAR",
            "SHORT",
            "INT",
            "LONG",
            "FLOAT",
            "DOUBLE",
            "array",
            "record(...)",
            "unknown",
            "list",
            "map",
            "a codec of the program's");

    private static final int FIRST_PRIMITIVE = 2;
    private static final int ARRAY_SYMBOL = 0xa;
    private static final int LIST_SYMBOL = 0xd;
    private static final int MAP_SYMBOL = 0xe;
    private static final int OWN_SYMBOL = 0xf;
    private static final int MOST_SYMBOLS = 8;
    private static final int KEPT_SYMBOLS = 3;
    private static final int HASH_MASK = 0xFFFF;

    private CodecSignature() {}

    /** Returns the formula of one primitive, numbered as in {@link BasicType}. */
    public static String primitive(int primitive) {
        return Integer.toHexString(FIRST_PRIMITIVE + primitive);
    }

    /** Returns the formula of arrays of a primitive. */
    public static String array(int primitive) {
        return Integer.toHexString(ARRAY_SYMBOL).concat(primitive(primitive));
    }

    /** Returns the signature of a formula. */
    public static int of(String formula) {
        if (formula.equals(OWN)) {
            return NONE;
        }
        if (formula.length() <= MOST_SYMBOLS) {
            return Integer.parseUnsignedInt(formula, 16) << (4 * (MOST_SYMBOLS - formula.length()));
        }
        int hash = formula.contains(OWN) ? 0 : 1 + Math.floorMod(formula.hashCode(), HASH_MASK);
        return Integer.parseInt(formula, 0, KEPT_SYMBOLS, 16) << Short.SIZE | hash;
    }

    /** Returns the signature that a datatype is marked with. */
    public static int of(DatatypeBase type) {
        return type.codecSignature;
    }

    /** Returns false if the two are certainly different built-in codecs. Any bits will do, as they come from a peer. */
    public static boolean fit(int sent, int receiving) {
        if (sent == receiving) {
            return true;
        }
        if (isComplete(sent) && isComplete(receiving)) {
            return false;
        }
        int left = symbols(sent);
        int right = symbols(receiving);
        while (left != 0 && right != 0) {
            boolean own = first(left) == OWN_SYMBOL || first(right) == OWN_SYMBOL;
            if (!own && first(left) != first(right)) {
                return false;
            }
            left = own ? afterCodec(left) : left << 4;
            right = own ? afterCodec(right) : right << 4;
        }
        return true;
    }

    /** Returns the codec as a program writes it, such as {@code Codec.list(STRING)}. */
    public static String name(int signature) {
        StringBuilder name = new StringBuilder("Codec.");
        appendCodec(symbols(signature), name);
        if (isLong(signature) && isComplete(signature)) {
            name.append(" #").append(Integer.toHexString(signature & HASH_MASK));
        }
        return name.toString();
    }

    /** Returns the codec's part of a message's signature: the upper half, which leaves the lower to the primitives. */
    public static long inMessage(DatatypeBase sent) {
        return (long) sent.codecSignature << Integer.SIZE;
    }

    /** Returns why a message cannot be received as the datatype, to follow the message's name; or null if it can. */
    public static @Nullable String refusal(long messageSignature, DatatypeBase receiving) {
        int sent = (int) (messageSignature >>> Integer.SIZE);
        int own = receiving.codecSignature;
        if (sent == own) {
            return null;
        }
        if (sent == NONE) {
            return isEncoded(own) && (int) messageSignature != 0
                    ? " holds primitives from a buffer, but is received with " + name(own)
                            + ". Use the same codec on both ranks, or Codec.array for the primitives."
                    : null;
        }
        if (own == NONE) {
            return isEncoded(sent) && (receiving.typeMap.primitives() & ~BasicType.BYTE.bit()) != 0
                    ? " was sent with " + name(sent) + ", but is received as " + receiving
                            + ". Use the same codec on both ranks, or receive it as bytes."
                    : null;
        }
        return fit(sent, own) ? null : difference(sent, own);
    }

    /** Describes two codecs that differ, as the rest of a sentence that begins with the value's name. */
    public static String difference(int sent, int receiving) {
        return " was sent with " + name(sent) + ", but is received with " + name(receiving)
                + ". Use the same codec on both ranks.";
    }

    /** Returns whether the bytes are something other than primitives as they lie in memory. */
    private static boolean isEncoded(int signature) {
        return first(symbols(signature)) != ARRAY_SYMBOL;
    }

    /** Returns whether the signature stands for one codec alone. */
    private static boolean isComplete(int signature) {
        if (isLong(signature)) {
            return (signature & HASH_MASK) != 0;
        }
        int rest = signature;
        while (rest != 0 && first(rest) != OWN_SYMBOL) {
            rest <<= 4;
        }
        return rest == 0;
    }

    private static boolean isLong(int signature) {
        return first(signature) == 0;
    }

    private static int symbols(int signature) {
        return isLong(signature) ? (signature & ~HASH_MASK) << 4 : signature;
    }

    private static int first(int symbols) {
        return symbols >>> 28;
    }

    private static int arguments(int symbol) {
        return symbol == MAP_SYMBOL ? 2 : symbol == LIST_SYMBOL || symbol == ARRAY_SYMBOL ? 1 : 0;
    }

    private static int afterCodec(int symbols) {
        int rest = symbols;
        for (int open = 1; open > 0; rest <<= 4) {
            open += arguments(first(rest)) - 1;
        }
        return rest;
    }

    private static void appendCodec(int symbols, StringBuilder name) {
        int symbol = first(symbols);
        name.append(symbol == 0 ? "..." : NAMES.get(symbol - 1));
        int rest = symbols << 4;
        if (symbol == ARRAY_SYMBOL && first(rest) != 0) {
            name.append('(')
                    .append(NAMES.get(first(rest) - 1).toLowerCase(Locale.ROOT))
                    .append("[])");
            return;
        }
        for (int i = 0; i < arguments(symbol); i++) {
            appendCodec(rest, name.append(i == 0 ? "(" : ", "));
            rest = afterCodec(rest);
        }
        name.append(arguments(symbol) == 0 ? "" : ")");
    }
}
