package dev.tutti;

import dev.tutti.memory.MemoryKind;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The packed bytes of several parts, one after another: the rows of a matrix, or the blocks of a collective. */
final class JoinedMemory extends MemoryKind {
    static final MemoryKind INSTANCE = new JoinedMemory();

    /** The {@code base} argument of this kind of memory. It holds no empty part, so that every address lies in exactly one. */
    static final class Parts {
        private final Data[] parts;
        private final long[] starts;
        private final boolean confined;
        /** Threads that race only repeat the work. */
        private @Nullable Boolean overlap;

        /** Joins the parts, or throws {@link ArithmeticException} if their sizes overflow. */
        Parts(Data[] all) {
            Data[] kept = new Data[all.length];
            long[] ends = new long[all.length + 1];
            int count = 0;
            boolean anyConfined = false;
            for (Data part : all) {
                if (part.bytes() > 0) {
                    kept[count] = part;
                    ends[count + 1] = Math.addExact(ends[count], part.bytes());
                    anyConfined |= part.isConfined();
                    count++;
                }
            }
            parts = Arrays.copyOf(kept, count);
            starts = Arrays.copyOf(ends, count + 1);
            confined = anyConfined;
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
