package dev.tutti.launcher.bench;

/** Where a benchmark's buffers lie. */
public enum Memory {
    HEAP,
    NATIVE
}
