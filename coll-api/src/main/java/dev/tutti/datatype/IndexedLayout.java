package dev.tutti.datatype;

import dev.tutti.memory.MemoryKind;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Layouts, none of them empty, at addresses of their own. */
final class IndexedLayout implements TypeLayout {
    record Part(long address, TypeLayout layout) {}

    private final TypeLayout[] layouts;
    private final long[] addresses;
    /** The packed offset of each part, and then the size. */
    private final long[] starts;

    IndexedLayout(List<Part> parts) {
        layouts = new TypeLayout[parts.size()];
        addresses = new long[parts.size()];
        starts = new long[parts.size() + 1];
        for (int i = 0; i < layouts.length; i++) {
            layouts[i] = parts.get(i).layout;
            addresses[i] = parts.get(i).address - parts.getFirst().address;
            starts[i + 1] = starts[i] + layouts[i].size();
        }
    }

    int parts() {
        return layouts.length;
    }

    TypeLayout layout(int part) {
        return layouts[part];
    }

    long address(int part) {
        return addresses[part];
    }

    @Override
    public long size() {
        return starts[layouts.length];
    }

    @Override
    public long locate(long from, long length) {
        int i = find(from);
        long address = from + length <= starts[i + 1] ? layouts[i].locate(from - starts[i], length) : SPLIT;
        return address == SPLIT ? SPLIT : addresses[i] + address;
    }

    @Override
    public Stripe stripe(long from) {
        int i = find(from);
        return layouts[i].stripe(from - starts[i]).shifted(addresses[i]);
    }

    @Override
    public void move(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long from,
            long length,
            MemorySegment packed,
            long offset) {
        long done = 0;
        for (int i = find(from); done < length; i++) {
            long piece = Math.min(length - done, starts[i + 1] - from - done);
            layouts[i].move(
                    direction,
                    memory,
                    base,
                    address + addresses[i],
                    from + done - starts[i],
                    piece,
                    packed,
                    offset + done);
            done += piece;
        }
    }

    @Override
    public void moveEach(
            Direction direction,
            MemoryKind memory,
            Object base,
            long address,
            long stride,
            int count,
            MemorySegment packed,
            long offset,
            long step) {
        for (int i = 0; i < layouts.length; i++) {
            layouts[i].moveEach(
                    direction, memory, base, address + addresses[i], stride, count, packed, offset + starts[i], step);
        }
    }

    private int find(long from) {
        int found = Arrays.binarySearch(starts, from);
        return found >= 0 ? found : -found - 2;
    }
}
