package dev.tutti.transport.shm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tutti.transport.Words;
import java.io.FileInputStream;
import java.io.IOException;

/**
 * Has a reader store into each cache line that it has finished with.
 *
 * <p>AMD's processors move a line to the core that reads it. The writer gets it back twice as fast if the reader has
 * changed it, which costs the reader next to nothing. Elsewhere a line that is read stays shared, and the store would be
 * one more crossing.
 */
final class CacheLineHandBack {
    private static final int LINE = 64;

    /** Shorter payloads are bound by latency. */
    private static final int LEAST = 512;

    private final boolean wanted;

    /** Takes the value of {@link ShmComponent#HAND_BACK}. */
    CacheLineHandBack(String choice) {
        wanted = choice.equals("auto") ? isAmd() : choice.equals("always");
    }

    void apply(Words memory, int offset, int length) {
        if (wanted && length >= LEAST) {
            memory.clearLines(offset, length / LINE);
        }
    }

    private static boolean isAmd() {
        try (FileInputStream info = new FileInputStream("/proc/cpuinfo")) {
            return new String(info.readNBytes(128), ISO_8859_1).contains("AuthenticAMD");
        } catch (IOException hidden) {
            return false;
        }
    }
}
