package dev.tutti.launcher.cost;

import java.nio.IntBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one of each set of equal arrays, so that ranks that act alike share memory, and the cache. */
final class Interner {
    private final Map<IntBuffer, int[]> known = new ConcurrentHashMap<>();

    int[] intern(int[] array) {
        return known.computeIfAbsent(IntBuffer.wrap(array), _ -> array);
    }
}
