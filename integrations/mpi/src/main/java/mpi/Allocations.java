package mpi;

import dev.tutti.Data;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the memory that a slice was cut from, for datatypes and displacements that reach below its start. A slice of an
 * array knows its array. One of a direct buffer does not, so the direct buffers that this layer has made or sliced are
 * listed by their addresses, weakly.
 */
final class Allocations {
    private static final TreeMap<Long, Entry> BY_ADDRESS = new TreeMap<>();
    private static final ReferenceQueue<Buffer> COLLECTED = new ReferenceQueue<>();

    private static final class Entry extends WeakReference<Buffer> {
        final long address;
        final long end;

        Entry(Buffer buffer, MemorySegment memory) {
            super(buffer, COLLECTED);
            address = memory.address();
            end = address + memory.byteSize();
        }
    }

    private Allocations() {}

    /** Notes a buffer that slices may be cut from, unless it is on the heap or part of one that is known. */
    static <B extends Buffer> B remember(B buffer) {
        if (buffer.isDirect()) {
            add(buffer, BufferViews.segment(buffer));
        }
        return buffer;
    }

    /**
     * Returns an empty view of plain bytes, so many bytes from a slice's start, from which {@link Data#as} reaches all of the
     * memory around the slice. Returns null if that memory is not known, or begins above that place.
     */
    static @Nullable Data origin(Buffer slice, long displacement) {
        MemorySegment part = BufferViews.segment(slice);
        long address = part.address() + displacement;
        if (slice.hasArray()) {
            return address < 0 ? null : BufferViews.bytes(slice.array()).slice(address, 0);
        }
        Buffer whole = slice.isDirect() && isInNativeOrder(slice) ? enclosing(part) : null;
        if (whole == null) {
            return null;
        }
        MemorySegment all = slice.isReadOnly() ? BufferViews.segment(whole).asReadOnly() : BufferViews.segment(whole);
        return address < all.address() ? null : Data.of(all).slice(address - all.address(), 0);
    }

    /** Plain bytes would lose a typed buffer's other order. */
    private static boolean isInNativeOrder(Buffer buffer) {
        ByteOrder order = switch (buffer) {
            case ByteBuffer _ -> ByteOrder.nativeOrder();
            case CharBuffer chars -> chars.order();
            case ShortBuffer shorts -> shorts.order();
            case IntBuffer ints -> ints.order();
            case LongBuffer longs -> longs.order();
            case FloatBuffer floats -> floats.order();
            case DoubleBuffer doubles -> doubles.order();
        };
        return order == ByteOrder.nativeOrder();
    }

    private static synchronized void add(Buffer buffer, MemorySegment memory) {
        for (Reference<?> gone = COLLECTED.poll(); gone != null; gone = COLLECTED.poll()) {
            BY_ADDRESS.remove(((Entry) gone).address, gone);
        }
        if (memory.byteSize() > 0 && enclosing(memory) == null) {
            Entry entry = new Entry(buffer, memory);
            // These are parts of it, or were freed before it took their place.
            BY_ADDRESS.subMap(entry.address, entry.end).clear();
            BY_ADDRESS.put(entry.address, entry);
        }
    }

    private static synchronized @Nullable Buffer enclosing(MemorySegment part) {
        Map.Entry<Long, Entry> below = BY_ADDRESS.floorEntry(part.address());
        if (below == null || below.getValue().end < part.address() + part.byteSize()) {
            return null;
        }
        Buffer whole = below.getValue().get();
        // A buffer can outlive its arena, whose memory may then be another's.
        return whole != null && BufferViews.segment(whole).scope().isAlive() ? whole : null;
    }
}
