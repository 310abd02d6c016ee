package mpjbuf;

/** Makes the memory for a {@link Buffer}. */
public final class BufferFactory {
    private BufferFactory() {}

    /** Returns memory of so many bytes. */
    public static RawBuffer create(int size) {
        return () -> size;
    }

    /** Frees it. */
    public static void destroy(RawBuffer buffer) {
        buffer.free();
    }
}
