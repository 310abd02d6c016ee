package dev.tutti.system.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tutti.system.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** The files of the checkout, by their paths from its root. */
final class Repository {
    private final List<Path> sources = new ArrayList<>();
    private final List<Path> artifacts = new ArrayList<>();
    private final List<String> quotable;

    Repository() throws IOException {
        Files.walkFileTree(Checkout.ROOT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                return folder.endsWith(".git") || isInTarget(folder)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (isInTarget(file)) {
                    if (file.toString().matches(".*\\.(jar|tar\\.gz)")) {
                        artifacts.add(Checkout.ROOT.relativize(file));
                    }
                } else if (attributes.isRegularFile() && !file.endsWith(".git")) {
                    sources.add(Checkout.ROOT.relativize(file));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        quotable = sources.stream()
                .filter(file -> !file.toString().endsWith(".md"))
                .map(file -> unindented(read(file)))
                .toList();
    }

    static String read(Path file) {
        try {
            return new String(Files.readAllBytes(Checkout.ROOT.resolve(file)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Path> pages() {
        return sources.stream()
                .filter(file -> file.toString().endsWith(".md"))
                .sorted()
                .toList();
    }

    /** Tells whether some file has these whole lines, however far indented. */
    boolean hasExcerpt(String text) {
        String excerpt = unindented(text);
        return quotable.stream().anyMatch(file -> file.contains(excerpt));
    }

    /** Tells whether CI runs this test class, {@code Class.method} or script. */
    boolean runsInCi(String name) {
        if (name.contains("/")) {
            return sources.contains(Path.of(name))
                    && (name.equals(".ci/run") || read(Path.of(".ci/run")).contains(name));
        }
        String[] parts = name.split("[.#]", 2);
        return parts[0].matches("\\w+(Test|IT)")
                && sources.stream()
                        .filter(file -> file.endsWith(parts[0] + ".java"))
                        .anyMatch(file -> parts.length == 1 || read(file).contains(" " + parts[1] + "("));
    }

    /**
     * Makes a folder look like this checkout after a build. Its {@code ./tutti} never builds again, and uses the
     * start-up cache, as a reader's does.
     */
    void copyTo(Path folder) throws IOException {
        for (List<Path> files : List.of(sources, artifacts)) {
            for (Path file : files) {
                Files.createDirectories(folder.resolve(file).getParent());
                Files.copy(Checkout.ROOT.resolve(file), folder.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        Files.writeString(
                folder.resolve("tutti"),
                "#!/bin/sh\nTUTTI_CACHE='%s' exec '%s' \"$@\"\n"
                        .formatted(
                                Checkout.startupCache(), Checkout.distribution().resolve("bin/tutti")));
    }

    private static boolean isInTarget(Path path) {
        return path.getParent() != null
                && !path.equals(Checkout.ROOT)
                && Checkout.ROOT.relativize(path.getParent()).endsWith("target");
    }

    private static String unindented(String text) {
        return text.lines().map(String::strip).collect(joining("\n", "\n", "\n"));
    }
}
