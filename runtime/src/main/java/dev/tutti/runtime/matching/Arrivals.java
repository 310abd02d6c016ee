package dev.tutti.runtime.matching;

import java.util.ArrayDeque;

/** Numbers a rank's arrivals, and reuses their records so that a steady loop allocates nothing. */
final class Arrivals {
    private static final int MOST_SPARE = 32;

    private final ArrayDeque<Arrival> spare = new ArrayDeque<>();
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
}
