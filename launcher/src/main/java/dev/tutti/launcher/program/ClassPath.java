package dev.tutti.launcher.program;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jars and folders of classes, in the order that they are searched. */
public record ClassPath(List<Path> entries) {
    public static ClassPath of(Path... entries) {
        return new ClassPath(List.of(entries));
    }

    /** Reads a class path as {@code java -cp} does: {@code folder/*} stands for the folder's jars. */
    public static ClassPath parse(String text) {
        return parse(text, Path.of(""));
    }

    /** As {@link #parse(String)}, for a JVM that works in another folder. */
    public static ClassPath parse(String text, Path base) {
        List<Path> entries = new ArrayList<>();
        for (String entry : text.split(File.pathSeparator, -1)) {
            if (entry.equals("*") || entry.endsWith("/*")) {
                entries.addAll(jarsIn(base.resolve(entry.substring(0, entry.length() - 1))).entries);
            } else {
                entries.add(base.resolve(entry).toAbsolutePath());
            }
        }
        return new ClassPath(entries);
    }

    /** Reads a class path of tutti's own: its relative entries are sought in the ranks' folder, and then in this one. */
    public static ClassPath ofOption(String text, @Nullable Path directory) {
        return directory == null
                ? parse(text)
                : new ClassPath(parse(text, directory).then(parse(text)).entries.stream()
                        .distinct()
                        .toList());
    }

    /** Returns the class path that {@code java} uses when it is given none. */
    public static String byDefault() {
        return Objects.requireNonNullElse(System.getenv("CLASSPATH"), "");
    }

    static ClassPath jarsIn(Path folder) {
        if (!Files.isDirectory(folder)) {
            return of();
        }
        try (Stream<Path> files = Files.list(folder.toAbsolutePath())) {
            return new ClassPath(files.filter(ClassPath::isJar).sorted().toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean isJar(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".jar");
    }

    public ClassPath then(ClassPath later) {
        return new ClassPath(
                Stream.concat(entries.stream(), later.entries.stream()).toList());
    }

    /** Removes the first occurrence of each of the other's entries. */
    public ClassPath without(ClassPath other) {
        List<Path> rest = new ArrayList<>(entries);
        for (Path entry : other.entries) {
            rest.remove(entry);
        }
        return new ClassPath(rest);
    }

    ClassPath filter(Predicate<Path> wanted) {
        return new ClassPath(entries.stream().filter(wanted).toList());
    }

    /** Returns a loader that sees Tutti as the launcher has it, and then these entries. */
    public URLClassLoader loader() {
        List<URL> urls = new ArrayList<>();
        for (Path entry : entries) {
            try {
                // In the URL of a jar's entry, "!/" ends the jar's path.
                urls.add(
                        URI.create(entry.toUri().toString().replace("!", "%21")).toURL());
            } catch (MalformedURLException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new URLClassLoader(urls.toArray(new URL[0]), ClassPath.class.getClassLoader());
    }

    /** Returns whether the entries, or the jars that their manifests name, hold a resource. */
    public boolean contains(String resource) {
        try (URLClassLoader loader = loader()) {
            return loader.findResource(resource) != null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return String.join(
                File.pathSeparator, entries.stream().map(Path::toString).toList());
    }
}
