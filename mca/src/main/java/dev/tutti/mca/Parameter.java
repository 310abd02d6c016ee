package dev.tutti.mca;

/** A declared parameter. */
public interface Parameter<T> {
    /** Returns the default. */
    T defaultValue();
}
