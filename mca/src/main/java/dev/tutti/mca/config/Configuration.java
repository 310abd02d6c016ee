package dev.tutti.mca.config;

import dev.tutti.mca.Component;
import dev.tutti.mca.McaException;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.source.Assignment;
import dev.tutti.mca.source.LauncherSettings;
import dev.tutti.mca.source.Precedence;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The components that were found and the checked value of every parameter. Immutable, so threads may share it. */
public final class Configuration {
    private final Map<String, Framework> frameworks;
    private final List<InstalledComponent> installed;
    private final Map<String, Setting> settings;
    private final SourceNotes notes;
    private final Map<String, Group> groups = new HashMap<>();

    Configuration(
            Map<String, Framework> frameworks,
            List<InstalledComponent> installed,
            Set<String> prefixes,
            Map<String, Setting> settings,
            SourceNotes notes) {
        this.frameworks = frameworks;
        this.installed = List.copyOf(installed);
        this.settings = settings;
        this.notes = notes;
        for (String prefix : prefixes) {
            groups.put(prefix, new Group(prefix, settings));
        }
    }

    /** Returns the frameworks, in the order that they were declared. */
    public List<Framework> frameworks() {
        return List.copyOf(frameworks.values());
    }

    /** Returns the components that a framework's list allows, sorted by name. */
    public <C extends Component> List<C> components(String framework, Class<C> type) {
        ComponentList list = list(framework);
        List<C> allowed = new ArrayList<>();
        for (InstalledComponent each : installed) {
            if (each.framework().equals(framework) && list.allows(each.name())) {
                allowed.add(type.cast(each.component()));
            }
        }
        return List.copyOf(allowed);
    }

    /** Returns every component, excluded ones too, by framework and then by name. */
    public List<InstalledComponent> installed() {
        return installed;
    }

    /** Returns a component's version and origin; its {@code toString()} names it in a message. */
    public InstalledComponent installed(Component component) {
        for (InstalledComponent each : installed) {
            if (each.framework().equals(component.framework()) && each.name().equals(component.name())) {
                return each;
            }
        }
        throw new McaException("The " + component.framework() + " component \"" + component.name()
                + "\" is not part of this configuration.");
    }

    /** Returns whether its framework's list lets a component be used. */
    public boolean isAllowed(Component component) {
        return list(component.framework()).allows(component.name());
    }

    /** Returns whether its framework's list asks for a component by name. */
    public boolean isRequested(Component component) {
        return list(component.framework()).requests(component.name());
    }

    /** Returns the values of a component's parameters. */
    public Parameters parameters(Component component) {
        return group(component.framework() + "_" + component.name());
    }

    /** Returns the values of a group such as {@code job}, or of a component such as {@code coll_tuned}. */
    public Parameters parameters(String prefix) {
        return group(prefix);
    }

    /** Returns, by full name and in the order declared, the values of a component that all ranks must agree on. */
    public Map<String, String> compared(Component component) {
        return compared(component.framework() + "_" + component.name());
    }

    /** Returns, by full name and in the order declared, the values of a group that all ranks must agree on. */
    public Map<String, String> compared(String prefix) {
        Map<String, String> values = new LinkedHashMap<>();
        for (Setting setting : group(prefix).ordered) {
            if (!setting.isLocal()) {
                values.put(setting.name(), setting.compared());
            }
        }
        return Collections.unmodifiableMap(values);
    }

    /** Returns every setting: the plugin path, the frameworks' lists, then each group's and component's as declared. */
    public List<Setting> settings() {
        return List.copyOf(settings.values());
    }

    /** Returns the setting of a full name, such as {@code coll} or {@code coll_tuned_priority}. */
    public Optional<Setting> setting(String name) {
        return Optional.ofNullable(settings.get(Assignment.nameOf(name)));
    }

    /** Returns the settings that only Open MPI has, or a plugin that this job lacks, each with its source. */
    public List<String> ignored() {
        return List.copyOf(notes.ignored);
    }

