package dev.tutti.mca.discovery;

import dev.tutti.mca.McaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.pf4j.DefaultVersionManager;
import org.pf4j.PluginDependency;
import org.pf4j.VersionManager;

/**
 * Applies pf4j's rules for {@code Plugin-Requires} and {@code Plugin-Dependencies} before pf4j does, whose own messages
 * name neither the file nor the plugin that asked.
 */
final class PluginRequirements {
    /** Takes Maven's {@code 1.0} for {@code 1.0.0}; pf4j's own refuses it. */
    static final VersionManager VERSIONS = new DefaultVersionManager() {
        @Override
        public boolean checkVersionConstraint(String version, String constraint) {
            String full =
                    version.replaceFirst("^\\d+(?![\\d.])", "$0.0").replaceFirst("^\\d+\\.\\d+(?![\\d.])", "$0.0");
            return super.checkVersionConstraint(full, constraint);
        }
    };

    private PluginRequirements() {}

    /**
     * Returns the plugins that can start. Those for another Tutti are left out, as are those that need one left out.
     *
     * @param disabled the plugins that a list has left out, by id
     */
    static List<PluginPackage> satisfied(List<PluginPackage> found, Map<String, Path> disabled, Plugins plugins) {
        Map<String, Path> skipped = new HashMap<>(disabled);
        Map<String, PluginPackage> byId = new LinkedHashMap<>();
        for (PluginPackage plugin : found) {
            String requires = plugin.descriptor().getRequires();
            String range = requires.matches("\\d+\\.\\d+\\.\\d+") ? ">=" + requires : requires;
            if (!satisfies(Versions.TUTTI, range, plugin)) {
                plugins.skip(plugin.origin(), "it requires Tutti " + range + ", and this is " + Versions.TUTTI + ".");
                skipped.put(plugin.id(), plugin.origin());
                continue;
            }
            PluginPackage other = byId.putIfAbsent(plugin.id(), plugin);
            if (other != null) {
                throw plugin.refusal(other.origin() + " has the same id, \"" + plugin.id() + "\". Remove one.");
            }
        }
        for (int before = -1; before != byId.size(); ) {
            before = byId.size();
            for (PluginPackage plugin : new ArrayList<>(byId.values())) {
                required(plugin).stream()
                        .map(PluginDependency::getPluginId)
                        .filter(id -> !byId.containsKey(id) && skipped.containsKey(id))
                        .findFirst()
                        .ifPresent(id -> {
                            plugins.skip(
                                    plugin.origin(), "it depends on " + skipped.get(id) + ", which is not loaded.");
                            skipped.put(plugin.id(), plugin.origin());
                            byId.remove(plugin.id());
                        });
            }
        }
        byId.values().forEach(plugin -> checkDependencies(plugin, byId));
        refuseCycle(byId);
        return List.copyOf(byId.values());
    }

    /** pf4j overlooks a cycle through an optional dependency, and then follows it until the stack overflows. */
    private static void refuseCycle(Map<String, PluginPackage> byId) {
        Map<String, PluginPackage> waiting = new LinkedHashMap<>(byId);
        while (!waiting.isEmpty()) {
            if (!waiting.values()
                    .removeIf(plugin -> plugin.descriptor().getDependencies().stream()
                            .noneMatch(dependency -> waiting.containsKey(dependency.getPluginId())))) {
                List<Path> files =
                        waiting.values().stream().map(PluginPackage::origin).toList();
                throw new McaException("Cannot load the plugins " + files + ": their dependencies form a cycle.");
            }
        }
    }

    private static void checkDependencies(PluginPackage plugin, Map<String, PluginPackage> byId) {
        for (PluginDependency dependency : plugin.descriptor().getDependencies()) {
            String needs = "it depends on the plugin \"" + dependency.getPluginId() + "\"";
            PluginPackage other = byId.get(dependency.getPluginId());
            if (other == null) {
                if (dependency.isOptional()) {
                    continue;
                }
                throw plugin.refusal(needs + ", and no descriptor on the plugin path has that id. Add that plugin.");
            }
            String version = other.descriptor().getVersion();
            if (!satisfies(version, dependency.getPluginVersionSupport(), plugin)) {
                throw plugin.refusal(needs + " in version " + dependency.getPluginVersionSupport() + ", but "
                        + other.origin() + " is version " + version + ".");
            }
        }
    }

    private static List<PluginDependency> required(PluginPackage plugin) {
        return plugin.descriptor().getDependencies().stream()
                .filter(dependency -> !dependency.isOptional())
                .toList();
    }

    private static boolean satisfies(String version, String range, PluginPackage asking) {
        try {
            return VERSIONS.checkVersionConstraint(version, range);
        } catch (RuntimeException e) {
            throw PluginPackage.refusal(
                    asking.origin(),
                    "the version " + version + " cannot be compared with its \"" + range + "\". Write a version as"
                            + " 1.2.0, and a range as >=1.2.0 & <2.0.0.",
                    e);
        }
    }
}
