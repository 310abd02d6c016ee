package dev.tutti.runtime.progress;

/** Something that the engine advances whenever it makes progress. */
public interface ProgressCallback {
    /** Does what can be done now, and returns whether there is more to do later. */
    boolean advance();
}
