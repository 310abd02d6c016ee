package dev.tutti.coll.tuned;

import dev.tutti.Topology;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.mca.Component;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tuned's parameters as a user set them, without a job. */
final class Setup {
    private static final String PREFIX = "coll_tuned";

    private final TunedParameters declared = new TunedParameters(new AlgorithmTables(List.of()));
    private final Configuration configuration;

    private record Group(int size, int ranksPerHost, Parameters parameters) implements CollQuery {
        @Override
        public Parameters parametersOf(Component extension) {
            throw new AssertionError("there is no plugin");
        }

        @Override
        public int verbosity() {
            return 0;
        }

        @Override
        public int rank() {
            return 0;
        }

        @Override
        public int remoteSize() {
            return 0;
        }

        @Override
        public String host(int rank) {
            return "host" + rank / ranksPerHost;
        }

        @Override
        public Optional<Topology> topology() {
            return Optional.empty();
        }
    }

    /** Takes names without their prefix, each followed by its value. */
    Setup(String... settings) {
        Mca.Builder builder = Mca.builder().environment(Map.of()).parameters(PREFIX, declared.all());
        for (int i = 0; i < settings.length; i += 2) {
            builder.set(PREFIX + "_" + settings[i], settings[i + 1], "--mca");
        }
        try (Mca mca = builder.open()) {
            configuration = mca.configuration();
        }
    }

    AlgorithmChoice choose(Shape shape) {
        return choose(shape, shape.size());
    }

    AlgorithmChoice choose(Shape shape, int ranksPerHost) {
        return new AlgorithmChooser(declared, new Group(shape.size(), ranksPerHost, configuration.parameters(PREFIX)))
                .choose(shape);
    }

    String algorithm(Shape shape) {
        return choose(shape).algorithm().name();
    }

    boolean isUserChosen(Shape shape) {
        return new AlgorithmChooser(declared, new Group(shape.size(), shape.size(), configuration.parameters(PREFIX)))
                .isUserChosen(shape);
    }

    List<String> warnings() {
        return declared.warnings(configuration.parameters(PREFIX));
    }

    Map<String, String> compared() {
        return configuration.compared(PREFIX);
    }
}
