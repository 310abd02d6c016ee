package dev.tutti.mca.config;

/** A component that is given in code and wraps another, which is then not taken from the class path as well. */
public interface ComponentWrapper {
    Class<?> wrappedClass();
}
