package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.empty;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Mca;
import java.io.File;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;

class PluginsTest {
    @TempDir
    Path folder;

    private Path plugins() {
        return folder.resolve("plugins");
    }

    private Mca.Builder loading() {
        return standard().set(Mca.PLUGIN_PATH, plugins().toString(), "--plugins");
    }

    private Jars plugin(String name, String members) throws IOException {
        return compiled(Map.of("Plug", Jars.plug(name, members)));
    }

    private Jars compiled(Map<String, String> sources) throws IOException {
        return new Jars(folder).compile(sources).text(Jars.SERVICES, "# ours\r\nplug.Plug\r\n");
    }

    private void assertRefused(Jars contents, String... causes) throws IOException {
        Path jar = contents.write(plugins().resolve("bad.jar"));
        refusal(loading()).hasMessageContaining(jar.toString()).hasMessageContainingAll(causes);
    }

    private static InstalledComponent named(Configuration configuration, String name) {
        return configuration.installed().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aPlainJarGivesAComponentWithParametersVersionAndOrigin() throws IOException {
        Jars contents = plugin(
                "mine", "public List<Parameter<?>> parameters() { return List.of(Parameter.bytes(\"chunk\", 8)); }");
        Path jar = contents.write(plugins().resolve("mine-1.2-rc1.jar"));
        Configuration configuration = resolve(loading().set("coll_mine_chunk", "2048", "code"));
        assertThat(configuration.setting("coll_mine_chunk").orElseThrow().value())
                .isEqualTo("2KiB");
        assertThat(named(configuration, "mine").origin()).isEqualTo(jar.toString());
        assertThat(named(configuration, "mine").version()).isEqualTo("1.2-rc1");

        contents.text("META-INF/MANIFEST.MF", "Implementation-Version: 3.0\n").write(jar);
        assertThat(named(resolve(loading()), "mine").version()).isEqualTo("3.0");
    }

    @Test
    void pluginsInSeveralFoldersKeepTheirOwnVersionsOfALibrary() throws IOException {
        for (String name : List.of("one", "two")) {
            compiled(Map.of(
                            "Plug",
                            Jars.plug(name, "public String description() { return lib.Lib.version(); }"),
                            "Lib",
                            "package lib; public class Lib { public static String version() { return \"lib " + name
                                    + "\"; } }"))
                    .write(folder.resolve(name + "/p.jar"));
        }
        List<String> path = List.of(
                folder.resolve("one").toString(),
                folder.resolve("two").toString(),
                folder.resolve("one/p.jar").toString());
        Configuration launcher = resolve(empty().config(ConfigFactory.parseMap(Map.of("tutti.mca.plugin_path", path))));
        Configuration rank = resolve(empty().environment(launcher.rankEnvironment()));
        assertThat(rank.installed()).map(InstalledComponent::description).containsExactly("lib one", "lib two");
        assertThat(rank.setting(Mca.PLUGIN_PATH).orElseThrow().value())
                .isEqualTo(String.join(File.pathSeparator, path));
    }

    @Test
    void aFatJarUsesTheHostsApiAndDoesNotRepeatItsComponents() throws IOException, ClassNotFoundException {
        Map<String, String> standard =
                Map.of("Plug", Jars.plug("standard", "").replace("package plug", "package dev.tutti.standard"));
        Path host = new Jars(folder)
                .compile(standard)
                .text(Jars.SERVICES, "dev.tutti.standard.Plug")
                .write(folder.resolve("host.jar"));
        plugin("fat", "")
                .compile(standard)
                .bundle(Component.class)
                .bundle(Logger.class)
                .text(Jars.SERVICES, "dev.tutti.standard.Plug\nplug.Plug")
                .write(plugins().resolve("fat.jar"));
        try (URLClassLoader program = new URLClassLoader(new URL[] {host.toUri().toURL()});
                Mca mca = loading().classLoader(program).open()) {
            assertThat(allowed(mca.configuration())).containsExactly("basic", "fat", "shm", "standard", "tuned");
            assertThat(named(mca.configuration(), "standard").origin()).isEqualTo(host.toString());
            ClassLoader loader =
                    named(mca.configuration(), "fat").component().getClass().getClassLoader();
            assertThat(loader.loadClass(Logger.class.getName())).isSameAs(Logger.class);
        }
    }

    @Test
    void byProductsOfABuildAreLeftAlone() throws IOException {
        Jars contents = plugin("mine", "");
        contents.write(plugins().resolve("mine.jar"));
        contents.write(plugins().resolve("original-mine.jar"));
        for (String name : List.of("._mine.jar", "mine-sources.jar", "mine-javadoc.jar", "README.md")) {
            write(plugins().resolve(name), "not a plugin");
        }
        assertThat(allowed(resolve(loading()))).contains("mine");
    }

    @Test
    void closingLeavesNoClassLoader() throws IOException {
        plugin("mine", "").write(plugins().resolve("mine.jar"));
        WeakReference<ClassLoader> loader = openAndClose();
        for (int attempt = 0; attempt < 20 && !loader.refersTo(null); attempt++) {
            System.gc();
        }
        assertThat(loader.refersTo(null)).isTrue();
    }

    private WeakReference<ClassLoader> openAndClose() {
        Mca mca = loading().open();
        ClassLoader loader =
                named(mca.configuration(), "mine").component().getClass().getClassLoader();
        assertThat(loader.getResource("plug/Plug.class")).isNotNull();
        mca.close();
        mca.close();
        assertThat(loader.getResource("plug/Plug.class")).isNull();
        return new WeakReference<>(loader);
    }

    @Test
    void aRefusalClosesThePluginsLoadedBeforeIt() throws IOException {
        plugin("mine", "").write(plugins().resolve("mine.jar"));
        class Spy implements Component {
            List<Component> seen = List.of();

            @Override
            public String framework() {
                return "coll";
            }

            @Override
            public String name() {
                return "spy";
            }

            @Override
            public String description() {
                return "";
            }

            @Override
            public Component boundTo(List<Component> all) {
                seen = all;
                return this;
            }
        }
        Spy spy = new Spy();
        refusal(loading().component(spy).set("misspelt", "1", "code")).hasMessageContaining("no such parameter");
        assertThat(spy.seen)
                .filteredOn(each -> each.name().equals("mine"))
                .singleElement()
                .satisfies(mine ->
                        assertThat(mine.getClass().getResource("Plug.class")).isNull());
    }

    @Test
    void aMissingFolderIsNamedWithItsSource() {
        refusal(loading()).hasMessageContainingAll("(from --plugins)", "there is no folder " + plugins());
    }

    @Test
    void aTruncatedJarIsCalledCorrupt() throws IOException {
        Path jar = plugin("mine", "").write(plugins().resolve("cut.jar"));
        Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 200));
        refusal(loading()).hasMessageContainingAll(jar.toString(), "corrupt");
    }

    @Test
    void aJarWithoutAUsableComponentSaysWhatIsMissing() throws IOException {
        Jars contents = plugin("mine", "");
        assertRefused(contents.without("META-INF"), "lists no component", Jars.SERVICES);
        assertRefused(contents.text(Jars.SERVICES, ""), "no component of its own");
        assertRefused(contents.text(Jars.SERVICES, "plug.Plgu"), "plug.Plgu not found");
        assertRefused(contents.text(Jars.SERVICES, "plug.Plug").text("plug/Plug.class", "garbage"), "ClassFormatError");
    }

    @Test
    void aDuplicateNameNamesBothJars() throws IOException {
        Jars contents = plugin("mine", "");
        assertRefused(contents, contents.write(plugins().resolve("a.jar")).toString(), "Two coll components");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "public Plug() { throw new IllegalStateException(\"no licence\"); }",
                "static { if (true) throw new IllegalStateException(\"no licence\"); }",
                "public String description() { throw new IllegalStateException(\"no licence\"); }",
                "public List<Parameter<?>> parameters() { throw new AssertionError(\"no licence\"); }",
                "public List<Parameter<?>> parameters() { return List.of(Parameter.of(\"p\", \"t\", \"\", s -> { throw new IllegalStateException(\"no licence\"); })); }",
                "public Component boundTo(List<Component> all) { throw new IllegalStateException(\"no licence\"); }"
            })
    void whatAPluginThrowsIsReportedWithItsJar(String members) throws IOException {
        assertRefused(plugin("mine", members), "no licence");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            void later() { Parameter.future(); } | dev.tutti.mca.Parameter.future()
            Object later() { return Parameter.NEW; } | dev.tutti.mca.Parameter.NEW
            class Inner { Object later() { return new Future(); } } | dev.tutti.mca.Future
            Object later() { return (Runnable) Parameter::future; } | dev.tutti.mca.Parameter.future()
            void later() { Parameter.flag(1); } | dev.tutti.mca.Parameter.flag()
            """)
    void useOfANewerApiIsFoundBeforeTheCodeRuns(String members, String missing) throws IOException {
        Jars contents = compiled(
                Map.of(
                        "Plug", Jars.plug("mine", members),
                        "Future", "package dev.tutti.mca; public class Future {}",
                        "Parameter",
                                "package dev.tutti.mca; public class Parameter<T> { public static Object NEW; public static void future() {} public static void flag(int n) {} }"));
        assertRefused(contents.without("dev/tutti"), "newer Tutti", missing);
    }

    @Test
    void aNewerSupertypeIsReportedAsAnotherVersion() throws IOException {
        Jars contents = compiled(Map.of(
                "Plug",
                Jars.plug("mine", "").replace("implements Component", "implements Component, Future"),
                "Future",
                "package dev.tutti.mca; public interface Future {}"));
        assertRefused(contents.without("dev/tutti"), "another version of Tutti", "Future");
    }

    @ParameterizedTest
    @ValueSource(strings = {"plug/Plug.class", "plug/Plug$Later.class"})
    void aClassForANewerJavaSaysHowToCompileIt(String file) throws IOException {
        Jars contents = plugin("mine", "class Later {}");
        contents.entries.get(file)[7] = 120;
        assertRefused(contents, "newer Java", "--release " + Runtime.version().feature());
    }

    @Test
    void aLibraryThatWasNotBundledIsNamed() throws IOException {
        Jars contents = compiled(Map.of(
                "Plug", Jars.plug("mine", "Object lib = new lib.Lib();"), "Lib", "package lib; public class Lib {}"));
        assertRefused(contents.without("lib/"), "needs the class lib.Lib");
    }
}
