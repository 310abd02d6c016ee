package dev.tutti.mca.discovery;

import dev.tutti.mca.McaException;
import dev.tutti.mca.text.Spelling;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** Finds the plugins on a path that may be loaded, and says why each other file is not. It writes nothing there. */
final class PluginPath {
    private static final String ENABLED = "enabled.txt";
    private static final String DISABLED = "disabled.txt";

    private final Plugins plugins;
    private final Set<Path> seen = new HashSet<>();
    private final List<PluginPackage> found = new ArrayList<>();
    private final Map<String, Path> skippedIds = new HashMap<>();

    PluginPath(Plugins plugins) {
        this.plugins = plugins;
    }

    /** Reads folders of plugins, and single plugins; the setting says where those were named. */
    List<PluginPackage> read(List<Path> path, String setting) {
        for (Path given : path) {
            Path entry = given.toAbsolutePath();
            if (!Files.exists(entry)) {
                throw new McaException(setting + ": there is no folder " + entry + ".");
            }
            try {
                if (Files.isDirectory(entry)
                        && contentObstacle(entry, describe(entry)).isPresent()) {
                    readFolder(entry);
                } else if (Files.isDirectory(entry) || isArchive(entry)) {
                    readSingle(entry);
                } else {
                    throw new McaException(setting + ": " + entry + " is not a folder, a jar or a zip.");
                }
            } catch (IOException e) {
                throw new McaException(setting + ": cannot read " + entry + ": " + e, e);
            }
        }
        return PluginRequirements.satisfied(found, skippedIds, plugins);
    }

    private void readSingle(Path origin) throws IOException {
        Descriptors descriptors = describe(origin);
        Optional<String> obstacle = contentObstacle(origin, descriptors);
        if (obstacle.isPresent()) {
            throw PluginPackage.refusal(origin, obstacle.get(), null);
        }
        add(origin, descriptors);
    }

    private void readFolder(Path folder) throws IOException {
        List<String> enabled = ids(folder.resolve(ENABLED));
        List<String> disabled = ids(folder.resolve(DISABLED));
        Set<String> present = new HashSet<>();
        List<Path> files;
        try (Stream<Path> listed = Files.list(folder)) {
            files = listed.filter(file -> !file.endsWith(ENABLED) && !file.endsWith(DISABLED))
                    .sorted()
                    .toList();
        }
        for (Path file : files) {
            Optional<String> obstacle = nameObstacle(file);
            if (obstacle.isEmpty()) {
                Descriptors descriptors = describe(file);
                String id = descriptors.id();
                obstacle = contentObstacle(file, descriptors);
                if (obstacle.isEmpty()) {
                    present.add(id);
                    if (!disabled.contains(id) && (enabled.isEmpty() || enabled.contains(id))) {
                        add(file, descriptors);
                        continue;
                    }
                    skippedIds.put(id, file);
                    obstacle = Optional.of((disabled.contains(id) ? DISABLED + " lists" : ENABLED + " does not list")
                            + " \"" + id + "\".");
                }
            }
            plugins.skip(file, obstacle.get());
        }
        warnOfUnknown(enabled, folder.resolve(ENABLED), present);
        warnOfUnknown(disabled, folder.resolve(DISABLED), present);
    }

    private void warnOfUnknown(List<String> ids, Path list, Set<String> present) {
        for (String id : ids) {
            if (!present.contains(id)) {
                plugins.warn((list + " lists \"" + id + "\", which is the id of no plugin in that folder. "
                                + Spelling.didYouMean(id, present))
                        .strip());
            }
        }
    }

    private void add(Path origin, Descriptors descriptors) throws IOException {
        if (!seen.add(origin.toRealPath())) {
            return;
        }
        descriptors.misspelt().forEach(plugins::warn);
        try {
            Path root = hasSuffix(origin, ".zip") ? UnpackedZip.of(origin, plugins) : origin;
            found.add(new PluginPackage(
                    origin, root, descriptors.descriptor(), classPath(origin, root), !descriptors.isStated()));
        } catch (IOException e) {
            throw unreadable(origin, "it", e);
        }
    }

