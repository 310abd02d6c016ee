package dev.tutti.mca;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Framework;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.assertj.core.api.AbstractThrowableAssert;

/** A small framework with three components, cut off from the settings of the JVM that runs the tests. */
final class Fixtures {
    static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 30).atLeast(0).atMost(100).help("Its place in the stack.");
    static final Parameter<String> ALGORITHM = Parameter.choice(
            "allreduce_algorithm", "auto", new Choice("auto", "by the rules"), new Choice("ring", "long messages"));
    static final Parameter<Long> SEGMENT = Parameter.bytes("allreduce_algorithm_segmentsize", 65536);
    static final Parameter<String> RULES = Parameter.text("rules", "").path();
    static final Parameter<Boolean> VERBOSE = Parameter.flag("verbose", false).local();
    static final Parameter<Duration> TIMEOUT = Parameter.duration("timeout", Duration.ZERO);

    static final Component TUNED = new Stub("coll", "tuned", List.of(PRIORITY, ALGORITHM, SEGMENT, RULES, VERBOSE));
    static final Component BASIC = new Stub("coll", "basic", List.of(PRIORITY));
    static final Component SHM = new Stub("coll", "shm", List.of(PRIORITY));

    record Stub(String framework, String name, List<Parameter<?>> parameters) implements Component {
        @Override
        public String description() {
            return "The " + name + " one.";
        }
    }

    private Fixtures() {}

    static Mca.Builder empty() {
        return Mca.builder()
                .environment(Map.of())
                .systemProperties(new Properties())
                .framework(new Framework("coll", Component.class, "Collectives."));
    }

    static Mca.Builder standard() {
        return empty().parameters("job", List.of(TIMEOUT))
                .component(TUNED)
                .component(SHM)
                .component(BASIC);
    }

    static Configuration resolve(Mca.Builder builder) {
        try (Mca mca = builder.open()) {
            return mca.configuration();
        }
    }

    static Setting setting(Mca.Builder builder, String name) {
        return resolve(builder).setting(name).orElseThrow();
    }

    /** Returns {@code name=value} for each parameter that is set. */
    static List<String> valuesSet(Configuration configuration) {
        return configuration.settings().stream()
                .filter(Setting::isSet)
                .map(setting -> setting.name() + "=" + setting.value())
                .toList();
    }

    static List<String> allowed(Configuration configuration) {
        return configuration.components("coll", Component.class).stream()
                .map(Component::name)
                .toList();
    }

    static Properties properties(String key, String value) {
        Properties properties = new Properties();
        properties.setProperty(key, value);
        return properties;
    }

    static Path write(Path file, String text) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static AbstractThrowableAssert<?, ? extends Throwable> refusal(Mca.Builder builder) {
        return assertThatThrownBy(() -> resolve(builder)).isInstanceOf(McaException.class);
    }
}
