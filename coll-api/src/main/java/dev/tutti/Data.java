package dev.tutti;

import dev.tutti.datatype.StridedLayout;
import dev.tutti.datatype.TypeLayout;
import dev.tutti.datatype.TypeLayout.Direction;
import dev.tutti.jit.NotInlined;
import dev.tutti.memory.BooleanMemory;
import dev.tutti.memory.ByteMemory;
import dev.tutti.memory.CharMemory;
import dev.tutti.memory.DoubleMemory;
import dev.tutti.memory.FloatMemory;
import dev.tutti.memory.IntMemory;
import dev.tutti.memory.LongMemory;
import dev.tutti.memory.MemoryKind;
import dev.tutti.memory.ShortMemory;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a call sends or receives: some memory, a count and a {@link Datatype}. It is an immutable view, which copies
 * nothing and may be kept and reused.
 *
 * <p>Its <em>packed bytes</em> are its primitives in order, in native byte order, without the gaps between them.
 * Methods that take an offset and a length count those bytes, and may cut anywhere, even inside a primitive.
 */
public final class Data {
    private static final Data EMPTY = of(new byte[0]);

    final MemoryKind memory;
    final Object base;
    /** The part of the base that the user gave us, if the base is the array behind a segment or a buffer. */
    final @Nullable MemorySegment bounds;
    /** The address of the first packed byte. */
    final long start;
    /** Whether packed offset n lies at address {@code start + n}. */
    final boolean contiguous;
    /** The one primitive that typed memory holds, as its bit; 0 for memory that takes any datatype. */
    final short primitives;

    private final Datatype type;
    private final long count;
    private final boolean readOnly;

    Data(
            MemoryKind memory,
            Object base,
            @Nullable MemorySegment bounds,
            long start,
            long count,
            Datatype type,
            boolean contiguous,
            int primitives,
            boolean readOnly) {
        this.memory = memory;
        this.base = base;
        this.bounds = bounds;
        this.start = start;
        this.count = count;
        this.type = type;
        this.contiguous = contiguous;
        this.primitives = (short) primitives;
        this.readOnly = readOnly;
    }

    /** Returns a view of no bytes. */
    public static Data empty() {
        return EMPTY;
    }

