package dev.tutti.transport.contract;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import java.util.HashMap;
import java.util.Map;

/** Parameters for a test: the defaults, and the values that it gives. */
public record Settings(Map<Parameter<?>, Object> values) implements Parameters {
    public static final Settings DEFAULTS = new Settings(Map.of());

    public <T> Settings with(Parameter<T> parameter, T value) {
        Map<Parameter<?>, Object> more = new HashMap<>(values);
        more.put(parameter, value);
        return new Settings(more);
    }

    @Override
    @SuppressWarnings("unchecked") // with() has checked the type.
    public <T> T get(Parameter<T> parameter) {
        return isSet(parameter) ? (T) values.get(parameter) : parameter.defaultValue();
    }

    @Override
    public boolean isSet(Parameter<?> parameter) {
        return values.containsKey(parameter);
    }

    @Override
    public String describe(Parameter<?> parameter) {
        return parameter.name() + " = " + get(parameter);
    }
}
