package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds the memory that is attached to a dynamic window. An origin asks a target about an address once, and caches the
 * answer, so that it can refuse a bad access at once. A target that detaches memory waits until all origins have
 * dropped it from their caches.
 */
final class AttachmentDirectory {
    /** The ranges that one target has reported, and how many lookups were sent to it and answered. */
    private static final class TargetCache {
        final NavigableMap<Long, AddressRange> ranges = new TreeMap<>();
        long asked;
        long answered;

        AddressRange find(long address) {
            Map.Entry<Long, AddressRange> below = ranges.floorEntry(address);
            return below != null && below.getValue().holds(address, 1) ? below.getValue() : AddressRange.EMPTY;
        }
    }

    private final WindowState state;
    private final ExposedMemory exposed;
    private final Map<Integer, TargetCache> byTarget = new HashMap<>();

    /** For each of this rank's attached parts, by its start: the origins that have it in their caches. */
    private final Map<Long, BitSet> cachedBy = new HashMap<>();

    AttachmentDirectory(WindowState state, ExposedMemory exposed) {
        this.state = state;
        this.exposed = exposed;
    }

    /** Returns the range that holds an address of a target, or the empty one. */
    AddressRange find(int target, long address) {
        TargetCache cache = cache(target);
        if (cache.find(address).bytes() == 0) {
            long lookup = ++cache.asked;
            state.signal(target, RmaProtocol.FIND, 0, address);
            state.await(() -> cache.answered >= lookup, target, "to say what is attached to its window");
        }
        return cache.find(address);
    }

    void detach(long address) {
        if (!exposed.startsAt(address)) {
            throw new BadArgumentException(
                    "displacement", "no memory is attached at " + address + ". Give what attach returned.");
        }
        exposed.detach(address);
        BitSet origins = cachedBy.getOrDefault(address, new BitSet());
        int[] notified = origins.stream().toArray();
        for (int origin : notified) {
            state.signal(origin, RmaProtocol.FORGET, 0, address);
        }
        for (int origin : notified) {
            state.await(() -> !origins.get(origin) || state.departure(origin) != null, origin, "to hear of a detach");
        }
        cachedBy.remove(address);
    }

    void answer(int origin, long address) {
        ExposedMemory.Part part = exposed.find(address);
        byte[] payload = new byte[part == null ? 0 : AddressRange.BYTES];
        if (part != null) {
            part.range().write(ByteBuffer.wrap(payload));
            cachedBy.computeIfAbsent(part.range().start(), _ -> new BitSet()).set(origin);
        }
        state.port.signal(origin, RmaProtocol.FOUND, 0, 0, payload);
    }

    void found(int target, byte[] payload) {
        TargetCache cache = cache(target);
        cache.answered++;
        if (payload.length > 0) {
            AddressRange range = AddressRange.read(ByteBuffer.wrap(payload));
            cache.ranges.put(range.start(), range);
        }
    }

    void forget(int target, long address) {
        cache(target).ranges.remove(address);
        state.signal(target, RmaProtocol.FORGOTTEN, 0, address);
    }

    void forgotten(int origin, long address) {
        cachedBy.getOrDefault(address, new BitSet()).clear(origin);
    }

    private TargetCache cache(int target) {
        return byTarget.computeIfAbsent(target, _ -> new TargetCache());
    }
}
