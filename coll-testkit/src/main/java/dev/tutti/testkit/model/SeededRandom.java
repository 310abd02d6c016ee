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
}
