package dev.tutti.transport.verbs;

/** A queue of bounded length that allocates nothing. */
final class IntQueue {
    private final int[] values;
    private int head;
    private int tail;

    IntQueue(int capacity) {
        values = new int[Integer.highestOneBit(2 * capacity - 1)];
    }

    int size() {
        return tail - head;
    }

    void add(int value) {
        values[tail++ & (values.length - 1)] = value;
    }

    int remove() {
        return values[head++ & (values.length - 1)];
    }
}
