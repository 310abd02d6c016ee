package dev.tutti;

/**
 * Evenly spaced blocks of bytes, which follow each other when packed.
 *
 * @param displacement where the first block begins
 * @param length the bytes of each block
 * @param count the number of blocks
 * @param stride the bytes from the start of one block to that of the next, which may be negative
 * @see Datatype#stripe
 */
public record Stripe(long displacement, long length, long count, long stride) {
    /** Returns the same blocks, that many bytes further on. */
    public Stripe shifted(long bytes) {
        return new Stripe(displacement + bytes, length, count, stride);
    }
}
