package dev.tutti.mca.source;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigOrigin;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigResolveOptions;
import com.typesafe.config.ConfigResolver;
import com.typesafe.config.ConfigUtil;
import com.typesafe.config.ConfigValue;
import com.typesafe.config.ConfigValueFactory;
import com.typesafe.config.ConfigValueType;
import dev.tutti.mca.McaException;
import dev.tutti.mca.text.Spelling;
import java.io.File;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the {@code tutti} section of a HOCON configuration. No other class needs the HOCON library to be loaded. */
public final class Hocon {
    /** The library's property that lets {@code CONFIG_FORCE_} variables override every file. */
    public static final String FORCE_VARIABLES = "config.override_with_env_vars";

    private static final String SECTION = "tutti";
    private static final String REFERENCE = "reference.conf";
    /** Framework, component and parameter. */
    private static final int MOST_KEYS = 3;
    /**
     * The depth of nesting that can always be read. The library recurses without a limit, also through includes and
     * substitutions, which no scan of one file's text would see. So its stack overflow is caught.
     */
    private static final int DEEPEST = 100;

    private final Set<String> frameworks;
    private final ClassLoader loader;
    private final Properties properties;
    private final Collection<String> warnings;
    private final ConfigResolveOptions resolving;

    /** The HOCON files and configurations that have been added, weakest first. */
    private final List<Config> layers = new ArrayList<>();

    private final Set<String> substituted = new HashSet<>();
    private Config reference = ConfigFactory.empty();

    /** Makes a reader whose includes look in the loader, and whose substitutions also look in the two maps. */
    public Hocon(
            Set<String> frameworks,
            ClassLoader loader,
            Properties properties,
            Map<String, String> environment,
            Collection<String> warnings) {
        this.frameworks = frameworks;
        this.loader = loader;
        this.properties = properties;
        this.warnings = warnings;
        // The rest of an application's file may refer to values that only its own libraries supply.
        resolving = ConfigResolveOptions.noSystem()
                .setAllowUnresolved(true)
                .appendResolver(new ProcessValues(properties, environment, substituted));
    }

    /** Puts every jar's reference.conf beneath the rest. What those include is their authors' business. */
    public void addReference() {
        ConfigParseOptions options = ConfigParseOptions.defaults().setClassLoader(loader);
        reference = guarded(REFERENCE, () -> ConfigFactory.parseResources(REFERENCE, options));
    }

    /** Adds application.conf, .json and .properties, or what the JVM's {@code config.strategy} loads in their place. */
    public void addApplication() {
        add("application.conf", options -> ConfigFactory.defaultApplication(options.setAllowMissing(true)));
    }

    /**
     * Adds what {@code config.file}, {@code config.resource} or {@code config.url} names. The library would look for
     * these only among this JVM's properties, and a launcher must go by those of its ranks.
     */
    public void addReplacement(String property, String name) {
        try {
            switch (property) {
                case "config.file" ->
                    addAnyFile(Path.of(ProcessSettings.folderOf(properties)).resolve(name));
                case "config.resource" ->
                    add(name, options -> ConfigFactory.parseResources(name.replaceFirst("^/", ""), options));
                default -> {
                    URL url = URI.create(name).toURL();
                    add(name, options -> ConfigFactory.parseURL(url, options));
                }
            }
        } catch (McaException | MalformedURLException | IllegalArgumentException e) {
            throw new McaException("-D" + property + "=" + name + ": " + e.getMessage(), e);
        }
    }

    /** Adds a file that the user named for Tutti. */
    public void addFile(Path file) {
        addAnyFile(file);
        Config config = layers.getLast();
        if (!config.root().isEmpty() && sections(config).isEmpty()) {
            Set<String> keys = new TreeSet<>(config.root().keySet());
            throw new McaException("The configuration file " + file + " has no \"tutti\" section, only " + keys
                    + ". Keys start with it, as in tutti.coll.tuned.priority = 40. For Open MPI's \"name = value\""
                    + " files use --mca-file.");
        }
    }

    /** Adds an application's whole configuration. */
    public void add(Config config) {
        layers.add(config);
    }

    /** Returns the assignments of each that was added, weakest first. */
    public List<List<Assignment>> assignments() {
        List<List<Assignment>> found = new ArrayList<>();
        for (Config layer : layers.isEmpty() ? List.of(ConfigFactory.empty()) : layers) {
            // A default must not return with a later file, and override an earlier one.
            Config defaults = found.isEmpty() ? reference : reference.withoutPath(SECTION);
            found.add(guarded(layer.origin().description(), () -> assignments(layer, defaults)));
        }
        return found;
    }

    /** Returns the environment variables that substitutions have asked for. */
    public Set<String> substituted() {
        return substituted;
    }

