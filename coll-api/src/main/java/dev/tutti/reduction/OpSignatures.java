package dev.tutti.reduction;

import java.util.List;

/** The values of {@code Op.signature()}, which fit four bits. 0 stands for no op. */
public final class OpSignatures {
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
            "an op of its own",
            "a commutative op of its own");

    public static final int OWN = NAMES.size() - 2;
    public static final int OWN_COMMUTATIVE = NAMES.size() - 1;

    private OpSignatures() {}

    public static int ofPredefined(String name) {
        return NAMES.indexOf(name);
    }

    public static String name(int signature) {
        return signature < NAMES.size() ? NAMES.get(signature) : "an unknown op";
    }
}
