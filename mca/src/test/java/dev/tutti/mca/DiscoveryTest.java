package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.empty;
import static dev.tutti.mca.Fixtures.resolve;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.zafarkhaja.semver.Version;
import com.typesafe.config.Config;
import dev.tutti.mca.config.InstalledComponent;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.pf4j.PluginClassLoader;
import org.slf4j.Logger;

class DiscoveryTest {
    private static final String MAIN = """
            package plug;
            import dev.tutti.mca.*;
            import dev.tutti.mca.config.*;
            public class Main {
                public static void main(String[] args) {
                    try (Mca mca = Mca.builder().framework(new Framework("coll", Component.class, "")).open()) {
                        mca.configuration().installed().forEach(c -> System.out.println(c.name() + " " + c.version()));
                    }
                }
            }""";

    private static final String EXPORT_CONFIG = "--add-exports=dev.tutti.mca/dev.tutti.mca.config=app";

    @TempDir
    Path folder;

    private Jars program(String name) throws IOException {
        return new Jars(folder)
                .compile(Map.of("Plug", Jars.plug(name, ""), "Main", MAIN))
                .text(Jars.SERVICES, "plug.Plug");
    }

    @Test
    void theContextLoaderIsSearchedAndAnInstanceReplacesItsOwnClass() throws Exception {
        Path jar = program("mine").write(folder.resolve("with space/mine.jar"));
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        try (URLClassLoader context = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            thread.setContextClassLoader(context);
            InstalledComponent found = resolve(empty()).installed().getFirst();
            assertThat(found.origin()).isEqualTo(jar.toString());
            assertThat(resolve(empty().component(found.component())).installed())
                    .map(InstalledComponent::origin)
                    .containsExactly("code");
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    @Test
    void aComponentIsClosedWithItsJobUnlessTheProgramMadeIt() throws Exception {
        String members = """
                boolean closed;
                public void close() { closed = true; }
                public String description() { return closed ? "closed" : "open"; }""";
        Path jar = new Jars(folder)
                .compile(
                        Map.of("Plug", Jars.plug("mine", members).replace("Component {", "Component, AutoCloseable {")))
                .text(Jars.SERVICES, "plug.Plug")
                .write(folder.resolve("mine.jar"));
        try (URLClassLoader program = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Component found =
                    resolve(empty().classLoader(program)).installed().getFirst().component();
            assertThat(found.description()).isEqualTo("closed");

            Component given = found.getClass().getConstructor().newInstance();
            resolve(empty().component(given));
            assertThat(given.description()).isEqualTo("open");
        }
    }

    @Test
    void aLoaderWithItsOwnCopyOfTheApiIsPassedOver() throws IOException {
        Path jar = program("foreign").bundle(Component.class).write(folder.resolve("foreign.jar"));
        try (URLClassLoader foreign = new URLClassLoader(new URL[] {jar.toUri().toURL()}, null)) {
            assertThat(allowed(resolve(empty().classLoader(foreign)))).isEmpty();
        }
    }

    @Test
    void aShadedJarStartsWithoutLoadingHoconPf4jOrALogger() throws Exception {
        Path jar = program("shaded")
                .bundle(Component.class)
                .text("META-INF/MANIFEST.MF", "Implementation-Version: 4\n")
                .write(folder.resolve("app.jar"));
        assertThat(java("-cp", jar.toString(), "plug.Main")).containsExactly("shaded 4");
    }

    @Test
    void theModulePathGivesItsComponentsAndLoadsPlugins() throws Exception {
        String modules = Stream.of(
                        Component.class,
                        Config.class,
                        Logger.class,
                        NullMarked.class,
                        PluginClassLoader.class,
                        Version.class)
                .map(type -> Jars.locationOf(type).toString())
                .collect(Collectors.joining(File.pathSeparator));
        Path app = new Jars(folder)
                .compile(
                        Map.of(
                                "Plug", Jars.plug("modular", "").replace("package plug", "package app"),
                                "Main", MAIN.replace("package plug", "package app"),
                                "module-info",
                                        "module app { requires dev.tutti.mca; provides dev.tutti.mca.Component with app.Plug; }"),
                        "-p",
                        modules,
                        EXPORT_CONFIG,
                        "--module-version",
                        "2.5")
                .write(folder.resolve("app.jar"));
        Path plugin = program("plugged").write(folder.resolve("plugins/plugged-7.jar"));
        assertThat(java(
                        "-Dtutti.mca.plugin_path=" + plugin.getParent(),
                        "-p",
                        modules + File.pathSeparator + app,
                        EXPORT_CONFIG,
                        "-m",
                        "app/app.Main"))
                .containsExactly("modular 2.5", "plugged 7");
    }

    private List<String> java(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(arguments));
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor()).as(Files.readString(err)).isZero();
        } finally {
            process.destroyForcibly();
        }
        return Files.readAllLines(out);
    }
}
