package mpjbuf;

/** The memory that a {@link Buffer} is made from. Buffers live on the heap here, so it is only a capacity. */
public interface RawBuffer {
    /** Returns its length in bytes. */
    int getCapacity();

    /** Does nothing: the garbage collector frees it. */
    default void free() {}
}
