package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds a plugin's jar, as its author would with javac and jar. */
final class PluginJar {
    static final Path SLOW_LOG =
            Checkout.ROOT.resolve("examples/plugin/src/main/java/org/example/slowlog/SlowLog.java");

    private static final String SERVICES = "META-INF/services/dev.tutti.mca.Component";

    private final Path folder;
    private final Path classes;

    PluginJar(Path scratch) throws IOException {
        folder = Files.createTempDirectory(scratch, "plugin");
        classes = Files.createDirectory(folder.resolve("classes"));
    }

    /** Builds one of the files in examples/components. */
    static Path example(Path scratch, String name) throws IOException {
        return new PluginJar(scratch)
                .compile(Checkout.ROOT.resolve("examples/components/" + name + ".java"))
                .listing(name)
                .save(name + "-1.0.jar");
    }

    static Path slowLog(Path scratch) throws IOException {
        return new PluginJar(scratch)
                .compile(SLOW_LOG)
                .listing("org.example.slowlog.SlowLog")
                .save("slowlog-1.0.jar");
    }

    /** Adds a coll component whose {@code query} has this body. */
    PluginJar component(String name, String query) throws IOException {
        return source("Plug", """
                import dev.tutti.coll.*;
                public class Plug implements CollComponent {
                    public String name() { return "%s"; }
                    public String description() { return "A test."; }
                    public Offer query(CollQuery query) { %s }
                }
                """.formatted(name, query)).listing("Plug");
    }

    PluginJar source(String name, String text) throws IOException {
        return compile(Files.writeString(folder.resolve(name + ".java"), text));
    }

    PluginJar compile(Path source) {
        String classPath = classes + ":" + System.getProperty("java.class.path");
        run("javac", "-proc:none", "-cp", classPath, "-d", classes, source);
        return this;
    }

    PluginJar listing(String component) throws IOException {
        list(component + "\n");
        return this;
    }

    PluginJar file(String name, String text) throws IOException {
        Files.createDirectories(classes.resolve(name).getParent());
        Files.writeString(classes.resolve(name), text);
        return this;
    }

    PluginJar without(String file) throws IOException {
        Files.delete(classes.resolve(file));
        return this;
    }

    /** Adds a library's classes and components, as shading does. */
    PluginJar bundling(Path library) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(library);
                Stream<Path> files = Files.walk(zip.getPath("/"))) {
            for (Path file : files.toList()) {
                String name = file.toString().substring(1);
                if (name.equals(SERVICES)) {
                    list(Files.readString(file));
                } else if (name.endsWith(".class") && !name.endsWith("module-info.class")) {
                    Files.createDirectories(classes.resolve(name).getParent());
                    Files.copy(file, classes.resolve(name), StandardCopyOption.REPLACE_EXISTING);
                }
            }
        }
        return this;
    }

    /** Returns the jar, which is alone in its folder. */
    Path save(String name) throws IOException {
        Path jar = Files.createDirectory(folder.resolve("plugins")).resolve(name);
        run("jar", "--create", "--no-compress", "--file", jar, "-C", classes, ".");
        return jar;
    }

    private void list(String lines) throws IOException {
        Files.createDirectories(classes.resolve(SERVICES).getParent());
        Files.writeString(classes.resolve(SERVICES), lines, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static void run(String tool, Object... arguments) {
        StringWriter said = new StringWriter();
        PrintWriter out = new PrintWriter(said, true);
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(out, out, words))
                .as("%s: %s", tool, said)
                .isZero();
    }
}
