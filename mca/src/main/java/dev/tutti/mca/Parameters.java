package dev.tutti.mca;

/** The values of one component's parameters. */
public interface Parameters {
    /** Returns the value of a parameter that the component declared. */
    <T> T get(Parameter<T> parameter);

    /** Returns whether a user gave the value, rather than its declaration. */
    boolean isSet(Parameter<?> parameter);

    /** Returns the full name, the value and where that came from, for messages. */
    String describe(Parameter<?> parameter);
}
