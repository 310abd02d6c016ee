package dev.tutti.runtime.progress;

/** Work that the engine advances in its rounds of progress, such as a pending collective. */
public interface ProgressCallback {
    /** Does what can be done now, and returns whether there is more to do later. */
    boolean advance();
}
