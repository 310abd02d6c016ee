package dev.tutti.transport.verbs;

import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import dev.tutti.transport.verbs.ibv.ReceiveQueue;
import java.io.IOException;
import java.lang.foreign.Arena;

/** The registered bounce buffers that all peers share: first those of the receive queue, then those for sending. */
final class BufferPool {
    /** Room for the longest datagram and its routing header, so that none can overrun a buffer and break the queue. */
    private static final int SHORTEST = 4096 + 64;

    final MemoryRegion region;
    final ReceiveQueue receives;
    private final int stride;

    /** A stack, so that a rank that sends little keeps using the buffer that is in its cache. */
    private final int[] free;

    private int freeCount;

    BufferPool(Device device, Arena arena, int count, int length) throws IOException {
        stride = Math.max(SHORTEST, (length + 63) & -64);
        free = new int[count / 2];
        region = new MemoryRegion(
                device, arena.allocate(offset(count + free.length), Adapter.PAGE), MemoryRegion.Access.LOCAL);
        receives = new ReceiveQueue(device, count);
        for (int buffer = 0; buffer < count; buffer++) {
            receiveInto(buffer);
        }
        for (int i = 0; i < free.length; i++) {
            release(count + i);
        }
    }

    long offset(int buffer) {
        return (long) buffer * stride;
    }

    void receiveInto(int buffer) {
        receives.post(buffer, region, offset(buffer), stride);
    }

    boolean anyFree() {
        return freeCount > 0;
    }

    /** Returns the buffer that {@link #take} would. */
    int next() {
        return free[freeCount - 1];
    }

    int take() {
        return free[--freeCount];
    }

    void release(int buffer) {
        free[freeCount++] = buffer;
    }
}
