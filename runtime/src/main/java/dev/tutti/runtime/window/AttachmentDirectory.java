package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * What is attached to a dynamic window, and where. An origin asks a target about an address once, and remembers the
 * answer; a target that detaches waits until all who asked have forgotten. So an origin can refuse a bad access at once.
 */
final class AttachmentDirectory {
    /** What one target has told this rank, and how many questions it was asked and has answered. */
    private static final class Answers {
        final NavigableMap<Long, AddressRange> extents = new TreeMap<>();
        long asked;
        long answered;

        AddressRange find(long address) {
            Map.Entry<Long, AddressRange> below = extents.floorEntry(address);
            return below != null && below.getValue().holds(address, 1) ? below.getValue() : AddressRange.EMPTY;
        }
    }

    private final WindowState fate;
    private final ExposedMemory exposure;
    private final Map<Integer, Answers> byTarget = new HashMap<>();

    /** The origins that know of each of this rank's parts, by its start. */
    private final Map<Long, BitSet> knowers = new HashMap<>();

    AttachmentDirectory(WindowState fate, ExposedMemory exposure) {
        this.fate = fate;
        this.exposure = exposure;
    }

    /** Returns the extent that holds an address of a target, or the empty one. */
    AddressRange find(int target, long address) {
        Answers answers = answers(target);
        if (answers.find(address).bytes() == 0) {
            long question = ++answers.asked;
            fate.signal(target, RmaProtocol.FIND, 0, address);
            fate.await(() -> answers.answered >= question, target, "to say what is attached to its window");
        }
        return answers.find(address);
    }

    void detach(long address) {
        if (!exposure.startsAt(address)) {
            throw new BadArgumentException(
                    "displacement", "no memory is attached at " + address + ". Give what attach returned.");
        }
        exposure.detach(address);
        BitSet origins = knowers.getOrDefault(address, new BitSet());
        int[] told = origins.stream().toArray();
        for (int origin : told) {
            fate.signal(origin, RmaProtocol.FORGET, 0, address);
        }
        for (int origin : told) {
            fate.await(() -> !origins.get(origin) || fate.departure(origin) != null, origin, "to hear of a detach");
        }
        knowers.remove(address);
    }

    void answer(int origin, long address) {
        ExposedMemory.Part part = exposure.find(address);
        byte[] payload = new byte[part == null ? 0 : AddressRange.BYTES];
        if (part != null) {
            part.extent().write(ByteBuffer.wrap(payload));
            knowers.computeIfAbsent(part.extent().start(), _ -> new BitSet()).set(origin);
        }
        fate.port.signal(origin, RmaProtocol.FOUND, 0, 0, payload);
    }

    void found(int target, byte[] payload) {
        Answers answers = answers(target);
        answers.answered++;
        if (payload.length > 0) {
            AddressRange extent = AddressRange.read(ByteBuffer.wrap(payload));
            answers.extents.put(extent.start(), extent);
        }
    }

    void forget(int target, long address) {
        answers(target).extents.remove(address);
        fate.signal(target, RmaProtocol.FORGOTTEN, 0, address);
    }

    void forgotten(int origin, long address) {
        knowers.getOrDefault(address, new BitSet()).clear(origin);
    }

    private Answers answers(int target) {
        return byTarget.computeIfAbsent(target, _ -> new Answers());
    }
}
