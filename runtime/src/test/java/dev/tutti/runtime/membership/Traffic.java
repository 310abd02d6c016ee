package dev.tutti.runtime.membership;

/** What one end of the simulated network has sent and received, together. */
final class Traffic {
    long messages;
    long bytes;

    void add(int length) {
        messages++;
        bytes += length;
    }

    void clear() {
        messages = 0;
        bytes = 0;
    }
}
