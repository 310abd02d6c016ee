package dev.tutti.mca;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds a jar from source text. */
final class Jars {
    static final String SERVICES = "META-INF/services/dev.tutti.mca.Component";

    final Map<String, byte[]> entries = new TreeMap<>();
    private final Path scratch;

    Jars(Path scratch) {
        this.scratch = scratch;
    }

    /** Returns the source of a coll component {@code plug.Plug} with further members. */
    static String plug(String name, String members) {
        return """
                package plug;
                import dev.tutti.mca.*;
                import java.util.*;
                public class Plug implements Component {
                    public String framework() { return "coll"; }
                    public String name() { return "%s"; }
                    %s
                    %s
                }""".formatted(
                name,
                members.contains("description()") ? "" : "public String description() { return \"A plugin.\"; }",
                members);
    }

    static Path locationOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Compiles the sources, which are keyed by file name, against the tests' class path. */
    Jars compile(Map<String, String> sources, String... options) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "build");
        Path classes = folder.resolve("classes");
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", classes.toString()));
        arguments.addAll(
                options.length > 0
                        ? List.of(options)
                        : List.of("-cp", locationOf(Component.class).toString()));
        sources.forEach((name, text) -> arguments.add(
                Fixtures.write(folder.resolve(name + ".java"), text).toString()));
        StringWriter log = new StringWriter();
        PrintWriter out = new PrintWriter(log, true);
        int status = ToolProvider.findFirst("javac").orElseThrow().run(out, out, arguments.toArray(String[]::new));
        assertThat(status).as(log.toString()).isZero();
        return addFolder(classes);
    }

    /** Bundles the library that holds a class. */
    Jars bundle(Class<?> type) throws IOException {
        Path location = locationOf(type);
        if (Files.isDirectory(location)) {
            addFolder(location);
        } else {
            try (FileSystem jar = FileSystems.newFileSystem(location)) {
                addFolder(jar.getPath("/"));
            }
        }
        entries.keySet().removeIf(name -> name.endsWith("module-info.class") || name.endsWith("MANIFEST.MF"));
        return this;
    }

    Jars text(String name, String text) {
        entries.put(name, text.getBytes(UTF_8));
        return this;
    }

    Jars without(String prefix) {
        entries.keySet().removeIf(name -> name.startsWith(prefix));
        return this;
    }

    Path write(Path jar) throws IOException {
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    private Jars addFolder(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                entries.put(root.relativize(file).toString().replace('\\', '/'), Files.readAllBytes(file));
            }
        }
        return this;
    }
}
