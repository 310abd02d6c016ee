package dev.tutti.memory;

/**
 * Memory that may consist of many arrays, one after another. A loop over many short arrays is slow, so a kernel copies
 * them into one. Addresses and lengths are in bytes.
 */
public interface ArrayRows {
    /** Returns whether it consists of whole elements of arrays of this class, so that aligned copies cannot fail. */
    boolean holds(Class<?> arrayType);

    /** Copies into an array and returns true, or returns false if a row is of another kind or an element is cut. */
    boolean copyTo(long address, Object array, long arrayAddress, long length);

    /** The reverse of {@link #copyTo}. */
    boolean copyFrom(long address, Object array, long arrayAddress, long length);
}
