package dev.tutti.testkit.run;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import java.util.ArrayList;
import java.util.List;

/** One value of a parameter by which users choose among a component's own algorithms. */
record AlgorithmParameter(String name, String value) {
    /**
     * Returns the choices of {@code algorithm} and {@code KIND_algorithm}, as Open MPI names such parameters. It leaves
     * out their defaults, and a parameter that the test has set.
     */
    static List<AlgorithmParameter> alternatives(CollComponent component, Kind kind, JobSetup setup) {
        List<AlgorithmParameter> alternatives = new ArrayList<>();
        for (Parameter<?> parameter : component.parameters()) {
            String name = component.framework() + "_" + component.name() + "_" + parameter.name();
            if (List.of("algorithm", kind + "_algorithm").contains(parameter.name())
                    && !setup.parameters().containsKey(name)) {
                for (Choice choice : parameter.choices()) {
                    if (!choice.name().equals(String.valueOf(parameter.defaultValue()))) {
                        alternatives.add(new AlgorithmParameter(name, choice.name()));
                    }
                }
            }
        }
        return alternatives;
    }

    JobSetup forcedIn(JobSetup setup) {
        return setup.set(name, value);
    }

    @Override
    public String toString() {
        return name + "=" + value;
    }
}