    private void addAnyFile(Path file) {
        // The library would take bytes that are not UTF-8 for other keys, and a missing file for an I/O error.
        String text = TextFile.read(file, "configuration file");
        if (text.contains("\r") && !text.contains("\n")) {
            throw new McaException("The lines of the configuration file " + file + " end in CR alone, so HOCON would"
                    + " read them as one. Save it with LF or CRLF line ends.");
        }
        Path absolute = file.toAbsolutePath();
        add(absolute.normalize().toString(), options -> ConfigFactory.parseFile(absolute.toFile(), options));
    }

    private void add(String name, Function<ConfigParseOptions, Config> parser) {
        ConfigParseOptions options = ConfigParseOptions.defaults()
                .setAllowMissing(false)
                .setClassLoader(loader)
                .setIncluder(new HoconIncludes(name, warnings));
        layers.add(guarded(name, () -> parser.apply(options)));
    }

    private static <T> T guarded(String source, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (ConfigException e) {
            throw unreadable(e);
        } catch (StackOverflowError _) {
            throw tooDeep(source);
        }
    }

    /** Stacks and resolves as {@link ConfigFactory#load} does, which however fails on any unresolved substitution. */
    private List<Assignment> assignments(Config layer, Config defaults) {
        Config stacked = layer.withFallback(defaults);
        Config resolved = overrides(stacked).withFallback(stacked).resolve(resolving);
        checkOtherKeys(resolved.root(), layer);
        List<Assignment> found = new ArrayList<>();
        List<Assignment> fromReference = new ArrayList<>();
        for (String section : sections(resolved)) {
            collect(List.of(), child(resolved.root(), section), found, fromReference);
        }
        // HOCON cannot know that two spellings of a name are one, so it has kept such a default.
        Set<String> given = found.stream().map(Assignment::name).collect(Collectors.toSet());
        fromReference.removeIf(each -> given.contains(each.name()));
        found.addAll(0, fromReference);
        return ProcessSettings.unambiguous(found);
    }

    /** Returns the system properties that override the application's own keys. Tutti's are a source of their own. */
    private Config overrides(Config config) {
        Properties overriding = new Properties();
        for (String key : properties.stringPropertyNames()) {
            String section = key.split("\\.", -1)[0];
            if (config.root().containsKey(section) && !section.equalsIgnoreCase(SECTION)) {
                overriding.setProperty(key, properties.getProperty(key));
            }
        }
        Config overrides = ConfigFactory.parseProperties(
                overriding, ConfigParseOptions.defaults().setOriginDescription("a system property"));
        return Boolean.parseBoolean(properties.getProperty(FORCE_VARIABLES))
                ? ConfigFactory.systemEnvironmentOverrides().withFallback(overrides)
                : overrides;
    }

    private static List<String> sections(Config config) {
        return config.root().keySet().stream().filter(SECTION::equalsIgnoreCase).toList();
    }

    /** Other top-level keys belong to the application, unless they hold what is plainly meant for us. */
    private void checkOtherKeys(ConfigObject root, Config layer) {
        List<String> sections = sections(layer);
        for (String key : new TreeSet<>(root.keySet())) {
            if (!layer.root().keySet().contains(key) || sections.contains(key)) {
                continue;
            }
            ConfigValue value = child(root, key);
            boolean misspelt = Spelling.nearest(SECTION, List.of(key)).isPresent()
                    && value instanceof ConfigObject object
                    && object.keySet().stream().anyMatch(frameworks::contains);
            if (sections.isEmpty() && (misspelt || key.equals("coll"))) {
                throw new McaException("The configuration has the key \"" + key + "\" (from " + place(value.origin())
                        + ") but no \"tutti\" section. Keys start with it, as in tutti.coll.tuned.priority = 40.");
            }
            String ignoring = "Ignoring the key \"" + key + "\" (from " + place(value.origin()) + ")";
            if (key.equalsIgnoreCase("\uFEFF" + SECTION)) {
                warnings.add(ignoring + ": a byte order mark has become part of it. Save the file without one.");
            } else if (key.startsWith(SECTION + ".")) {
                warnings.add(ignoring + ": in quotes, its dots make no path. Remove the quotes.");
            } else if (misspelt) {
                warnings.add(ignoring + ". Did you mean \"" + SECTION + "\"?");
            }
        }
    }

