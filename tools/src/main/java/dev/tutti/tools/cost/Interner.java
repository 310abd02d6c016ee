package dev.tutti.tools.cost;

import java.nio.IntBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps one of each set of equal arrays, so that ranks that act alike share memory, and the cache. */
final class Interner {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private record Key(int hash, IntBuffer values) {
        @Override
        public int hashCode() {
            return hash;
        }
    }

    private final Map<Key, int[]> known = new ConcurrentHashMap<>();

    int[] intern(int[] array) {
        return known.computeIfAbsent(new Key(hash(array), IntBuffer.wrap(array)), _ -> array);
    }

    /** The ranks of a ring differ only in where their longer parts come, and the JDK's hashes collide on that. */
    static int hash(int[] array) {
        long hash = 0;
        for (int value : array) {
            hash = Long.rotateLeft((hash + value) * GOLDEN_RATIO, Integer.SIZE);
        }
        return (int) hash;
    }
}
