package dev.tutti.call;

import dev.tutti.Collective.Kind;

/**
 * Numbers and names the operations that are counted and traced. A collective's number is the ordinal of its {@link Kind},
 * and the point-to-point calls and the sparse exchange follow. The numbers are constants, so that counting a call loads no class.
 */
public final class OperationNames {
    public static final int SEND = 22;
    public static final int RECV = 23;
    public static final int PROBE = 24;
    public static final int EXCHANGE = 25;
    public static final int COUNT = 26;

    private static final Kind[] KINDS = Kind.values();

    private OperationNames() {}

    public static String of(int operation) {
        return switch (operation) {
            case SEND -> "send";
            case RECV -> "recv";
            case PROBE -> "probe";
            case EXCHANGE -> "exchange";
            default -> KINDS[operation].toString();
        };
    }
}
