package dev.tutti.coll;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;

/** The parameters of a shape that was made without a job, as in a unit test: each has its default value. */
final class DefaultParameters implements Parameters {
    static final Parameters INSTANCE = new DefaultParameters();

    private DefaultParameters() {}

    @Override
    public <T> T get(Parameter<T> parameter) {
        return parameter.defaultValue();
    }

    @Override
    public boolean isSet(Parameter<?> parameter) {
        return false;
    }

    @Override
    public String describe(Parameter<?> parameter) {
        return parameter.name() + " = " + parameter.defaultValue() + " (the default)";
    }
}
