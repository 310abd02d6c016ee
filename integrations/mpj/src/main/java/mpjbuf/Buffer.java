package mpjbuf;

import java.util.Arrays;

/** Packed bytes that are written and read in sequence. It grows as needed. */
public final class Buffer {
    /** What {@code Pack_size} adds to the bytes of the items. */
    public static final int SECTION_OVERHEAD = 8;

    private byte[] bytes;
    private int size;
    private int read;

    /** Makes an empty one. */
    public Buffer(int capacity) {
        if (capacity < 0) {
            throw new BufferException("The capacity " + capacity + " is negative.");
        }
        bytes = new byte[capacity];
    }

    /** Makes an empty one. The offset, which is room for a device's header in MPJ Express, is not needed. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        this(Math.max(capacity, memory.getCapacity()));
    }

    /** Appends bytes. */
    public void write(byte[] source, int offset, int count) {
        if (count > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), 2 * size));
        }
        System.arraycopy(source, offset, bytes, size, count);
        size += count;
    }

    /** Takes the next bytes. */
    public void read(byte[] target, int offset, int count) {
        if (count > getRemaining()) {
            throw new BufferException(count + " B are asked for, but " + getRemaining() + " B are left.");
        }
        System.arraycopy(bytes, read, target, offset, count);
        read += count;
    }

    /** Makes reading start from the first byte. */
    public void commit() {
        read = 0;
    }

    /** Empties it. */
    public void clear() {
        size = 0;
        read = 0;
    }

    /** Empties it; the garbage collector frees it. */
    public void free() {
        clear();
    }

    /** Returns the bytes that it holds. */
    public int getSize() {
        return size;
    }

    /** Returns the bytes that have not been read. */
    public int getRemaining() {
        return size - read;
    }

    /** Returns the bytes that it can hold before it grows. */
    public int getCapacity() {
        return bytes.length;
    }

    /** Returns a copy of all that it holds. */
    public byte[] getDynamicBuffer() {
        return Arrays.copyOf(bytes, size);
    }

    /** Replaces all that it holds. */
    public void setDynamicBuffer(byte[] contents) {
        clear();
        write(contents, 0, contents.length);
    }
}
