package dev.tutti.datatype;

import java.util.Objects;

/**
 * Evenly spaced blocks of bytes, which follow each other when packed.
 *
 * @param displacement where the first block begins
 * @param length the bytes of each block
 * @param count the number of blocks
 * @param stride the bytes from the start of one block to that of the next, which may be negative
 */
public record Stripe(long displacement, long length, long count, long stride) {
    /**
     * Returns the longest stripe that starts at a packed offset within {@code count} elements of a datatype. Its
     * displacement counts from the first element's origin.
     */
    public static Stripe at(DatatypeBase type, long count, long offset) {
        TypeMap map = type.typeMap;
        long size = map.size();
        Objects.checkIndex(offset, count * size);
        return map.layout() instanceof ContiguousLayout && (count == 1 || map.extent() == size)
                ? new Stripe(map.first() + offset, count * size - offset, 1, 0)
                : StridedLayout.stripe(map.layout(), count, map.extent(), offset)
                        .shifted(map.first());
    }

    /** Returns the same blocks, that many bytes further on. */
    Stripe shifted(long bytes) {
        return new Stripe(displacement + bytes, length, count, stride);
    }
}
