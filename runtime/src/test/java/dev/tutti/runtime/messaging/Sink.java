package dev.tutti.runtime.messaging;

import dev.tutti.transport.Endpoint;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An endpoint that always has room, and drops what it is given. */
final class Sink implements Endpoint {
    static final int PAYLOAD = 1024;

    private final MemorySegment memory = Arena.ofAuto().allocate(PAYLOAD, 8);

    boolean streamOpen;

    @Override
    public boolean hasOpenStream() {
        return streamOpen;
    }

    @Override
    public int maxPayload() {
        return PAYLOAD;
    }

    @Override
    public int eagerLimit() {
        return PAYLOAD;
    }

    @Override
    public long claim(int length) {
        return 0;
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public void commit(long word0, long word1, long word2) {}
}
