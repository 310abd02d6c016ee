package dev.tutti.reduction;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code Op.signature()}, by which ranks compare their ops.
 *
 * <pre>a hash of the name that the program gave its own op, or 0:26 | code:5</pre>
 *
 * The code 0 stands for no op.
 */
public final class OpSignatures {
    public static final int CODE_BITS = 5;

    public static final int SUM = 1;

    /** The code of {@code Op.PROD}, and the one that a call has in its place if its operands are complex numbers. */
    public static final int PROD = 2;

    public static final int COMPLEX_PROD = 13;

    public static final int AVG = 14;
    public static final int EXACT_SUM = 15;

    /** The codes of a program's own ops, which are the two highest. */
    public static final int OWN = 16;

    public static final int OWN_COMMUTATIVE = 17;

    private static final int NAME_HASHES = (1 << 26) - 1;

    /** By code. */
    private static final List<String> NAMES = List.of(
            "none",
            "SUM",
            "PROD",
            "MIN",
            "MAX",
            "LAND",
            "LOR",
            "LXOR",
            "BAND",
            "BOR",
            "BXOR",
            "MINLOC",
            "MAXLOC",
            "PROD of complex numbers",
            "AVG",
            "EXACT_SUM",
            "an op of its own",
            "a commutative op of its own");

    private OpSignatures() {}

    public static int ofPredefined(String name) {
        return NAMES.indexOf(name);
    }

    /** Returns the signature of a program's own op, whose name counts only if the program has given it. */
    public static int ofOwn(boolean commutative, @Nullable String givenName) {
        int hash = givenName == null ? 0 : 1 + Math.floorMod(givenName.hashCode(), NAME_HASHES);
        return hash << CODE_BITS | (commutative ? OWN_COMMUTATIVE : OWN);
    }

    public static String name(int code) {
        return NAMES.get(code);
    }
}
