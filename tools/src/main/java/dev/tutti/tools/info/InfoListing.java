package dev.tutti.tools.info;

import dev.tutti.launcher.UsageException;
import dev.tutti.mca.McaException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Setting;
import dev.tutti.mca.context.ContextLoader;
import dev.tutti.mca.text.Spelling;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.transport.Capabilities;
import dev.tutti.transport.TransportComponent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@code tutti info} shows. */
public record InfoListing(List<Entry> components, List<Setting> settings) {
    /** A component, whether its framework's list allows it, and what it can do on this machine. */
    public record Entry(InstalledComponent installed, boolean allowed, Map<String, String> attributes) {}

    /** Lists everything, or the components and parameters whose names start with a prefix. */
    public static InfoListing of(Configuration configuration, @Nullable String prefix) {
        String start = prefix == null ? "" : prefix.toLowerCase(Locale.ROOT);
        List<Entry> components = configuration.installed().stream()
                .filter(installed -> installed.prefix().startsWith(start))
                .map(installed -> new Entry(
                        installed,
                        configuration.isAllowed(installed.component()),
                        attributes(installed, configuration)))
                .toList();
        List<Setting> settings = configuration.settings().stream()
                .filter(setting -> setting.name().startsWith(start))
                .toList();
        if (settings.isEmpty() && components.isEmpty()) {
            throw noSuchPrefix(start, configuration.settings());
        }
        return new InfoListing(components, settings);
    }

    private static Map<String, String> attributes(InstalledComponent installed, Configuration configuration) {
        try (ContextLoader _ = ContextLoader.forCodeOf(installed.component())) {
            return installed.component() instanceof TransportComponent transport
                    ? capabilities(transport, configuration).describe()
                    : Map.of();
        } catch (Throwable e) {
            throw new McaException("Asked for its attributes, " + installed + " threw " + e, e);
        }
    }

    private static Capabilities capabilities(TransportComponent transport, Configuration configuration) {
        Capabilities own = JobParameters.rulesOut(configuration, transport)
                ? Capabilities.unavailable("transport_tcp_tls is required")
                : transport.capabilities(configuration.parameters(transport));
        return transport.keepsDataPrivate()
                ? own
                : own.withDetail("encrypted", "no: transport_tcp_tls=required rules it out");
    }

    private static UsageException noSuchPrefix(String prefix, List<Setting> all) {
        Set<String> groups = new LinkedHashSet<>();
        all.forEach(setting -> groups.add(setting.prefix()));
        Set<String> names = new LinkedHashSet<>(groups);
        all.forEach(setting -> names.add(setting.name()));
        return new UsageException("--param " + prefix + ": no parameter's name starts so. "
                + Spelling.didYouMean(prefix, names) + "Names start with one of: " + String.join(", ", groups) + ".");
    }
}
