package dev.tutti.runtime;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Spoils a valid encoding a little, which gets further into a decoder than noise does. */
public final class Mutations {
    private static final int[] EDGES = {-1, 0, Integer.MIN_VALUE, Integer.MAX_VALUE, 1 << 20, (1 << 20) + 1};

    private Mutations() {}

    public static byte[] of(byte[] valid, Random random) {
        byte[] bytes = valid.clone();
        for (int changes = 1 + random.nextInt(3); changes > 0 && bytes.length > Integer.BYTES; changes--) {
            int at = random.nextInt(bytes.length - Integer.BYTES);
            switch (random.nextInt(4)) {
                case 0 -> bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length + 8));
                case 1 -> ByteBuffer.wrap(bytes).putInt(at, EDGES[random.nextInt(EDGES.length)]);
                case 2 -> bytes[at] = (byte) random.nextInt(16);
                default -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
            }
        }
        return bytes;
    }
}
