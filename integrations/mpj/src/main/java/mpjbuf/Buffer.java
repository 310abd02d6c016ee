package mpjbuf;

import dev.tutti.Data;
import java.util.Arrays;

/**
 * Packed bytes that are written and read in sequence. It grows as needed. A program may divide it into sections:
 *
 * <pre>
 * | int MARK + the type's code | int bytes | the elements |
 * </pre>
 */
public final class Buffer {
    /** What {@code Pack_size} adds to the bytes of the items. */
    public static final int SECTION_OVERHEAD = 8;

    private static final int MARK = 0x4D504A00;
    private static final int NO_SECTION = -1;

    private byte[] bytes;
    private int size;
    private int read;
    private int sectionSize;

    /** Where the section that is being written begins. */
    private int open = NO_SECTION;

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

    /** Begins a section, to which the writes that follow belong. */
    public void putSectionHeader(Type type) {
        int start = size;
        open = NO_SECTION;
        write(new int[] {MARK + type.getCode(), 0}, 0, 2);
        open = start;
    }

    /** Moves to the next section, and returns what it holds. */
    public Type getSectionHeader() {
        int[] header = new int[2];
        read(header, 0, 2);
        int code = header[0] - MARK;
        if (code < 0 || code >= Type.values().length) {
            throw new BufferException("No section begins here. What Pack has written is read by Unpack.");
        }
        Type type = Type.values()[code];
        sectionSize = header[1] / type.bytes;
        return type;
    }

    /** Returns the number of elements in the section that {@link #getSectionHeader} has moved to. */
    public int getSectionSize() {
        return sectionSize;
    }

    /** Appends bytes. */
    public void write(byte[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends shorts. */
    public void write(short[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends ints. */
    public void write(int[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends longs. */
    public void write(long[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends chars. */
    public void write(char[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends floats. */
    public void write(float[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends doubles. */
    public void write(double[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Appends booleans. */
    public void write(boolean[] source, int offset, int count) {
        append(Data.of(source, offset, count));
    }

    /** Takes the next bytes. */
    public void read(byte[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next shorts. */
    public void read(short[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next ints. */
    public void read(int[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next longs. */
    public void read(long[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next chars. */
    public void read(char[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next floats. */
    public void read(float[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next doubles. */
    public void read(double[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Takes the next booleans. */
    public void read(boolean[] target, int offset, int count) {
        take(Data.of(target, offset, count));
    }

    /** Makes reading start from the first byte. */
    public void commit() {
        read = 0;
    }

    /** Empties it. */
    public void clear() {
        setSize(0);
    }

    /** Empties it; the garbage collector frees it. */
    public void free() {
        clear();
    }

    /** Returns the bytes that it holds. */
    public int getSize() {
        return size;
    }

    /** Drops all but so many of its first bytes. */
    public void setSize(int size) {
        if (size < 0 || size > this.size) {
            throw new BufferException("The size " + size + " is not from 0 to the " + this.size + " B that it holds.");
        }
        this.size = size;
        read = Math.min(read, size);
        open = NO_SECTION;
    }

    /** Returns its memory, for {@link BufferFactory#destroy}. */
    public RawBuffer getStaticBuffer() {
        return this::getCapacity;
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

    private void append(Data source) {
        int count = Math.toIntExact(source.bytes());
        if (count > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, count), 2 * size));
        }
        source.copyTo(Data.of(bytes, size, count));
        size += count;
        if (open != NO_SECTION) {
            Data.of(new int[] {size - open - SECTION_OVERHEAD})
                    .copyTo(Data.of(bytes, open + Integer.BYTES, Integer.BYTES));
        }
    }

    private void take(Data target) {
        if (target.bytes() > getRemaining()) {
            throw new BufferException(target.bytes() + " B are asked for, but " + getRemaining() + " B are left.");
        }
        Data.of(bytes, read, (int) target.bytes()).copyTo(target);
        read += (int) target.bytes();
    }
}
