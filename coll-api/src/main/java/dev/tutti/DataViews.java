package dev.tutti;

import dev.tutti.datatype.BasicType;
import dev.tutti.jit.NotInlined;
import dev.tutti.memory.IndirectMemory;
import dev.tutti.memory.MemoryKind;
import dev.tutti.memory.NativeMemory;
import dev.tutti.memory.OffHeap;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Makes the {@link Data} that are more than a range of an array, and checks that they lie within their memory. */
final class DataViews {
    private DataViews() {}

    static Data ofRows(MemoryKind memory, Object[] rows, Datatype type) {
        Data[] parts = new Data[rows.length];
        for (int i = 0; i < rows.length; i++) {
            Object row = rows[i];
            if (row == null) {
                throw new BadArgumentException("rows", "row " + i + " is null");
            }
            int length = Array.getLength(row);
            parts[i] = Data.ofArray(memory, row, length, 0, length, type);
        }
        return join(parts, type, type.primitives);
    }

    /** Returns the packed bytes of all parts, as elements of a type whose size divides each part's. */
    @NotInlined
    static Data join(Data[] parts, Datatype type, int primitives) {
        boolean readOnly = false;
        for (Data part : parts) {
            readOnly |= part.isReadOnly() && part.bytes() > 0;
        }
        JoinedMemory.Parts base = new JoinedMemory.Parts(parts);
        long count = JoinedMemory.INSTANCE.byteSize(base) / Math.max(1, type.size());
        return new Data(JoinedMemory.INSTANCE, base, null, 0, count, type, true, primitives, readOnly);
    }

    @NotInlined
    static Data ofBuffer(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return ofBuffer(buffer, Datatype.BYTE, ByteOrder.nativeOrder());
        } else if (buffer instanceof DoubleBuffer doubles) {
            return ofBuffer(buffer, Datatype.DOUBLE, doubles.order());
        } else if (buffer instanceof FloatBuffer floats) {
            return ofBuffer(buffer, Datatype.FLOAT, floats.order());
        } else if (buffer instanceof LongBuffer longs) {
            return ofBuffer(buffer, Datatype.LONG, longs.order());
        } else if (buffer instanceof IntBuffer ints) {
            return ofBuffer(buffer, Datatype.INT, ints.order());
        } else if (buffer instanceof ShortBuffer shorts) {
            return ofBuffer(buffer, Datatype.SHORT, shorts.order());
        }
        CharBuffer chars = (CharBuffer) buffer;
        if (chars.isReadOnly() && !chars.isDirect()) {
            try {
                return ofBuffer(chars, Datatype.CHAR, chars.order());
            } catch (IllegalArgumentException | UnsupportedOperationException _) {
                // It wraps a CharSequence, which has no memory to view.
                char[] copy = chars.duplicate().clear().toString().toCharArray();
                chars = CharBuffer.wrap(copy, chars.position(), chars.remaining())
                        .asReadOnlyBuffer();
            }
        }
        return ofBuffer(chars, Datatype.CHAR, chars.order());
    }

    private static Data ofBuffer(Buffer buffer, Datatype type, ByteOrder order) {
        MemorySegment whole = MemorySegment.ofBuffer(
                buffer.remaining() == buffer.capacity()
                        ? buffer
                        : buffer.duplicate().clear());
        return ofSegment(
                whole, buffer.position() * type.size(), buffer.remaining(), type, order != ByteOrder.nativeOrder());
    }

    /** Returns a view of primitives from an offset in bytes. */
    @NotInlined
    static Data ofSegment(MemorySegment segment, long offset, long count, Datatype type, boolean swapped) {
        boolean readOnly = segment.isReadOnly();
        if (!swapped && OffHeap.is(segment)) {
            return new Data(NativeMemory.INSTANCE, segment, null, offset, count, type, true, type.primitives, readOnly);
        }
        Object array = swapped ? null : segment.heapBase().orElse(null);
        if (array != null) {
            long start = segment.address() + offset;
            return new Data(
                    MemoryKind.ofArray(array), array, segment, start, count, type, true, type.primitives, readOnly);
        }
        Object base = IndirectMemory.base(segment, swapped ? (int) type.size() : 1);
        return new Data(IndirectMemory.INSTANCE, base, null, offset, count, type, true, type.primitives, readOnly);
    }

    /** Returns elements of a type from the origin of the data. */
    @NotInlined
    static Data retype(Data data, long count, Datatype type) {
        if (data.primitives != 0 && (type.map.primitives() & ~heldBy(data.primitives)) != 0) {
            throw new BadArgumentException(
                    "type",
                    type + " has other primitives than the memory of " + data
                            + "; only bytes and segments take any datatype");
        }
        if (data.isJoinedWithoutGaps()) {
            throw new BadArgumentException(
                    "type", "joined blocks of " + data.type() + " have no origin; view each block instead");
        }
        long origin = data.start - data.type().map.first();
        long span = type.span(count);
        if (span > 0) {
            checkWithin(data, origin, count, type, span);
        }
        long start = origin + type.map.first();
        return new Data(
                data.memory,
                data.base,
                data.bounds,
                start,
                count,
                type,
                type.isContiguous(count),
                data.primitives,
                data.isReadOnly());
    }

    /** Returns the primitives that typed memory can hold. Java keeps numbers of half precision in shorts. */
    private static int heldBy(int primitives) {
        int shorts = Datatype.SHORT.primitives | BasicType.HALVES;
        return (primitives & shorts) == 0 ? primitives : primitives | shorts;
    }

    private static void checkWithin(Data data, long origin, long count, Datatype type, long span) {
        long floor = data.bounds == null ? 0 : data.bounds.address();
        long size = data.bounds == null ? data.memory.byteSize(data.base) : data.bounds.byteSize();
        long lowest;
        try {
            long first = Math.addExact(origin - floor, type.trueLowerBound());
            lowest = Math.addExact(first, Math.min(0, (count - 1) * type.extent()));
        } catch (ArithmeticException _) {
            throw new BadArgumentException("type", type + " lies further away than a long can count");
        }
        if (lowest < 0 || span > size - lowest) {
            throw new BadArgumentException(
                    "count",
                    "%d x %s spans %d bytes from byte %d, but the memory has bytes 0 to %d"
                            .formatted(count, type, span, lowest, size - 1));
        }
    }

    static Data retypeAll(Data data, Datatype type) {
        Datatype old = data.type();
        long span = old.span(data.count());
        long bytes = span == 0 ? 0 : old.lowest(data.count()) + span;
        Data view = retype(data, type.countThatFits(bytes), type);
        long covered = Math.max(view.count() * type.extent(), type.trueLowerBound() + type.span(view.count()));
        if (covered < bytes || (view.count() == 0 && bytes > 0)) {
            throw new BadArgumentException(
                    "type", data + " is no whole number of " + type + "; give a count, with as(count, type)");
        }
        return view;
    }
}
