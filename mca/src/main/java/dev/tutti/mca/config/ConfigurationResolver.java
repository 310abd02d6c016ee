package dev.tutti.mca.config;

import dev.tutti.mca.Component;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.declaration.Limits;
import dev.tutti.mca.discovery.ClassPathComponents;
import dev.tutti.mca.discovery.LoadedComponent;
import dev.tutti.mca.discovery.Plugins;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.LauncherSettings;
import dev.tutti.mca.source.Precedence;
import dev.tutti.mca.source.ProcessSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Turns sources and components into a configuration. It reads the plugin path, finds the components, reads each
 * framework's list of them, binds those that the lists allow, and then reads the parameters that they declare.
 */
final class ConfigurationResolver {
    private static final Parameter<List<Path>> PLUGIN_PATH = Parameter.of("plugin_path", "folders", "", Mca::splitPaths)
            .paths()
            .local()
            .help("Folders of plugins, or single plugins, separated as in a class path.");

    private final Map<String, Framework> frameworks;
    private final List<Assignment> pending;
    private final SettingTable settings = new SettingTable(Map.of());
    private final Sources sources;
    private final SourceNotes notes = new SourceNotes();
    private final OpenMpiParameters openMpi;
    private final ComponentRegistry registry;

    ConfigurationResolver(Map<String, Framework> frameworks, Sources sources, ClassLoader loader) {
        this.frameworks = frameworks;
        this.sources = sources;
        openMpi = new OpenMpiParameters(sources, notes);
        pending = sources.read(frameworks.keySet(), loader, openMpi, notes);
        registry = new ComponentRegistry(frameworks);
    }

    void discover(List<Component> instances, ClassLoader loader, Plugins plugins) {
        settings.declare(Mca.PLUGIN_PATH, "mca", PLUGIN_PATH, "mca");
        settings.assign(take(Mca.PLUGIN_PATH));
        settings.checked();

        Set<Class<?>> given = new HashSet<>();
        for (Component instance : instances) {
            given.add(instance instanceof ComponentWrapper wrapper ? wrapper.wrappedClass() : instance.getClass());
            registry.add(new LoadedComponent(instance, ClassPathComponents.versionOf(instance.getClass()), "code"));
        }
        for (LoadedComponent found : ClassPathComponents.components(loader, given, plugins)) {
            registry.addIfRelevant(found);
        }
        Setting path = settings.get(Mca.PLUGIN_PATH);
        for (LoadedComponent found : plugins.load(Mca.splitPaths(path.value()), path.toString(), loader)) {
            registry.add(found);
        }
        if (!plugins.warnings().isEmpty() && !isFromLauncher(path)) {
            notes.warnings.addAll(plugins.warnings());
        }
    }

    /** The launcher has warned about its own plugin path, and a job should not warn once more for each rank. */
    private boolean isFromLauncher(Setting path) {
        String encoded = sources.environment.getOrDefault(LauncherSettings.VARIABLE, "");
        return !encoded.isEmpty() && LauncherSettings.decode(encoded).contains(path.assignment());
    }

    Configuration resolve(Map<String, List<Parameter<?>>> groups, Plugins plugins) {
        List<InstalledComponent> found = registry.installed();
        List<Component> allowed = resolveLists(found);
        List<InstalledComponent> bound = new ArrayList<>();
        for (InstalledComponent each : found) {
            bound.add(registry.bind(each, allowed, plugins));
        }

        Set<String> prefixes = new HashSet<>(groups.keySet());
        prefixes.add("mca");
        for (Map.Entry<String, List<Parameter<?>>> group : groups.entrySet()) {
            declare(group.getKey(), group.getValue(), group.getKey());
        }
        for (InstalledComponent each : bound) {
            prefixes.add(each.prefix());
            declare(each.prefix(), ComponentRegistry.parameters(each), each);
        }

        List<Assignment> ours = new ArrayList<>();
        for (Assignment each : pending) {
            if (settings.names().contains(each.name()) || !ignores(each, prefixes)) {
                ours.add(each);
            }
        }
        settings.assign(ours);
        Map<String, Setting> checked = settings.checked();
        warnOfLikelyMistakes(ours);
        return new Configuration(new LinkedHashMap<>(frameworks), bound, prefixes, checked, notes);
    }

    private boolean ignores(Assignment unknown, Set<String> prefixes) {
        return AbsentPlugins.ignores(unknown, frameworks.keySet(), prefixes, settings.names(), notes.ignored)
                || openMpi.ignores(unknown, settings.names());
    }

    /** Leaves out what a launcher has checked, so that a job warns once and not once for each rank. */
    private void warnOfLikelyMistakes(List<Assignment> assignments) {
        for (Assignment each : assignments) {
            boolean ownHocon =
                    each.level() == Precedence.CONFIG && each.folder().isEmpty();
            if (ownHocon && settings.get(each.name()).declaration().limits().scale() == Limits.Scale.TIME) {
                LikelyMistakes.checkUnit(each, notes.warnings);
            }
        }
        if (sources.hasLauncher()) {
            return;
        }
        for (String variable : sources.environment.keySet()) {
            if (ProcessSettings.isStray(variable) && !notes.substituted.contains(variable)) {
                LikelyMistakes.checkVariable(variable, settings.names(), notes.warnings);
            }
        }
    }

    /** Returns the components that their frameworks' lists allow. */
    private List<Component> resolveLists(List<InstalledComponent> found) {
        for (Framework framework : frameworks.values()) {
            String name = framework.name();
            settings.declare(name, name, ComponentList.parameter(framework, found), "the framework " + name);
            List<Assignment> lists = new ArrayList<>();
            for (Assignment list : take(name)) {
                Optional<Assignment> ours = openMpi.withoutTheirComponents(list, settings.get(name));
                if (ours.isPresent()) {
                    lists.add(
                            list.level().isFile() || list.level().isSharedWithOpenMpi()
                                    ? AbsentPlugins.withoutAbsent(ours.get(), settings.get(name), notes.ignored)
                                    : ours.get());
                }
            }
            settings.assign(lists);
        }
        List<Component> allowed = new ArrayList<>();
        for (InstalledComponent each : found) {
            if (((ComponentList) settings.get(each.framework()).parsed()).allows(each.name())) {
                allowed.add(registry.forBinding(each));
            }
        }
        return List.copyOf(allowed);
    }

    private void declare(String prefix, List<Parameter<?>> parameters, Object owner) {
        for (Parameter<?> parameter : parameters) {
            settings.declare(prefix + "_" + parameter.name(), prefix, parameter, owner);
        }
    }

    private List<Assignment> take(String name) {
        List<Assignment> taken = new ArrayList<>();
        for (Iterator<Assignment> rest = pending.iterator(); rest.hasNext(); ) {
            Assignment each = rest.next();
            if (each.name().equals(name)) {
                taken.add(each);
                rest.remove();
            }
        }
        return taken;
    }
}
