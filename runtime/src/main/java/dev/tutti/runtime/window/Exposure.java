package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.runtime.request.OperationRequest;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that this rank lets others reach, by its addresses in the window. */
final class Exposure {
    /** Attached memory begins at a multiple of this, with at least so much unused before it. */
    private static final long GAP = 64;

    /** One piece of memory, whose packed bytes are the extent. */
    record Part(Extent extent, Data data) {}

    private final NavigableMap<Long, Part> parts = new TreeMap<>();
    private long next = GAP;

    /** Throws unless other threads can read and write the memory. */
    static void check(@Nullable Data memory) {
        if (memory == null) {
            throw new BadArgumentException("memory", "is missing. Data.empty() exposes nothing.");
        }
        if (memory.isReadOnly() && memory.bytes() > 0) {
            throw new BadArgumentException("memory", "is read-only, and other ranks could not write it.");
        }
        if (memory.isConfined()) {
            throw OperationRequest.confined("memory");
        }
    }

    Extent expose(Data memory, long start) {
        Extent extent = new Extent(start, memory.bytes(), memory.type().primitives());
        parts.put(start, new Part(extent, memory));
        return extent;
    }

    /** Exposes memory at an address that is never used again, so that a stale one finds nothing. */
    long attach(Data memory) {
        long start = expose(memory, next).start();
        next = start + memory.bytes() + 2 * GAP - 1 & -GAP;
        return start;
    }

    boolean startsAt(long address) {
        return parts.containsKey(address);
    }

    void detach(long address) {
        parts.remove(address);
    }

    @Nullable
    Part find(long address) {
        Map.Entry<Long, Part> below = parts.floorEntry(address);
        return below != null && below.getValue().extent().holds(address, 1) ? below.getValue() : null;
    }

    /** Returns the part that a peer's stripes all lie in, or throws. */
    Part partOf(Stripes stripes) {
        Part part = find(stripes.list().getFirst().displacement());
        if (part == null || !stripes.lieIn(part.extent())) {
            throw new IllegalArgumentException("it reaches outside the memory that is exposed");
        }
        return part;
    }

    void close() {
        parts.clear();
    }
}