    /** Returns the warnings about sources that may not do what their writers meant. */
    public List<String> warnings() {
        return List.copyOf(notes.warnings);
    }

    /** Returns the variables that a launcher gives its ranks, from the {@code -x} lines of parameter files. */
    public Map<String, String> exports() {
        return Map.copyOf(notes.exports);
    }

    /** Returns the values of the names that were given to {@link Mca.Builder#forLauncher}, where they are set. */
    public Map<String, String> launchParameters() {
        return Map.copyOf(notes.launchParameters);
    }

    /**
     * Returns a copy in which some values are replaced, as for one communicator. Its components are the same ones.
     *
     * @param label where the overrides came from, to follow the word "from" in messages
     * @throws McaException if a name or a value is refused
     */
    public Configuration with(Map<String, String> overrides, String label) {
        if (overrides.isEmpty()) {
            return this;
        }
        List<Assignment> assignments = new ArrayList<>();
        for (Map.Entry<String, String> override : new TreeMap<>(overrides).entrySet()) {
            Assignment assignment = Assignment.of(override.getKey(), override.getValue(), Precedence.CODE, label);
            if (assignment.name().equals(Mca.PLUGIN_PATH)) {
                throw new McaException(
                        assignment.describe() + ": plugins are already loaded. Set it for the whole job.");
            }
            assignments.add(assignment);
        }
        SettingTable changed = new SettingTable(settings);
        changed.assign(assignments);
        return new Configuration(frameworks, installed, groups.keySet(), changed.checked(), notes);
    }

    /**
     * Returns what a launcher adds to each rank's environment: one variable that holds the values which were set, with
     * their sources. The rank then reads none of those files again. Its own code and system properties still win.
     */
    public Map<String, String> rankEnvironment() {
        List<Assignment> assignments = new ArrayList<>(notes.namedFiles);
        for (Setting setting : settings.values()) {
            Assignment assignment = setting.assignment();
            if (assignment != null) {
                assignments.add(assignment);
            }
        }
        return Map.of(LauncherSettings.VARIABLE, LauncherSettings.encode(assignments));
    }

    private ComponentList list(String framework) {
        if (!frameworks.containsKey(framework)) {
            throw new McaException("There is no framework \"" + framework + "\", only " + frameworks.keySet() + ".");
        }
        return (ComponentList) Objects.requireNonNull(settings.get(framework)).parsed();
    }

    private Group group(String prefix) {
        Group group = groups.get(prefix);
        if (group == null) {
            throw new McaException(("There is no component or group of parameters \"" + prefix + "\". "
                            + Spelling.didYouMean(prefix, groups.keySet()))
                    .strip());
        }
        return group;
    }

    private static final class Group implements Parameters {
        private final String prefix;
        private final List<Setting> ordered = new ArrayList<>();
        private final IdentityHashMap<Parameter<?>, Setting> byDeclaration = new IdentityHashMap<>();

        Group(String prefix, Map<String, Setting> all) {
            this.prefix = prefix;
            for (Setting setting : all.values()) {
                if (setting.prefix().equals(prefix)) {
                    ordered.add(setting);
                    byDeclaration.put(setting.parameter(), setting);
                }
            }
        }

        @Override
        @SuppressWarnings("unchecked") // the value came from this very parameter's parser
        public <T> T get(Parameter<T> parameter) {
            return (T) setting(parameter).parsed();
        }

        @Override
        public boolean isSet(Parameter<?> parameter) {
            return setting(parameter).isSet();
        }

        @Override
        public String describe(Parameter<?> parameter) {
            return setting(parameter).toString();
        }

        private Setting setting(Parameter<?> parameter) {
            Setting setting = byDeclaration.get(parameter);
            if (setting == null) {
                throw new McaException(prefix + " reads a parameter \"" + parameter.name() + "\" that it did not"
                        + " declare. Keep the Parameter in a field, and return that same object from parameters().");
            }
            return setting;
        }
    }
}
