package dev.tutti.tools.bench;

/** Where a benchmark's buffers lie. */
public enum BufferKind {
    HEAP,
    NATIVE
}
