package dev.tutti.testkit.model;

import java.util.SplittableRandom;

/** Random numbers that are a function of their place, so that any rank can work out any other's. */
public final class SeededRandom {
    private SeededRandom() {}

    public static long mix(long... place) {
        long bits = 0;
        for (long coordinate : place) {
            bits = new SplittableRandom(bits + coordinate).nextLong();
        }
        return bits;
    }

    public static SplittableRandom at(long... place) {
        return new SplittableRandom(mix(place));
    }

    public static long[] values(Primitive primitive, int length, SplittableRandom random) {
        long[] values = new long[length];
        for (int i = 0; i < length; i++) {
            values[i] = primitive.from(random.nextLong());
        }
        return values;
    }
}
