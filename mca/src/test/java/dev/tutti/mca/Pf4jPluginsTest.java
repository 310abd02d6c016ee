package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.empty;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Mca;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pf4j.Plugin;

/** All plugins here share one compilation. Each reads its name from its own reference.conf, by the context loader. */
@Timeout(60)
class Pf4jPluginsTest {
    private static final Map<String, String> SOURCES = Map.of(
            "Plug", """
            package plug;
            import com.typesafe.config.*;
            import dev.tutti.mca.*;
            import java.nio.file.*;
            @org.pf4j.Extension
            public class Plug implements Component, org.pf4j.ExtensionPoint, AutoCloseable {
                public Plug() { event("construct"); }
                public String framework() { return "coll"; }
                final String name = own("name");
                public String name() { return name; }
                public String description() { return Helper.text(); }
                public void close() { event("close"); }
                static String own(String key) { return ConfigFactory.parseResources("reference.conf").getString(key); }
                static void event(String what) {
                    try {
                        Files.writeString(Path.of(own("log")), what + " " + own("name") + "\\n",
                                StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                    } catch (java.io.IOException e) { throw new java.io.UncheckedIOException(e); }
                    if (what.equals(own("fails"))) throw new IllegalStateException("no licence");
                }
            }""",
            "Helper", "package plug; class Helper { static String text() { return lib.Lib.text(); } }",
            "Life", """
            package plug;
            public class Life extends org.pf4j.Plugin {
                public Life() { Plug.event("make"); }
                public void start() { Plug.event("start"); }
                public void stop() { Plug.event("stop"); }
            }""",
            "Extra", """
            package extra;
            @org.pf4j.Extension(plugins = "other")
            public class Extra extends plug.Plug { public String name() { return "extra"; } }""",
            "Lib", """
            package lib;
            public class Lib {
                public static String text() { return System.nanoTime() == 0 ? deep.Deep.text() : "from lib"; }
                public static Object unused() { return new optional.Optional(); }
            }""",
            "Deep", "package deep; public class Deep { public static String text() { return \"\"; } }",
            "Optional", "package optional; public class Optional {}");

    private static Jars compiled;

    @TempDir
    Path folder;

    @BeforeAll
    static void compile(@TempDir Path scratch) throws IOException {
        String classPath = Stream.of(
                        Component.class, Plugin.class, com.typesafe.config.Config.class, org.slf4j.Logger.class)
                .map(type -> Jars.locationOf(type).toString())
                .collect(Collectors.joining(File.pathSeparator));
        compiled = new Jars(scratch).compile(SOURCES, "-cp", classPath);
    }

    @ParameterizedTest
    @CsvSource({
        "mine.jar, plugin.properties",
        "mine.jar, META-INF/MANIFEST.MF",
        "mine.zip, plugin.properties",
        "mine.zip, classes/META-INF/MANIFEST.MF",
        "mine, plugin.properties",
        "mine, classes/META-INF/MANIFEST.MF"
    })
    void eachLayoutLoadsWithEitherDescriptorInAFolderOrAlone(String file, String descriptor) throws IOException {
        Jars contents = file.endsWith(".jar") ? flat("mine") : layout("mine");
        contents.text(
                descriptor,
                descriptor.endsWith(".MF")
                        ? "Plugin-Id: mine\nPlugin-Version: 2.5.0\n"
                        : "plugin.id=mine\nplugin.version=2.5.0 \n");
        Path plugin = install(contents, file);

        for (Path path : List.of(plugins(), plugin)) {
            Configuration configuration = resolve(loading(path));
            assertThat(configuration.installed())
                    .map(each -> List.of(each.name(), each.version(), each.description(), each.origin()))
                    .containsExactly(List.of("mine", "2.5.0", "from lib", plugin.toString()));
            assertThat(configuration.warnings()).isEmpty();
        }
    }

