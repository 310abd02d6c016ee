package dev.tutti.launcher.placement;

import java.util.List;
import java.util.Locale;

/** A kind of hardware that ranks are mapped or bound to, from the largest to the smallest. */
public enum Resource {
    NODE,
    PACKAGE,
    NUMA,
    L3CACHE,
    L2CACHE,
    L1CACHE,
    CORE,
    HWTHREAD;

    /** What mpirun calls them. Open MPI 4 says socket for package, and knows a board, of which a host has one. */
    static final List<String> KEYWORDS =
            List.of("node", "board", "package", "socket", "numa", "l3cache", "l2cache", "l1cache", "core", "hwthread");

    /** Takes one of {@link #KEYWORDS}. */
    static Resource named(String keyword) {
        return switch (keyword) {
            case "board" -> NODE;
            case "socket" -> PACKAGE;
            default -> valueOf(keyword.toUpperCase(Locale.ROOT));
        };
    }
}
