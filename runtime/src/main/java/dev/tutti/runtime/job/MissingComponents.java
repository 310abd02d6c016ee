package dev.tutti.runtime.job;

import com.typesafe.config.ConfigFactory;
import dev.tutti.RankFailedException;
import dev.tutti.coll.CollComponent;
import dev.tutti.mca.McaException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Mca;
import dev.tutti.runtime.config.Frameworks;
import dev.tutti.transport.TransportComponent;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Where a component is missing, good settings look like mistakes. This adds the real cause to their refusal. */
final class MissingComponents {
    private MissingComponents() {}

    /** Shading keeps one module's list of components, unless it is told to merge them. */
    static String advice() {
        try (Mca bare = Frameworks.builder()
                .environment(Map.of())
                .systemProperties(new Properties())
                .config(ConfigFactory.empty())
                .open()) {
            boolean whole = bare.configuration().installed().stream()
                    .map(InstalledComponent::framework)
                    .toList()
                    .containsAll(List.of(CollComponent.FRAMEWORK, TransportComponent.FRAMEWORK));
            return whole
                    ? ""
                    : "\nStandard components are missing. Depend on dev.tutti:tutti; in a shaded jar, merge the files in"
                            + " META-INF/services with ServicesResourceTransformer.";
        } catch (McaException settingsWereNotTheCause) {
            return "";
        }
    }

    /** A rank that lacks a plugin refuses its parameters, but cannot know the jar. A rank that has it can. */
    static RuntimeException withPlugins(RuntimeException failure, Configuration configuration) {
        List<String> plugins = configuration.installed().stream()
                .filter(InstalledComponent::isPlugin)
                .map(InstalledComponent::toString)
                .toList();
        if (plugins.isEmpty() || !(failure instanceof RankFailedException lost)) {
            return failure;
        }
        RankFailedException named = new RankFailedException(
                lost.rank(),
                lost.getMessage() + "\nEvery rank needs this one's plugins: " + String.join(", ", plugins) + ".");
        named.setStackTrace(lost.getStackTrace());
        return named;
    }
}