    @Test
    void jobsThatOpenOneFolderAtOnceWriteNothingThereAndLeaveNothing() throws Exception {
        Path zip = install(layout("one").text("plugin.properties", "plugin.id=one"), "one.zip");
        Path jar = plugin("two", "");
        Callable<Path> job = () -> {
            try (Mca mca = loading(plugins()).open()) {
                assertThat(allowed(mca.configuration())).containsExactly("one", "two");
                return Jars.locationOf(
                        mca.configuration().installed().getFirst().component().getClass());
            }
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(6)) {
            for (Future<Path> classes : threads.invokeAll(Collections.nCopies(18, job))) {
                assertThat(classes.get().getParent().getParent()).doesNotExist();
            }
        }
        assertThat(plugins().toFile().listFiles()).containsExactlyInAnyOrder(zip.toFile(), jar.toFile());
        if (Files.isDirectory(Path.of("/proc/self/fd"))) {
            for (File descriptor : new File("/proc/self/fd").listFiles()) {
                assertThat(descriptor.getCanonicalPath())
                        .doesNotContain(plugins().toString());
            }
        }
    }

    @Test
    void whatAKilledJobUnpackedIsDeletedByTheNext() throws IOException {
        Path killed = Files.createTempDirectory("tutti-plugin-0-");
        write(killed.resolve("content/lib/a.jar"), "");
        write(killed.resolve("lock"), "");
        install(layout("mine").text("plugin.properties", "plugin.id=mine"), "mine.zip");

        resolve(loading(plugins()));

        assertThat(killed).doesNotExist();
    }

    @Test
    void aBrokenZipIsRefusedWithItsFault() throws IOException {
        Jars contents = layout("mine").text("plugin.properties", "plugin.id=mine");
        Path zip = install(contents.text("lib/more.jar", "cut"), "mine.zip");
        assertRefused(zip, "lib/more.jar is corrupt");
        install(contents.without("lib/").without("classes/"), "mine.zip");
        assertRefused(zip, "neither classes/ nor");
        install(contents.text("../outside.txt", ""), "mine.zip");
        assertRefused(zip, "../outside.txt lies outside");
        write(zip, "cut");
        assertRefused(zip, "corrupt");
    }

    @Test
    void everythingThatIsNotLoadedIsNamedWithTheReason() throws IOException {
        install(layout("kept").text("plugin.properties", "plugin.id=kept"), "kept.zip");
        install(layout("kept").text("plugin.properties", "plugin.id=kept"), "kept");
        install(layout("bare"), "bare.zip");
        install(flat("plain"), "plain-1.0.jar");
        plugin("off", "plugin.dependencies=absent");
        plugin("user", "plugin.dependencies=off");
        plugin("future", "plugin.requires=9.0.0");
        write(plugins().resolve("notes/README.md"), "");
        write(plugins().resolve("kept.tar.gz"), "");
        write(plugins().resolve("disabled.txt"), "# ours\r\noff \r\n\r\nplain\r\nkepr\r\n");

        Configuration configuration = resolve(loading(plugins()));

        assertThat(allowed(configuration)).containsExactly("kept");
        assertThat(configuration.warnings())
                .map(warning -> warning.replace(plugins() + File.separator, ""))
                .satisfiesExactly(
                        each -> assertThat(each).startsWith("bare.zip is not loaded: it has neither a plugin.prop"),
                        each -> assertThat(each).isEqualTo("kept is not loaded: kept.zip takes its place."),
                        each -> assertThat(each).startsWith("kept.tar.gz is not loaded: it is not a jar"),
                        each -> assertThat(each).startsWith("notes is not loaded"),
                        each -> assertThat(each).isEqualTo("off.jar is not loaded: disabled.txt lists \"off\"."),
                        each -> assertThat(each).startsWith("plain-1.0.jar is not loaded: disabled.txt lists"),
                        each -> assertThat(each).contains("disabled.txt lists \"kepr\"", "Did you mean \"kept\""),
                        each -> assertThat(each).startsWith("future.jar is not loaded: it requires Tutti >=9.0.0"),
                        each -> assertThat(each).startsWith("user.jar is not loaded: it depends on off.jar"));
        assertThat(events()).containsExactly("construct kept", "close kept");
        refusal(loading(plugins()).set("coll", "off", "code")).hasMessageContaining("disabled.txt lists \"off\"");
    }