    /** Follows pf4j's layout, but in a fixed order, so that all ranks get the same class if two libraries have it. */
    private static List<Path> classPath(Path origin, Path root) throws IOException {
        if (!Files.isDirectory(root)) {
            return List.of(root);
        }
        List<Path> entries = new ArrayList<>();
        if (Files.isDirectory(root.resolve("lib"))) {
            try (Stream<Path> files = Files.walk(root.resolve("lib"), FileVisitOption.FOLLOW_LINKS)) {
                files.filter(file -> hasSuffix(file, ".jar") && !isHidden(file))
                        .sorted()
                        .forEach(entries::add);
            }
        }
        for (Path library : entries) {
            try {
                // A class loader would take a corrupt jar for an empty one.
                new ZipFile(library.toFile()).close();
            } catch (IOException e) {
                throw unreadable(origin, "its " + root.relativize(library), e);
            }
        }
        if (Files.isDirectory(root.resolve("classes"))) {
            entries.addFirst(root.resolve("classes"));
        }
        if (entries.isEmpty()) {
            throw PluginPackage.refusal(
                    origin, "it has neither classes/ nor a jar in lib/ beside its descriptor.", null);
        }
        return entries;
    }

    private static Descriptors describe(Path origin) {
        try {
            return new Descriptors(origin);
        } catch (IOException e) {
            throw unreadable(origin, "it", e);
        } catch (IllegalArgumentException e) {
            throw PluginPackage.refusal(origin, "its descriptor is malformed (" + e.getMessage() + ").", e);
        }
    }

    /** Says why a file of this name is no plugin. Hidden files include macOS's ._name.jar. */
    private static Optional<String> nameObstacle(Path file) {
        String name = String.valueOf(file.getFileName());
        if (isHidden(file)) {
            return Optional.of("it is hidden.");
        }
        if (Files.isDirectory(file)) {
            return Files.isRegularFile(file.resolveSibling(name + ".zip"))
                    ? Optional.of(name + ".zip takes its place.")
                    : Optional.empty();
        }
        if (!isArchive(file)) {
            return Optional.of("it is not a jar, a zip or a folder.");
        }
        boolean unshaded =
                name.startsWith("original-") && Files.exists(file.resolveSibling(name.substring("original-".length())));
        return unshaded || hasSuffix(file, "-sources.jar") || hasSuffix(file, "-javadoc.jar")
                ? Optional.of("it is a by-product of a Maven build.")
                : Optional.empty();
    }

    private static Optional<String> contentObstacle(Path file, Descriptors descriptors) {
        boolean folder = Files.isDirectory(file);
        if (!descriptors.isStated() && (folder || hasSuffix(file, ".zip"))) {
            return Optional.of("it has neither a plugin.properties at its top, nor a Plugin-Id in"
                    + " classes/META-INF/MANIFEST.MF.");
        }
        return folder && !Files.isDirectory(file.resolve("classes")) && !Files.isDirectory(file.resolve("lib"))
                ? Optional.of("it has neither classes/ nor lib/.")
                : Optional.empty();
    }

    /** Unlike pf4j, this ignores blank lines: one in enabled.txt would disable every plugin. */
    private static List<String> ids(Path list) throws IOException {
        if (!Files.exists(list)) {
            return List.of();
        }
        return new String(Files.readAllBytes(list), StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .toList();
    }

    private static McaException unreadable(Path origin, String what, IOException e) {
        return PluginPackage.refusal(
                origin,
                e instanceof ZipException
                        ? what + " is corrupt, or not a jar or zip (" + e.getMessage() + "). Copy or build it again."
                        : what + " cannot be read (" + e + ").",
                e);
    }

    private static boolean isArchive(Path file) {
        return hasSuffix(file, ".jar") || hasSuffix(file, ".zip");
    }

    private static boolean isHidden(Path file) {
        return String.valueOf(file.getFileName()).startsWith(".");
    }

    private static boolean hasSuffix(Path file, String suffix) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(suffix) && !Files.isDirectory(file);
    }
}