    private void collect(List<String> keys, ConfigValue value, List<Assignment> found, List<Assignment> fromReference) {
        // ConfigFactory.load() mixes these in; they are read in their own right.
        if (value.origin().description().equals("system properties")) {
            return;
        }
        String path = String.join(".", keys);
        String where = (keys.isEmpty() ? SECTION : SECTION + "." + path) + " (from " + place(value.origin()) + ")";
        try {
            if (value.valueType() == ConfigValueType.NULL) {
                return;
            }
            if (!(value instanceof ConfigObject object)) {
                refuseFragileKey(keys, where);
                String name = Assignment.nameOf(path);
                (REFERENCE.equals(value.origin().resource()) ? fromReference : found)
                        .add(Assignment.of(name, text(name, value, where), Precedence.CONFIG, place(value.origin())));
                return;
            }
            if (replacedAValue(object) && !keys.isEmpty()) {
                throw new McaException(
                        where + " is given a value and also keys beneath it, and HOCON drops the"
                                + " value. "
                                + (isFramework(keys)
                                        ? listHint(path)
                                        : "Join the parts of a parameter's own name"
                                                + " with underscores, as in tutti.coll.tuned.allreduce_algorithm_segmentsize."));
            }
            for (String key : new TreeSet<>(object.keySet())) {
                List<String> deeper = new ArrayList<>(keys);
                deeper.add(key);
                collect(deeper, child(object, key), found, fromReference);
            }
        } catch (ConfigException.NotResolved e) {
            throw new McaException(
                    where + ": a substitution in it has no value. Define it in the file, as a system property or as"
                            + " an environment variable; or write ${?name} to make it optional."
                            + warnings.stream().map("\n"::concat).collect(Collectors.joining()),
                    e);
        }
    }

    /** Refuses the spellings under which one key can overwrite another without a trace. */
    private void refuseFragileKey(List<String> keys, String where) {
        if (keys.isEmpty()) {
            throw new McaException(where + " must be a section, as in tutti.coll.tuned.priority = 40.");
        }
        if (isFramework(keys)) {
            throw new McaException(where + " would erase the keys beneath it. " + listHint(keys.getFirst()));
        }
        if (keys.size() > MOST_KEYS) {
            throw new McaException(where + " has too many dots: only the framework and the component take one. Write "
                    + SECTION + "." + keys.get(0) + "." + keys.get(1) + "."
                    + String.join("_", keys.subList(2, keys.size())) + ".");
        }
    }

    private boolean isFramework(List<String> keys) {
        return keys.size() == 1 && frameworks.stream().anyMatch(keys.getFirst()::equalsIgnoreCase);
    }

    private static String listHint(String framework) {
        return "Write the list of components as " + SECTION + "." + framework + ".components.";
    }

    /** Detects that an object has overwritten a plain value: HOCON then ignores any fallback for it. */
    private static boolean replacedAValue(ConfigObject object) {
        String probe = "\0";
        return !object.withFallback(ConfigValueFactory.fromMap(Map.of(probe, 0)))
                .containsKey(probe);
    }

    private static String text(String name, ConfigValue value, String where) {
        if (!(value instanceof ConfigList list)) {
            return scalar(value, where);
        }
        StringJoiner items = new StringJoiner(name.equals(Assignment.PLUGIN_PATH) ? File.pathSeparator : ",");
        for (ConfigValue item : list) {
            items.add(scalar(item, where));
        }
        return items.toString();
    }

    private static String scalar(ConfigValue value, String where) {
        return switch (value.valueType()) {
            // Unlike unwrapped(), this keeps a number as it was written.
            case STRING, NUMBER, BOOLEAN -> value.atKey("value").getString("value");
            case OBJECT, LIST, NULL -> throw new McaException(where + ": a list may hold only names and numbers.");
        };
    }

    private static ConfigValue child(ConfigObject object, String key) {
        return Objects.requireNonNull(object.get(key));
    }

    private static String place(ConfigOrigin origin) {
        String file = origin.filename();
        return file == null || origin.lineNumber() < 0 ? origin.description() : file + ":" + origin.lineNumber();
    }

    private static McaException unreadable(ConfigException e) {
        String hint = e instanceof ConfigException.Parse
                ? "\nText with ^ , : or other punctuation needs double quotes, as in tutti.coll.components = \"^shm\"."
                : "";
        return new McaException("Cannot read the configuration: " + e.getMessage() + hint, e);
    }

    private static McaException tooDeep(String source) {
        return new McaException("Cannot read the configuration " + source + ": it is nested too deeply. Keep sections,"
                + " lists, dotted keys and chains of substitutions within " + DEEPEST + " levels.");
    }

    /** Supplies substitutions that the file does not define. */
    private record ProcessValues(Properties properties, Map<String, String> environment, Set<String> asked)
            implements ConfigResolver {
        @Override
        public @Nullable ConfigValue lookup(String path) {
            String key = String.join(".", ConfigUtil.splitPath(path));
            String property = properties.getProperty(key);
            if (property != null) {
                return ConfigValueFactory.fromAnyRef(property, "${" + key + "}, a system property");
            }
            asked.add(key);
            String variable = environment.get(key);
            return variable == null ? null : ConfigValueFactory.fromAnyRef(variable, "${" + key + "}, a variable");
        }

        /** The library asks this of the resolver that it already has, and this is the last. */
        @Override
        public ConfigResolver withFallback(ConfigResolver fallback) {
            return this;
        }
    }
}
