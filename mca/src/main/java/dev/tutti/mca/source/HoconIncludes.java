package dev.tutti.mca.source;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigIncludeContext;
import com.typesafe.config.ConfigIncluder;
import com.typesafe.config.ConfigIncluderClasspath;
import com.typesafe.config.ConfigIncluderFile;
import com.typesafe.config.ConfigIncluderURL;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigParseable;
import dev.tutti.mca.McaException;
import java.io.File;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the includes of one HOCON file as the library does, with two additions: one that is missing is named, and a
 * {@code file(...)} that the working folder lacks is looked for beside the file that includes it.
 */
final class HoconIncludes implements ConfigIncluder, ConfigIncluderFile, ConfigIncluderURL, ConfigIncluderClasspath {
    private final Collection<String> warnings;

    /** The files that are being read, innermost first. */
    private final Deque<String> open = new ArrayDeque<>();

    private @Nullable ConfigIncluder standard;

    HoconIncludes(String outermost, Collection<String> warnings) {
        this.warnings = warnings;
        open.push(outermost);
    }

    /** The library hands over its own includer before it parses a file. */
    @Override
    public ConfigIncluder withFallback(ConfigIncluder fallback) {
        standard = fallback;
        return this;
    }

    @Override
    public ConfigObject include(ConfigIncludeContext context, String name) {
        return read(
                context,
                "\"" + name + "\"",
                Objects.requireNonNullElse(sibling(context, name), name),
                options -> Objects.requireNonNull(standard).include(context.setParseOptions(options), name));
    }

    @Override
    public ConfigObject includeFile(ConfigIncludeContext context, File name) {
        File file = locate(context, name.toPath()).toFile();
        return read(
                context,
                "file(\"" + name + "\")",
                file.getPath(),
                options -> ConfigFactory.parseFileAnySyntax(file, options).root());
    }

    @Override
    public ConfigObject includeURL(ConfigIncludeContext context, URL url) {
        return read(
                context,
                "url(\"" + url + "\")",
                url.toString(),
                options -> ConfigFactory.parseURL(url, options).root());
    }

    @Override
    public ConfigObject includeResources(ConfigIncludeContext context, String name) {
        return read(
                context,
                "classpath(\"" + name + "\")",
                name,
                options -> ConfigFactory.parseResourcesAnySyntax(name, options).root());
    }

    private ConfigObject read(
            ConfigIncludeContext context,
            String written,
            String target,
            Function<ConfigParseOptions, ConfigObject> parser) {
        String include = "include " + written + " in " + open.peek();
        open.push(target);
        try {
            return parser.apply(context.parseOptions().setAllowMissing(false));
        } catch (ConfigException.IO e) {
            if (!context.parseOptions().getAllowMissing()) {
                // Not a ConfigException, which an optional include further out would take for its own absence.
                throw new McaException("Cannot read the required " + include + ": " + e.getMessage(), e);
            }
            warnings.add("Skipping " + include + ": it is missing or cannot be read. Correct its name, or remove it.");
            return ConfigFactory.empty().root();
        } finally {
            open.pop();
        }
    }

    /** The working folder comes first, as for every other reader of the file. */
    private Path locate(ConfigIncludeContext context, Path name) {
        Path here = name.toAbsolutePath().normalize();
        String folder = sibling(context, ".");
        Path beside = folder == null ? here : Path.of(folder).resolve(name).normalize();
        // A file may include its namesake in the working folder, and must not then be taken for that.
        if (beside.equals(here) || !exists(beside) || open.contains(beside.toString())) {
            return name.toAbsolutePath();
        }
        if (!exists(here)) {
            return beside;
        }
        warnings.add("include file(\"" + name + "\") in " + open.peek() + " reads " + here + " from the working folder,"
                + " and not " + beside + ". For that one, write include \"" + name + "\".");
        return here;
    }

    /** Returns the path of a name beside the including file, if both are files and not resources. */
    private static @Nullable String sibling(ConfigIncludeContext context, String name) {
        ConfigParseable found = context.relativeTo(name);
        String file = found == null ? null : found.origin().filename();
        return file == null ? null : Path.of(file).normalize().toString();
    }

    private static boolean exists(Path file) {
        return Stream.of("", ".conf", ".json", ".properties")
                .anyMatch(extension -> Files.isRegularFile(Path.of(file + extension)));
    }
}
