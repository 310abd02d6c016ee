package dev.tutti.mca.discovery;

import dev.tutti.mca.McaException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The plugin jars of one configuration. It does not touch pf4j until there is a jar to load. */
public final class Plugins {
    private final List<Closeable> loaders = new ArrayList<>();

    /** Constructs the components of every jar in the folders; the setting says where those were named. */
    public synchronized List<LoadedComponent> load(List<Path> folders, String setting, ClassLoader program) {
        List<LoadedComponent> found = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        for (Path folder : folders) {
            try {
                for (Path jar : jarsIn(folder, setting)) {
                    if (!Files.exists(jar) || seen.add(jar.toRealPath())) {
                        found.addAll(PluginJar.load(jar, ClassPathComponents.host(program), loaders));
                    }
                }
            } catch (IOException e) {
                throw new McaException(setting + ": cannot read " + folder + ": " + e, e);
            }
        }
        return found;
    }

    /** Closes every jar's class loader. */
    public synchronized void close() {
        for (Closeable loader : loaders) {
            try {
                loader.close();
            } catch (IOException e) {
                LoggerFactory.getLogger(Plugins.class).warn("Cannot close {}", loader, e);
            }
        }
        loaders.clear();
    }

    private static List<Path> jarsIn(Path given, String setting) throws IOException {
        Path folder = given.toAbsolutePath();
        if (!Files.exists(folder)) {
            throw new McaException(setting + ": there is no folder " + folder + ".");
        }
        if (!Files.isDirectory(folder)) {
            if (isJar(folder)) {
                return List.of(folder);
            }
            throw new McaException(setting + ": " + folder + " is neither a folder nor a jar.");
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Plugins::isJar).sorted().toList();
        }
    }

    /** Leaves out hidden files, such as macOS's ._name.jar, and the by-products of a Maven build. */
    private static boolean isJar(Path file) {
        String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
        boolean unshaded =
                name.startsWith("original-") && Files.exists(file.resolveSibling(fileNameAfter(file, "original-")));
        return name.endsWith(".jar")
                && !name.startsWith(".")
                && !name.endsWith("-sources.jar")
                && !name.endsWith("-javadoc.jar")
                && !unshaded;
    }

    private static String fileNameAfter(Path file, String prefix) {
        return String.valueOf(file.getFileName()).substring(prefix.length());
    }
}
