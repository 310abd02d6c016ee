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
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads the {@code tutti} section of a HOCON configuration. No other class needs the HOCON library to be loaded. */
public final class Hocon {
    private static final String SECTION = "tutti";
    /** Framework, component and parameter. */
    private static final int MOST_KEYS = 3;
    /**
     * The depth of nesting that can always be read. The library recurses without a limit, also through includes and
     * substitutions, which no scan of one file's text would see. So its stack overflow is caught.
     */
    private static final int DEEPEST = 100;

    private final Set<String> frameworks;
    private final ConfigParseOptions parsing;
    private final ConfigResolveOptions resolving;

    /** Makes a reader whose includes look in the loader, and whose substitutions fall back on the two maps. */
    public Hocon(Set<String> frameworks, ClassLoader loader, Properties properties, Map<String, String> environment) {
        this.frameworks = frameworks;
        parsing = ConfigParseOptions.defaults().setAllowMissing(false).setClassLoader(loader);
        // The rest of an application's file may refer to values that only its own libraries supply.
        resolving = ConfigResolveOptions.noSystem()
                .setAllowUnresolved(true)
                .appendResolver(new ProcessValues(properties, environment));
    }

    /** Reads a file that the user named for Tutti. */
    public List<Assignment> read(Path file) {
        // The library would take bytes that are not UTF-8 for other keys, and a missing file for an I/O error.
        String text = TextFile.read(file, "configuration file");
        if (text.contains("\r") && !text.contains("\n")) {
            throw new McaException("The lines of the configuration file " + file + " end in CR alone, so HOCON would"
                    + " read them as one. Save it with LF or CRLF line ends.");
        }
        try {
            Config config = ConfigFactory.parseFile(file.toAbsolutePath().toFile(), parsing);
            if (!config.root().isEmpty() && sections(config).isEmpty()) {
                Set<String> keys = new TreeSet<>(config.root().keySet());
                throw new McaException("The configuration file " + file + " has no \"tutti\" section, only " + keys
                        + ". Keys start with it, as in tutti.coll.tuned.priority = 40. For Open MPI's \"name = value\""
                        + " files use --mca-file.");
            }
            return assignments(config);
        } catch (ConfigException e) {
            throw unreadable(e);
        } catch (StackOverflowError _) {
            throw tooDeep(file.toString());
        }
    }

    /** Reads an application's own file, which need not mention Tutti. */
    public List<Assignment> read(URL resource) {
        try {
            return assignments(ConfigFactory.parseURL(resource, parsing));
        } catch (ConfigException e) {
            throw unreadable(e);
        } catch (StackOverflowError _) {
            throw tooDeep(resource.toString());
        }
    }

    /** Reads an application's whole configuration. */
    public List<Assignment> read(Config config) {
        try {
            return assignments(config);
        } catch (ConfigException e) {
            throw unreadable(e);
        } catch (StackOverflowError _) {
            throw tooDeep(config.origin().description());
        }
    }

    private List<Assignment> assignments(Config config) {
        Config resolved = config.resolve(resolving);
        List<String> sections = sections(resolved);
        if (sections.isEmpty()) {
            refuseMisplacedSection(resolved.root());
        }
        List<Assignment> found = new ArrayList<>();
        for (String section : sections) {
            collect(List.of(), child(resolved.root(), section), found);
        }
        return ProcessSettings.unambiguous(found);
    }

    private static List<String> sections(Config config) {
        return config.root().keySet().stream().filter(SECTION::equalsIgnoreCase).toList();
    }

    /** Other top-level keys belong to the application, unless they hold what is plainly meant for us. */
    private void refuseMisplacedSection(ConfigObject root) {
        for (String key : root.keySet()) {
            ConfigValue value = child(root, key);
            boolean misspelt = Spelling.nearest(SECTION, List.of(key)).isPresent()
                    && value instanceof ConfigObject object
                    && object.keySet().stream().anyMatch(frameworks::contains);
            if (misspelt || key.equals("coll")) {
                throw new McaException("The configuration has the key \"" + key + "\" (from " + place(value.origin())
                        + ") but no \"tutti\" section. Keys start with it, as in tutti.coll.tuned.priority = 40.");
            }
        }
    }

    private void collect(List<String> keys, ConfigValue value, List<Assignment> found) {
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
                found.add(Assignment.of(name, text(name, value, where), Precedence.CONFIG, place(value.origin())));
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
                collect(deeper, child(object, key), found);
            }
        } catch (ConfigException.NotResolved e) {
            throw new McaException(
                    where + ": a substitution in it has no value. Define it in the file, as a system property or as"
                            + " an environment variable; or write ${?name} to make it optional.",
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
    private record ProcessValues(Properties properties, Map<String, String> environment) implements ConfigResolver {
        @Override
        public @Nullable ConfigValue lookup(String path) {
            String key = String.join(".", ConfigUtil.splitPath(path));
            String property = properties.getProperty(key);
            if (property != null) {
                return ConfigValueFactory.fromAnyRef(property, "${" + key + "}, a system property");
            }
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