    @Test
    void enabledTxtLeavesOutAllOthersOfItsFolder() throws IOException {
        plugin("one", "");
        Path two = plugin("two", "");
        write(plugins().resolve("enabled.txt"), "one\n");
        Configuration configuration = resolve(loading(plugins()));
        assertThat(allowed(configuration)).containsExactly("one");
        assertThat(configuration.warnings())
                .containsExactly(two + " is not loaded: enabled.txt does not list \"two\".");

        write(plugins().resolve("enabled.txt"), "\n");
        assertThat(allowed(resolve(loading(plugins())))).containsExactly("one", "two");
    }

    @Test
    void aRankDoesNotRepeatItsLaunchersWarnings() {
        write(plugins().resolve("README.md"), "");
        Configuration launcher = resolve(loading(plugins()));
        assertThat(launcher.warnings()).hasSize(1);
        assertThat(resolve(empty().environment(launcher.rankEnvironment())).warnings())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0.0.1, true", "*, true", ">=0.0.1 & <9.0.0, true", "9, false", ">=9.0, false", "<0.0.1, false"})
    void requiresIsHeldAgainstTuttisVersion(String range, boolean loads) throws IOException {
        plugin("mine", "plugin.requires=" + range);
        assertThat(allowed(resolve(loading(plugins())))).hasSize(loads ? 1 : 0);
    }

    @Test
    void tuttisVersionIsThePoms() throws IOException {
        assertThat(Files.readString(Path.of("pom.xml"))).contains("<version>" + Mca.VERSION + "</version>");
    }

    @Test
    void aDependencyLendsItsClassesStartsFirstAndStopsLast() throws IOException {
        install(flat("app").without("lib/").text("plugin.properties", """
                        plugin.id=app
                        plugin.version=1.0
                        plugin.class=plug.Life
                        plugin.dependencies=base@>=1.2.0, absent?"""), "app.jar");
        plugin("base", "plugin.version=1.2\nplugin.class=plug.Life");

        InstalledComponent app = resolve(loading(plugins())).installed().getFirst();

        assertThat(app.description()).isEqualTo("from lib");
        assertThat(app.comparedVersion()).isEqualTo("1.0 with base 1.2");
        assertThat(events())
                .filteredOn(event -> !event.startsWith("make"))
                .containsExactly(
                        "start base",
                        "start app",
                        "construct app",
                        "construct base",
                        "close base",
                        "close app",
                        "stop app",
                        "stop base");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plugin.dependencies=absent       |                          | depends on the plugin "absent"
            plugin.dependencies=base@>=2.0.0 | plugin.version=1.0       | base.jar is version 1.0
            plugin.dependencies=base         | plugin.dependencies=mine | form a cycle
            plugin.dependencies=base?        | plugin.dependencies=mine | form a cycle
            plugin.dependencies=base?@>=2.0  | plugin.version=1.0       | base.jar is version 1.0
            plugin.id=base                   |                          | base.jar has the same id
            plugin.requires=soon             |                          | "soon"
            plugin.class=plug.Lfie           |                          | lacks its plugin class plug.Lfie
            plugin.class=plug.Plug           |                          | must extend org.pf4j.Plugin
            """)
    void aDescriptorThatCannotBeMetIsRefusedBeforeAnyCodeRuns(String mine, String base, String cause)
            throws IOException {
        plugin("base", base == null ? "" : base);
        assertRefused(plugin("mine", mine), cause);
        assertThat(events()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"make", "start", "construct"})
    void aPluginThatFailsToStartIsNamedAndTheOthersAreStopped(String step) throws IOException {
        plugin("base", "plugin.class=plug.Life");
        Jars contents = failing("mine", step).text("plugin.properties", "plugin.class=plug.Life");

        assertRefused(install(contents, "mine.jar"), "no licence");
        assertThat(events()).endsWith("stop base");
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "stop"})
    void aPluginThatFailsToEndDoesNotKeepTheOthersOpen(String step) throws IOException {
        plugin("base", "plugin.class=plug.Life");
        install(failing("mine", step).text("plugin.properties", "plugin.class=plug.Life"), "mine.jar");

        resolve(loading(plugins()));

        assertThat(events()).endsWith("close mine", "close base", "stop mine", "stop base");
    }

    @Test
    void anExtensionIsFoundWithOrWithoutItsIndex() throws IOException {
        Jars contents = flat("mine").without(Jars.SERVICES);
        install(contents, "mine.jar");
        assertThat(allowed(resolve(loading(plugins())))).containsExactly("mine");

        contents.entries.put("extra/Extra.class", compiled.entries.get("extra/Extra.class"));
        install(contents.text("META-INF/extensions.idx", "# Generated by PF4J\nplug.Plug\nextra.Extra"), "mine.jar");
        Configuration alone = resolve(loading(plugins()));
        assertThat(allowed(alone)).containsExactly("mine");
        assertThat(alone.warnings()).singleElement().asString().contains("extra.Extra", "needs the plugins [other]");

        plugin("other", "");
        install(contents.text(Jars.SERVICES, "plug.Plug"), "mine.jar");
        assertThat(allowed(resolve(loading(plugins())))).containsExactly("extra", "mine", "other");

        assertRefused(install(contents.text("META-INF/extensions.idx", "plug.Gone"), "mine.jar"), "plug.Gone");
    }

    @Test
    void anExtensionWithoutAnIndexIsFoundBesideAServicesFile() throws IOException {
        Jars contents = flat("mine").text("plugin.properties", "plugin.id=other");
        contents.entries.put("extra/Extra.class", compiled.entries.get("extra/Extra.class"));
        install(contents, "mine.jar");
        assertThat(allowed(resolve(loading(plugins())))).containsExactly("extra", "mine");
    }

    @Test
    void aPluginDoesNotInheritTheIndexOfOneThatItDependsOn() throws IOException {
        install(
                flat("base").text("plugin.properties", "plugin.id=base").text("META-INF/extensions.idx", "plug.Plug"),
                "base.jar");
        install(part("extra/").text("plugin.properties", "plugin.id=other\nplugin.dependencies=base"), "other.jar");
        assertThat(allowed(resolve(loading(plugins())))).containsExactly("base", "extra");
    }

    @Test
    void aRequirementHoldsAfterAByteOrderMarkOnALastLineWithoutEndAndBesideTheOtherDescriptor() throws IOException {
        for (List<String> files : List.of(
                List.of("\uFEFFplugin.requires=9.0.0\n", "Plugin-Id: mine\n"),
                List.of("", "\uFEFFPlugin-Requires: 9.0.0"),
                List.of("plugin.id=mine\n", "Plugin-Requires: 9.0.0\n"))) {
            install(
                    layout("mine")
                            .text("plugin.properties", files.getFirst())
                            .text("classes/META-INF/MANIFEST.MF", files.getLast()),
                    "mine.zip");
            assertThat(resolve(loading(plugins())).warnings())
                    .singleElement()
                    .asString()
                    .contains("it requires Tutti >=9.0.0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plugin.properties    | plugin.require=9       | plugin.requires
            plugin.properties    | plugin.requires>=9     | plugin.requires
            plugin.properties    | Plugin-Requires: 9     | plugin.requires
            META-INF/MANIFEST.MF | Plugin-Dependency: one | Plugin-Dependencies
            """)
    void aMisspeltKeyOfADescriptorIsNamed(String file, String line, String meant) throws IOException {
        Path jar = install(flat("mine").text(file, "Plugin-Name: x\nPlugin-Url: y\n" + line), "mine.jar");
        assertThat(resolve(loading(plugins())).warnings())
                .singleElement()
                .asString()
                .endsWith(jar + ". Did you mean " + meant + "?");
    }

    @Test
    void aPluginThatAddsNothingIsNamed() throws IOException {
        Path jar = install(part("lib/").text("plugin.properties", "plugin.id=base"), "base.jar");
        assertThat(resolve(loading(plugins())).warnings())
                .singleElement()
                .asString()
                .startsWith(jar + " adds no component");

        plugin("mine", "plugin.dependencies=base");
        assertThat(resolve(loading(plugins())).warnings()).isEmpty();
    }

    @Test
    void aMissingClassIsFoundBeforeAnyCodeRuns() throws IOException {
        assertRefused(install(flat("mine").without("lib/"), "mine.jar"), "needs the class lib.Lib (for plug.Helper)");
        assertThat(events()).isEmpty();
    }

    @Test
    void aClassThatOnlyALibraryMissesGetsAWarningIfACallLeadsToIt() throws IOException {
        Path jar = install(flat("mine").without("deep/"), "mine.jar");
        assertThat(resolve(loading(plugins())).warnings())
                .singleElement()
                .asString()
                .startsWith(jar + " may need the class deep.Deep (for lib.Lib).");
    }

    @Test
    void jarsThatStateNoVersionDifferByTheirClasses() throws IOException {
        Path jar = install(flat("mine"), "mine.jar");
        String version = resolve(loading(jar)).installed().getFirst().version();
        assertThat(resolve(loading(install(flat("mine").text("README", ""), "copy.jar")))
                        .installed())
                .map(InstalledComponent::version)
                .containsExactly(version);
        assertThat(resolve(loading(install(flat("mine").without("deep/"), "other.jar")))
                        .installed())
                .map(InstalledComponent::version)
                .doesNotContain(version);
    }

    private Path plugins() {
        return folder.resolve("plugins");
    }

    private static Mca.Builder loading(Path path) {
        return empty().set(Mca.PLUGIN_PATH, path.toString(), "--plugins");
    }

    private void assertRefused(Path plugin, String cause) {
        refusal(loading(plugins())).hasMessageContainingAll(plugin.toString(), cause);
    }

    private List<String> events() throws IOException {
        Path log = folder.resolve("events");
        return Files.exists(log) ? Files.readAllLines(log) : List.of();
    }

    private Jars part(String... prefixes) {
        Jars part = new Jars(folder);
        part.entries.putAll(compiled.entries);
        part.entries.keySet().removeIf(name -> Stream.of(prefixes).noneMatch(name::startsWith));
        return part;
    }

    private Jars flat(String name) {
        return failing(name, "never");
    }

    private Jars failing(String name, String step) {
        return part("plug/", "lib/", "deep/")
                .text(Jars.SERVICES, "plug.Plug")
                .text(
                        "reference.conf",
                        "name=%s, fails=%s, log=\"%s\"".formatted(name, step, folder.resolve("events")));
    }

    /** Returns classes/ and lib/, without a descriptor. */
    private Jars layout(String name) throws IOException {
        Jars layout = new Jars(folder);
        flat(name)
                .without("lib/")
                .without("deep/")
                .entries
                .forEach((file, bytes) -> layout.entries.put("classes/" + file, bytes));
        layout.entries.put(
                "lib/lib.jar", Files.readAllBytes(part("lib/", "deep/").write(folder.resolve("lib.jar"))));
        return layout;
    }

    private Path plugin(String id, String properties) throws IOException {
        return install(flat(id).text("plugin.properties", "plugin.id=" + id + "\n" + properties), id + ".jar");
    }

    private Path install(Jars contents, String file) throws IOException {
        Path plugin = plugins().resolve(file);
        if (file.contains(".")) {
            return contents.write(plugin);
        }
        for (Map.Entry<String, byte[]> entry : contents.entries.entrySet()) {
            Files.write(write(plugin.resolve(entry.getKey()), ""), entry.getValue());
        }
        return plugin;
    }
}
