package dev.tutti.coll;

import java.util.Locale;
import java.util.Objects;

/**
 * A range of packed bytes in one of a call's buffers. Algorithms get regions from their {@link Shape} and from
 * {@link Schedule.Builder#scratch}, and slice them.
 *
 * @param buffer the buffer that it lies in
 * @param offset its first byte
 * @param length its number of bytes
 */
public record Region(Buffer buffer, long offset, long length) {
    /** No bytes: for a message that is only a signal. */
    public static final Region EMPTY = new Region(Buffer.INPUT, 0, 0);

    /** Refuses a negative offset or length. */
    public Region {
        if (offset < 0 || length < 0) {
            throw new IllegalArgumentException("A region cannot have offset " + offset + " and length " + length + ".");
        }
    }

    /** Returns the offset after its last byte. */
    public long end() {
        return offset + length;
    }

    /** Returns so many bytes, from a distance past its start. */
    public Region slice(long from, long bytes) {
        Objects.checkFromIndexSize(from, bytes, length);
        return new Region(buffer, offset + from, bytes);
    }

    /** Returns whether the two share a byte. */
    public boolean overlaps(Region other) {
        return buffer == other.buffer && Math.max(offset, other.offset) < Math.min(end(), other.end());
    }

    @Override
    public String toString() {
        return buffer.name().toLowerCase(Locale.ROOT) + "[" + offset + ", " + end() + ")";
    }

    /** The memory of one call. */
    public enum Buffer {
        /** What the caller sends, which is never written. */
        INPUT,
        /** Where the caller receives; the only buffer of a call in place. */
        OUTPUT,
        /** Memory that lasts for one run, and starts with any contents. */
        SCRATCH
    }
}
