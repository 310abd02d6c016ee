package dev.tutti.tools.cost;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Numbers the few lengths that occur in a call's schedules. Number 0 is no bytes. Any thread may add. */
final class LengthTable {
    private final Map<Long, Integer> numbers = new ConcurrentHashMap<>(Map.of(0L, 0));
    private final AtomicInteger last = new AtomicInteger();

    int numberOf(long bytes) {
        int number = numbers.computeIfAbsent(bytes, _ -> last.incrementAndGet());
        if (number >= 1 << Action.LENGTH_BITS) {
            throw new CannotCostException("its steps have more than " + (1 << Action.LENGTH_BITS) + " lengths");
        }
        return number;
    }

    long[] toArray() {
        long[] lengths = new long[numbers.size()];
        numbers.forEach((bytes, number) -> lengths[number] = bytes);
        return lengths;
    }
}
