package dev.tutti.runtime.matching;

import org.jspecify.annotations.Nullable;
import java.lang.foreign.Arena;
import dev.tutti.PackedBuffer;
import java.util.ArrayDeque;

/** Numbers a rank's arrivals, and reuses their records so that a steady loop allocates nothing. */
final class Arrivals {
    private static final int MOST_SPARE = 32;
 private static final int BOUNCE_BYTES = 16 << 10;

    private final ArrayDeque<Arrival> spare = new ArrayDeque<>();
    private @Nullable PackedBuffer bounce;
 private long count;

    Arrival create(int sender, long context, int tag, long length, long signature) {
        Arrival arrival = spare.isEmpty() ? new Arrival() : spare.pop();
        arrival.sender = sender;
        arrival.context = context;
        arrival.tag = tag;
        arrival.length = length;
        arrival.signature = signature;
        arrival.order = count++;
        arrival.stored = 0;
        return arrival;
    }

    void recycle(Arrival arrival) {
        arrival.unlink();
        if (spare.size() < MOST_SPARE) {
            if (arrival.bytes.length > 1 << 16) {
                arrival.bytes = Arrival.NO_BYTES;
            }
            spare.push(arrival);
        }
    }

    /** Returns the native memory through which stored bytes pass on their way to a receive. */
    PackedBuffer bounce() {
        if (bounce == null) {
            bounce = PackedBuffer.of(Arena.ofAuto().allocate(BOUNCE_BYTES, 64));
        }
        return bounce;
    }
}
