package dev.tutti;

import dev.tutti.memory.ArrayRows;
import dev.tutti.memory.MemoryKind;
import dev.tutti.memory.TypedViews;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The packed bytes of several parts, one after another: the rows of a matrix, or the blocks of a collective. */
final class JoinedMemory extends MemoryKind {
    static final MemoryKind INSTANCE = new JoinedMemory();

    /** The {@code base} argument of this kind of memory. It holds no empty part, so that every address lies in exactly one. */
    static final class Parts implements ArrayRows {
        private final Data[] parts;
        private final long[] starts;
        private final boolean confined;
        /** The class of all parts' memory, if each is a typed range without gaps. */
        private final @Nullable Class<?> memoryType;
        /** Threads that race only repeat the work. */
        private @Nullable Boolean overlap;

        /** Joins the parts, or throws {@link ArithmeticException} if their sizes overflow. */
        Parts(Data[] all) {
            Data[] kept = new Data[all.length];
            long[] ends = new long[all.length + 1];
            int count = 0;
            boolean anyConfined = false;
            boolean alike = true;
            for (Data part : all) {
                if (part.bytes() > 0) {
                    kept[count] = part;
                    ends[count + 1] = Math.addExact(ends[count], part.bytes());
                    anyConfined |= part.isConfined();
                    alike &= part.isTypedRange() && part.memory == kept[0].memory;
                    count++;
                }
            }
            parts = Arrays.copyOf(kept, count);
            starts = Arrays.copyOf(ends, count + 1);
            confined = anyConfined;
            memoryType = alike && count > 0 ? parts[0].base.getClass() : null;
        }

        @Override
        public boolean holds(Class<?> arrayType) {
            return memoryType == arrayType;
        }

        @Override
        public boolean copyTo(long address, Object array, long arrayAddress, long length) {
            return copy(address, array, arrayAddress, length, true);
        }

        @Override
        public boolean copyFrom(long address, Object array, long arrayAddress, long length) {
            return copy(address, array, arrayAddress, length, false);
        }

        private boolean copy(long address, Object array, long arrayAddress, long length, boolean toArray) {
            boolean copied = array.getClass().isArray() && holds(array.getClass());
            long done = 0;
            for (int i = find(address); copied && done < length; i++) {
                Data part = parts[i];
                long at = part.start + address + done - starts[i];
                long piece = Math.min(length - done, starts[i + 1] - address - done);
                copied = toArray
                        ? part.memory.copy(part.base, at, array, arrayAddress + done, piece)
                        : part.memory.copy(array, arrayAddress + done, part.base, at, piece);
                done += piece;
            }
            return copied;
        }

        /** Returns true if each part is a range of an array of its own, so that none overlaps another. */
        boolean areSeparateArrays() {
            if (memoryType == null || !memoryType.isArray()) {
                return false;
            }
            IdentityHashMap<Object, Data> byArray = new IdentityHashMap<>(parts.length);
            for (Data part : parts) {
                byArray.put(part.base, part);
            }
            return byArray.size() == parts.length;
        }

        /** Returns the number of the part that holds the address. */
        int find(long address) {
            int found = Arrays.binarySearch(starts, 0, parts.length, address);
            return found >= 0 ? found : -found - 2;
        }

        int count() {
            return parts.length;
        }

        /** Returns whether any byte lies in the parts twice, or null until that has been worked out. */
        @Nullable
        Boolean overlap() {
            return overlap;
        }

        void setOverlap(boolean found) {
            overlap = found;
        }

        Data part(int index) {
            return parts[index];
        }

        long start(int index) {
            return starts[index];
        }
    }

    private JoinedMemory() {}

    @Override
    public long byteSize(Object base) {
        Parts joined = (Parts) base;
        return joined.starts[joined.parts.length];
    }

    @Override
    public void read(Object base, long address, MemorySegment packed, long offset, long length) {
        Parts joined = (Parts) base;
        long done = 0;
        for (int i = joined.find(address); done < length; i++) {
            long piece = Math.min(length - done, joined.starts[i + 1] - address - done);
            joined.parts[i].pack(address + done - joined.starts[i], packed, offset + done, piece);
            done += piece;
        }
    }

    @Override
    public void write(Object base, long address, MemorySegment packed, long offset, long length) {
        Parts joined = (Parts) base;
        long done = 0;
        for (int i = joined.find(address); done < length; i++) {
            long piece = Math.min(length - done, joined.starts[i + 1] - address - done);
            joined.parts[i].unpack(address + done - joined.starts[i], packed, offset + done, piece);
            done += piece;
        }
    }

    @Override
    public boolean read(Object base, long address, TypedViews packed, int offset, int length) {
        return move((Parts) base, address, packed, offset, length, true);
    }

    @Override
    public boolean write(Object base, long address, TypedViews packed, int offset, int length) {
        return move((Parts) base, address, packed, offset, length, false);
    }

    /** If this fails half way, the caller copies the same bytes again. */
    private static boolean move(Parts joined, long address, TypedViews packed, int offset, int length, boolean read) {
        boolean moved = joined.memoryType != null;
        int done = 0;
        for (int i = joined.find(address); moved && done < length; i++) {
            Data part = joined.parts[i];
            long at = part.start + address + done - joined.starts[i];
            int piece = (int) Math.min(length - done, joined.starts[i + 1] - address - done);
            moved = read
                    ? part.memory.read(part.base, at, packed, offset + done, piece)
                    : part.memory.write(part.base, at, packed, offset + done, piece);
            done += piece;
        }
        return moved;
    }

    @Override
    public boolean copy(Object base, long address, Object target, long targetAddress, long length) {
        return ((Parts) base).copyTo(address, target, targetAddress, length);
    }

    @Override
    public Optional<MemorySegment> offHeap(Object base, long address, long length) {
        Parts joined = (Parts) base;
        int i = joined.find(address);
        return i >= 0 && address + length <= joined.starts[i + 1]
                ? joined.parts[i].nativeSegment(address - joined.starts[i], length)
                : Optional.empty();
    }

    @Override
    public boolean isConfined(Object base) {
        return ((Parts) base).confined;
    }
}