    /** Returns a view of the whole array. */
    public static Data of(byte[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(byte[] array, int offset, int count) {
        return ofArray(ByteMemory.INSTANCE, array, array.length, offset, count, Datatype.BYTE);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(byte[][] rows) {
        return DataViews.ofRows(ByteMemory.INSTANCE, rows, Datatype.BYTE);
    }

    /** Returns a view of the whole array. */
    public static Data of(boolean[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(boolean[] array, int offset, int count) {
        return ofArray(BooleanMemory.INSTANCE, array, array.length, offset, count, Datatype.BOOLEAN);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(boolean[][] rows) {
        return DataViews.ofRows(BooleanMemory.INSTANCE, rows, Datatype.BOOLEAN);
    }

    /** Returns a view of the whole array. */
    public static Data of(char[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(char[] array, int offset, int count) {
        return ofArray(CharMemory.INSTANCE, array, array.length, offset, count, Datatype.CHAR);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(char[][] rows) {
        return DataViews.ofRows(CharMemory.INSTANCE, rows, Datatype.CHAR);
    }

    /** Returns a view of the whole array. */
    public static Data of(short[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(short[] array, int offset, int count) {
        return ofArray(ShortMemory.INSTANCE, array, array.length, offset, count, Datatype.SHORT);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(short[][] rows) {
        return DataViews.ofRows(ShortMemory.INSTANCE, rows, Datatype.SHORT);
    }

    /** Returns a view of the whole array. */
    public static Data of(int[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(int[] array, int offset, int count) {
        return ofArray(IntMemory.INSTANCE, array, array.length, offset, count, Datatype.INT);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(int[][] rows) {
        return DataViews.ofRows(IntMemory.INSTANCE, rows, Datatype.INT);
    }

    /** Returns a view of the whole array. */
    public static Data of(long[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(long[] array, int offset, int count) {
        return ofArray(LongMemory.INSTANCE, array, array.length, offset, count, Datatype.LONG);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(long[][] rows) {
        return DataViews.ofRows(LongMemory.INSTANCE, rows, Datatype.LONG);
    }

    /** Returns a view of the whole array. */
    public static Data of(float[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(float[] array, int offset, int count) {
        return ofArray(FloatMemory.INSTANCE, array, array.length, offset, count, Datatype.FLOAT);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(float[][] rows) {
        return DataViews.ofRows(FloatMemory.INSTANCE, rows, Datatype.FLOAT);
    }

    /** Returns a view of the rows of all matrices, as {@link #of(List)} does. */
    public static Data of(float[][][] matrices) {
        return Tensors.join(matrices, Datatype.FLOAT);
    }

    /** Returns a view of the whole array. */
    public static Data of(double[] array) {
        return of(array, 0, array.length);
    }

    /** Returns a view of {@code count} elements from index {@code offset}. */
    public static Data of(double[] array, int offset, int count) {
        return ofArray(DoubleMemory.INSTANCE, array, array.length, offset, count, Datatype.DOUBLE);
    }

    /** Returns a view of the rows that the array holds now, one after another. Their lengths may differ. */
    public static Data of(double[][] rows) {
        return DataViews.ofRows(DoubleMemory.INSTANCE, rows, Datatype.DOUBLE);
    }

    /** Returns a view of the rows of all matrices, as {@link #of(List)} does. */
    public static Data of(double[][][] matrices) {
        return Tensors.join(matrices, Datatype.DOUBLE);
    }

    /**
     * Returns one view of many tensors, one after another, so that a single call serves them all. A tensor is an array
     * of primitives with any number of dimensions, a {@link Buffer}, a {@code Data}, or a list of tensors. A row that is
     * replaced later is not seen. A list without tensors counts as floats.
     *
     * @throws BadArgumentException unless all are made of the same predefined type
     */
    public static Data of(List<?> tensors) {
        return Tensors.join(tensors.toArray(), Datatype.FLOAT);
    }

    /**
     * Returns a view of a buffer from its position to its limit, which Tutti never moves. A typed buffer's byte order is
     * honoured. A {@code ByteBuffer} is plain bytes: another datatype reads them in native order.
     */
    public static Data of(Buffer buffer) {
        return DataViews.ofBuffer(buffer);
    }

    /** Returns a view of a segment's bytes. */
    public static Data of(MemorySegment segment) {
        return DataViews.ofSegment(segment, 0, segment.byteSize(), Datatype.BYTE, false);
    }

    /** Returns a view of as many elements as fit, the first with its origin at the start of the segment. */
    public static Data of(MemorySegment segment, Datatype type) {
        return of(segment).as(type.countThatFits(segment.byteSize()), type);
    }

    @NotInlined
    static Data ofArray(MemoryKind memory, Object array, int length, int offset, int count, Datatype type) {
        if ((offset | count) < 0 || count > length - offset) {
            throw outOfBounds(offset, count, "count", length, "elements");
        }
        return new Data(memory, array, null, offset * type.size(), count, type, true, type.primitives, false);
    }

    /**
     * Returns the same memory, from the same origin, as {@code count} elements of another datatype. Like a pointer in
     * MPI, this view gives only the origin: the new one may reach anywhere in the underlying array, buffer or segment.
     * So {@code Data.of(matrix, j, 1).as(1, column)} is column j.
     *
     * @throws BadArgumentException if an element lies outside that memory, or the memory is an array or buffer of
     *     another primitive than the datatype's; bytes and segments take any datatype, and shorts also take
     *     {@link Datatype#FLOAT16} and {@link Datatype#BFLOAT16}
     */
    public Data as(long count, Datatype type) {
        return DataViews.retype(this, count, type);
    }

    /**
     * Returns the bytes that this view spans as elements of another datatype, as in
     * {@code Data.of(pairs).as(Datatype.DOUBLE_DOUBLE)}.
     *
     * @throws BadArgumentException as {@link #as(long, Datatype)} does, or if bytes would be left over
     */
    public Data as(Datatype type) {
        return DataViews.retypeAll(this, type);
    }

    /** Returns {@code count} of this view's elements, from element {@code offset}. */
    public Data slice(long offset, long count) {
        if ((offset | count) < 0 || count > this.count - offset) {
            throw outOfBounds(offset, count, "count", this.count, "elements");
        }
        long pitch = isJoinedWithoutGaps() ? type.size() : type.extent();
        return new Data(
                memory,
                base,
                bounds,
                start + offset * pitch,
                count,
                type,
                contiguous || type.isContiguous(count),
                primitives,
                readOnly);
    }

    /** Returns whether the elements lie back to back though their datatype has gaps, as joined blocks do. */
    boolean isJoinedWithoutGaps() {
        return contiguous && !type.isContiguous(count);
    }

    /** Returns whether it is a range of typed memory, without gaps, that begins at one of that memory's elements. */
    boolean isTypedRange() {
        return contiguous && primitives != 0 && (start & (type.map.alignment() - 1)) == 0;
    }

    /** Returns the number of elements. */
    public long count() {
        return count;
    }

    /** Returns the datatype of each element. */
    public Datatype type() {
        return type;
    }

    /** Returns the number of packed bytes. */
    public long bytes() {
        return count * type.size();
    }

    /** Returns whether the memory cannot be received into. */
    public boolean isReadOnly() {
        return readOnly;
    }

    /** Returns whether two of its packed bytes lie in the same place. Such a view can be sent, but not received into. */
    public boolean overlapsItself() {
        return (!contiguous || memory == JoinedMemory.INSTANCE) && SelfOverlap.of(this);
    }

    /** Returns whether the memory belongs to a confined arena, which only one thread may touch. */
    public boolean isConfined() {
        return !isArray() && memory.isConfined(base);
    }

    private boolean isArray() {
        return base.getClass().isArray();
    }

    /**
     * Returns true if the two views certainly share a byte. The answer is exact for two contiguous ranges. Of a view
     * with gaps only the first byte is considered, and of rows and blocks only the first one.
     */
    @NotInlined
    public boolean overlaps(Data other) {
        boolean twoArrays = base != other.base && isArray() && other.isArray();
        return !twoArrays && DataCopies.overlap(this, other);
    }

    /** Returns a packed range as off-heap memory, if it lies there in one piece and in native byte order. */
    public Optional<MemorySegment> nativeSegment(long offset, long length) {
        checkRange(offset, length);
        if (length == 0) {
            return Optional.empty();
        }
        long address = contiguous ? offset : StridedLayout.locate(type.map.layout(), type.extent(), offset, length);
        return address == TypeLayout.SPLIT ? Optional.empty() : memory.offHeap(base, start + address, length);
    }

    /** Copies all packed bytes to the start of a segment. */
    public void pack(MemorySegment target) {
        checkRoom("target", target.byteSize());
        pack(0, target, 0, bytes());
    }

    /**
     * Copies {@code length} packed bytes, from {@code offset}, into a segment.
     *
     * @throws IndexOutOfBoundsException if the segment is too short
     */
    @NotInlined
    public void pack(long offset, MemorySegment target, long targetOffset, long length) {
        checkRange(offset, length);
        if (length == 0) {
            return;
        }
        if (contiguous) {
            memory.read(base, start + offset, target, targetOffset, length);
        } else {
            DataCopies.moveScattered(Direction.PACK, this, offset, target, targetOffset, length);
        }
    }

    /** Fills all elements from the packed bytes at the start of a segment. */
    public void unpack(MemorySegment source) {
        checkRoom("source", source.byteSize());
        unpack(0, source, 0, bytes());
    }

    /**
     * Sets {@code length} packed bytes, from {@code offset}, from a segment. Gaps stay untouched.
     *
     * @throws IndexOutOfBoundsException if the segment is too short
     */
    @NotInlined
    public void unpack(long offset, MemorySegment source, long sourceOffset, long length) {
        checkWritable(offset, length);
        if (length == 0) {
            return;
        }
        if (contiguous) {
            memory.write(base, start + offset, source, sourceOffset, length);
        } else {
            DataCopies.moveScattered(Direction.UNPACK, this, offset, source, sourceOffset, length);
        }
    }

    /** Copies all packed bytes to the start of another view, which may be longer. */
    public void copyTo(Data target) {
        checkRoom("target", target.bytes());
        copyTo(0, target, 0, bytes());
    }

    /**
     * Copies packed bytes to another view, of any memory and datatype. The two may be overlapping ranges of one view.
     */
    @NotInlined
    public void copyTo(long offset, Data target, long targetOffset, long length) {
        checkRange(offset, length);
        target.checkWritable(targetOffset, length);
        if (length > 0) {
            DataCopies.copy(this, offset, target, targetOffset, length);
        }
    }

    /**
     * Converts all numbers to the format of another view, which holds as many and shares no memory with this one. Each
     * view is made of one of {@code DOUBLE}, {@code FLOAT}, {@code FLOAT16} and {@code BFLOAT16}. A number is rounded to
     * the nearest, and a tie to even; one that is too large becomes infinite.
     */
    public void convertTo(Data target) {
        DataConversions.convert(this, target);
    }

    /** Divides each number in place, as {@link Op#AVG} does after summing. The view is made of floats or of doubles. */
    public void divide(int divisor) {
        DataDivision.divide(this, divisor);
    }

    void checkRange(long offset, long length) {
        if ((offset | length) < 0 || length > bytes() - offset) {
            throw outOfBounds(offset, length, "length", bytes(), "packed bytes");
        }
    }

    void checkWritable(long offset, long length) {
        checkRange(offset, length);
        if (readOnly && length > 0) {
            throw new BadArgumentException("target", this + " is read-only");
        }
    }

    private void checkRoom(String argument, long room) {
        if (room < bytes()) {
            throw new BadArgumentException(argument, "has " + room + " bytes, but " + this + " needs " + bytes());
        }
    }

    private static BadArgumentException outOfBounds(
            long offset, long length, String lengthName, long size, String what) {
        return new BadArgumentException(
                offset < 0 || offset > size ? "offset" : lengthName,
                length + " " + what + " from offset " + offset + " do not lie within the " + size + " that there are");
    }

    /** Returns the count and the datatype, as in {@code 3 x DOUBLE}. */
    @Override
    public String toString() {
        return count + " x " + type;
    }
}
