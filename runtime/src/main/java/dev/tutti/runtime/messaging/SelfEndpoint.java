package dev.tutti.runtime.messaging;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A rank's loopback endpoint, with room for one frame, so that messages to itself follow the usual protocol. */
final class SelfEndpoint implements Endpoint {
    private static final int PAYLOAD = 16 << 10;

    private MemorySegment memory = MemorySegment.NULL;
    private boolean full;
    private int length;
    private long first;
    private long second;
    private long third;

    @Override
    public int maxPayload() {
        return PAYLOAD;
    }

    @Override
    public int eagerLimit() {
        return Frame.MAX_EAGER;
    }

    @Override
    public long claim(int bytes) {
        if (full) {
            return FULL;
        }
        if (memory.byteSize() == 0) {
            memory = Arena.ofAuto().allocate(PAYLOAD, Long.BYTES);
        }
        length = bytes;
        return 0;
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public void commit(long word0, long word1, long word2) {
        first = word0;
        second = word1;
        third = word2;
        full = true;
    }

    /** A send ends only once its frame is delivered, so that a probe right after it finds the message. */
    @Override
    public boolean flushed() {
        return !full;
    }

    void deliverTo(Receiver receiver, int rank) {
        receiver.deliver(rank, first, second, third, memory, 0, length);
        full = false;
    }
}
