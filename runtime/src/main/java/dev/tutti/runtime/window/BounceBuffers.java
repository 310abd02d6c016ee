package dev.tutti.runtime.window;

import dev.tutti.transport.Rdma;
import java.io.IOException;

/** A rank's registered memory, through which the device moves the bytes of any buffer, a slot at a time. */
final class BounceBuffers {
    static final int BYTES_EACH = 32 << 10;
    static final long NONE = -1;
    private static final int SLOTS = Integer.SIZE;

    final Rdma.Registration registration;
    private int taken;

    /** The memory is freed with its transport, since the device may still use a slot after its window has closed. */
    BounceBuffers(Rdma rdma) throws IOException {
        registration = rdma.allocate((long) SLOTS * BYTES_EACH);
    }

    /** Returns the offset of a free slot, or {@link #NONE}. */
    long take() {
        int slot = Integer.numberOfTrailingZeros(~taken);
        if (slot == SLOTS) {
            return NONE;
        }
        taken |= 1 << slot;
        return (long) slot * BYTES_EACH;
    }

    void give(long offset) {
        taken &= ~(1 << (int) (offset / BYTES_EACH));
    }
}
