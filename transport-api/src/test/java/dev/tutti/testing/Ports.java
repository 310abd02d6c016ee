package dev.tutti.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.jspecify.annotations.Nullable;

/**
 * Gives tests loopback ports that no other test can take before they are used.
 *
 * <p>The ports lie below those that the kernel picks by itself. Each JVM owns a block of them, which it claims by
 * listening on the block's first port until it exits.
 */
public final class Ports {
    private static final int FIRST = 20_000;
    private static final int END = 32_000;
    private static final int BLOCK = 500;

    private static @Nullable ServerSocket claim;
    private static int given;

    private Ports() {}

    /** Returns {@code 127.0.0.1:PORT}. */
    public static String freeAddress() {
        return "127.0.0.1:" + freePort();
    }

    /** Returns so many consecutive ports, as {@code FIRST-LAST}. */
    public static synchronized String freeRange(int count) {
        int first = freePort();
        for (int last = first; last - first + 1 < count; ) {
            int next = freePort();
            first = next == last + 1 ? first : next;
            last = next;
        }
        return first + "-" + (first + count - 1);
    }

    public static synchronized int freePort() {
        for (int first = FIRST; claim == null && first < END; first += BLOCK) {
            claim = listen(first);
        }
        for (int tried = 0; claim != null && tried < BLOCK; tried++) {
            int port = claim.getLocalPort() + 1 + given++ % (BLOCK - 1);
            try (ServerSocket probe = listen(port)) {
                if (probe != null) {
                    return port;
                }
            } catch (IOException e) {
                throw new AssertionError(e);
            }
        }
        throw new AssertionError("No port is free between " + FIRST + " and " + END + ".");
    }

    private static @Nullable ServerSocket listen(int port) {
        try {
            return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        } catch (IOException _) {
            return null;
        }
    }
}
