package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The memory that this rank lets others reach, by its addresses in the window. */
final class ExposedMemory {
    /** Attached memory begins at a multiple of this, with at least so much unused before it. */
    private static final long GAP = 64;

    /** One piece of memory, whose packed bytes are the range. */
    record Part(AddressRange range, Data data, Rdma.@Nullable Registration registration) {}

    private final NavigableMap<Long, Part> parts = new TreeMap<>();
    private final @Nullable Rdma rdma;
    private long next = GAP;

    /** Memory off the heap is registered for RDMA, if any rank is reached that way. */
    ExposedMemory(@Nullable Rdma rdma) {
        this.rdma = rdma;
    }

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
        if (!memory.nativeSegment(0, memory.bytes())
                .map(segment -> segment.scope().isAlive())
                .orElse(true)) {
            throw new BadArgumentException("memory", "belongs to an arena that is closed.");
        }
    }

    AddressRange expose(Data memory, long start) {
        Rdma.Registration registration = register(memory);
        Rdma.Key key = registration == null ? null : registration.key();
        AddressRange range =
                new AddressRange(start, memory.bytes(), memory.type().primitives(), key);
        parts.put(start, new Part(range, memory, registration));
        return range;
    }

    /** Exposes memory at an address that is never used again, so that a stale one finds nothing. */
    long attach(Data memory) {
        long start = expose(memory, next).start();
        next = (start + memory.bytes() + 2 * GAP - 1) & -GAP;
        return start;
    }

    boolean startsAt(long address) {
        return parts.containsKey(address);
    }

    void detach(long address) {
        Part part = parts.remove(address);
        if (part != null && part.registration() != null) {
            part.registration().close();
        }
    }

    @Nullable
    Part find(long address) {
        Map.Entry<Long, Part> below = parts.floorEntry(address);
        return below != null && below.getValue().range().holds(address, 1) ? below.getValue() : null;
    }

    /** Returns the part that a peer's stripes all lie in, or throws. */
    Part partOf(Stripes stripes) {
        Part part = find(stripes.list().getFirst().displacement());
        if (part == null || !stripes.lieIn(part.range())) {
            throw new IllegalArgumentException("it reaches outside the memory that is exposed");
        }
        return part;
    }

    void close() {
        List.copyOf(parts.keySet()).forEach(this::detach);
    }

    private Rdma.@Nullable Registration register(Data memory) {
        MemorySegment segment = memory.nativeSegment(0, memory.bytes()).orElse(null);
        try {
            return rdma == null || segment == null ? null : rdma.register(segment);
        } catch (IOException e) {
            WindowCreation.logFallback(e);
            return null;
        }
    }
}
