package dev.tutti.coll;

import dev.tutti.Collective.Kind;
import dev.tutti.mca.Parameters;
import java.util.Optional;
import java.util.Set;

/** An algorithm that sees the parameters of its own component, whichever component runs it. */
record ConfiguredAlgorithm(Algorithm algorithm, Parameters values) implements Algorithm {
    @Override
    public Kind kind() {
        return algorithm.kind();
    }

    @Override
    public String name() {
        return algorithm.name();
    }

    @Override
    public String description() {
        return algorithm.description();
    }

    @Override
    public Optional<String> obstacle(Shape shape) {
        return algorithm.obstacle(shape.withParameters(values));
    }

    @Override
    public Set<Options.Key> usedOptions() {
        return algorithm.usedOptions();
    }

    @Override
    public Algorithm simplified(Options options) {
        return algorithm.simplified(options).withParameters(values);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        algorithm.plan(shape.withParameters(values), schedule);
    }
}
