package dev.tutti.runtime.membership;

import java.util.PriorityQueue;

/** A clock that jumps from one scheduled event to the next. Events of the same time run in the order of scheduling. */
final class SimulatedClock extends Clock {
    private record Event(long time, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return time == other.time ? Long.compare(order, other.order) : Long.compare(time, other.time);
        }
    }

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private long now;
    private long scheduled;

    @Override
    public long millis() {
        return now;
    }

    void after(long millis, Runnable action) {
        events.add(new Event(now + millis, scheduled++, action));
    }

    void run(long millis) {
        long end = now + millis;
        while (!events.isEmpty() && events.element().time() <= end) {
            Event next = events.remove();
            now = next.time();
            next.action().run();
        }
        now = end;
    }
}
