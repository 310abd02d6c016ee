package dev.tutti.launcher.output;

import java.util.Arrays;

/**
 * Bytes in an array that grows, and is used again. Garbage for each line would make the launcher touch all of its heap,
 * whose size follows the host's memory.
 */
final class GrowingBuffer implements ByteSink {
    private static final int MOST_KEPT = 256 << 10;
    private static final byte[] NONE = {};

    private byte[] array = NONE;
    private int size;

    @Override
    public void write(byte[] bytes, int offset, int length) {
        resize(size + length);
        System.arraycopy(bytes, offset, array, size - length, length);
    }

    /** The array may change. */
    void resize(int newSize) {
        if (newSize > array.length) {
            array = Arrays.copyOf(array, Math.max(newSize, array.length + array.length / 2));
        }
        size = newSize;
    }

    byte[] array() {
        return array;
    }

    int size() {
        return size;
    }

    void moveTo(ByteSink sink) {
        if (size > 0) {
            sink.write(array, 0, size);
        }
        clear();
    }

    void clear() {
        size = 0;
        if (array.length > MOST_KEPT) {
            array = NONE;
        }
    }
}
