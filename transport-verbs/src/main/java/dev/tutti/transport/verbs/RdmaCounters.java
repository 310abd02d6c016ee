package dev.tutti.transport.verbs;

import dev.tutti.transport.Rdma;

/** What this rank's one-sided operations have done. */
final class RdmaCounters {
    long written;
    long read;
    long atomics;

    Rdma.Counters snapshot() {
        return new Rdma.Counters(written, read, atomics);
    }
}
