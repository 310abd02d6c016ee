package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.properties;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.valuesSet;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pf4j.PluginManager;
import org.slf4j.Logger;

/** Which HOCON files are read, and in what order. The class path is the folders {@code app} and {@code lib}. */
class HoconLoadingTest {
    @TempDir
    Path folder;

    private URLClassLoader program;

    @BeforeEach
    void makeClassPath() throws IOException {
        program = new URLClassLoader(
                new URL[] {url("app"), url("lib")}, getClass().getClassLoader());
    }

    @AfterEach
    void closeClassPath() throws IOException {
        program.close();
    }

    private URL url(String name) throws IOException {
        return file(name + "/empty", "").getParent().toUri().toURL();
    }

    private Path file(String name, String text) {
        return write(folder.resolve(name), text);
    }

    private Mca.Builder job() {
        return standard().classLoader(program);
    }

    @Test
    void theApplicationsFilesLieOverEveryReferenceConfAsInTheLibrary() {
        file("lib/reference.conf", """
                size = 1
                tutti.coll { components = [basic], tuned.priority = ${size}, shm.priority = 2, basic.priority = 3 }
                """);
        file("app/reference.conf", "tutti.job.timeout = 4s");
        file("app/application.conf", "size = 5, tutti.coll { components += tuned, shm.priority = null }");
        file("app/application.json", "{\"tutti\": {\"coll_basic_priority\": 6}}");
        file("app/application.properties", "tutti.coll.tuned.verbose=on");
        assertThat(valuesSet(resolve(job())))
                .containsExactly(
                        "coll=basic,tuned",
                        "job_timeout=4s",
                        "coll_basic_priority=6",
                        "coll_tuned_priority=5",
                        "coll_tuned_verbose=true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reference.conf         | tutti.job.timeout = 4s
            reference.conf         | include "more"
            application.properties | tutti.job.timeout=4s
            """)
    void eachFileCountsByItself(String name, String text) {
        file("lib/" + name, text);
        file("lib/more.conf", "tutti.job.timeout = 4s");
        assertThat(valuesSet(resolve(job()))).containsExactly("job_timeout=4s");
    }

    @Test
    void referenceConfStaysBeneathEveryGivenFileAndBeneathTheLauncher() {
        file("lib/reference.conf", "tutti.job.timeout = 4s, tutti.coll.shm.priority = 1");
        Configuration launcher = resolve(job().configFile(file("a.conf", "tutti.job.timeout = 5s"))
                .config(ConfigFactory.parseString("tutti.coll.tuned.priority = 2")));
        assertThat(valuesSet(launcher))
                .containsExactly("job_timeout=5s", "coll_shm_priority=1", "coll_tuned_priority=2");
        assertThat(valuesSet(
                        resolve(job().environment(launcher.rankEnvironment()).config(ConfigFactory.empty()))))
                .isEqualTo(valuesSet(launcher));
    }

    @Test
    void aPropertyReplacesApplicationConf() {
        file("app/application.conf", "tutti.coll.shm.priority = 1");
        Path other = file("lib/other.conf", "tutti.job.timeout = 5s");
        for (Properties properties : List.of(
                properties("config.file", other.toString()),
                properties("config.resource", "/other.conf"),
                properties("config.url", other.toUri().toString()))) {
            assertThat(valuesSet(resolve(job().systemProperties(properties)))).containsExactly("job_timeout=5s");
        }
    }

    @Test
    void aReplacementMayIncludeApplicationConfAndNeedNotMentionTutti() {
        file("app/application.conf", "tutti.coll.shm.priority = 1");
        String including = file("a.conf", "include \"application\"").toString();
        assertThat(valuesSet(resolve(job().systemProperties(properties("config.file", including)))))
                .containsExactly("coll_shm_priority=1");
        String foreign = file("b.conf", "server.port = 80").toString();
        assertThat(valuesSet(resolve(job().systemProperties(properties("config.file", foreign)))))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"config.file", "config.resource", "config.url"})
    void aMissingReplacementIsRefused(String key) {
        refusal(job().systemProperties(properties(key, "absent.conf")))
                .hasMessageContaining("-D" + key + "=absent.conf");
    }

    @Test
    void twoReplacementsAreRefusedAndAStrategyThatCannotRunIsNamed() {
        Properties both = properties("config.file", "a");
        both.setProperty("config.resource", "b");
        refusal(job().systemProperties(both)).hasMessageContainingAll("-Dconfig.file", "-Dconfig.resource");
        assertThat(resolve(job().systemProperties(properties("config.strategy", "org.example.Own")))
                        .warnings())
                .singleElement()
                .asString()
                .contains("-Dconfig.strategy");
    }

    @Test
    void aSystemPropertyOverridesTheKeyThatIsSubstituted() {
        file("app/application.conf", "app.patience = 1s, tutti.job.timeout = ${app.patience}");
        assertThat(valuesSet(resolve(job().systemProperties(properties("app.patience", "9s")))))
                .containsExactly("job_timeout=9s");
    }

    /** The launcher of a Spring Boot jar cannot see its application.conf. */
    @Test
    void aRankReadsTheFilesOfItsOwnLoaderUnlessItsLauncherHasReadOrReplacedThem() {
        file("lib/reference.conf", "tutti.coll.shm.priority = 1");
        file("app/application.conf", "tutti.job.timeout = 5s, tutti.coll.tuned.priority = 2");
        Map<String, String> unseen =
                resolve(standard().set("coll_tuned_priority", "3", "--mca")).rankEnvironment();
        assertThat(valuesSet(resolve(job().environment(unseen))))
                .containsExactly("job_timeout=5s", "coll_shm_priority=1", "coll_tuned_priority=3");

        Map<String, String> seen = resolve(job()).rankEnvironment();
        Map<String, String> replaced =
                resolve(standard().configFile(file("empty.conf", ""))).rankEnvironment();
        file("app/application.conf", "{ broken");
        assertThat(valuesSet(resolve(job().environment(seen)))).contains("job_timeout=5s");
        assertThat(valuesSet(resolve(job().environment(replaced)))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.conf       | "tutti.job.timeout" = 5s   | Remove the quotes
            a.conf       | tuti.coll.shm.priority = 1 | Did you mean "tutti"?
            a.properties | MARKtutti.job.timeout=5s   | byte order mark
            """)
    void aKeyThatJustMissesTheSectionIsNamed(String name, String line, String hint) {
        Path file = file(name, line.replace("MARK", "\uFEFF") + "\ntutti.coll.tuned.priority = 2");
        assertThat(resolve(job().configFile(file)).warnings())
                .singleElement()
                .asString()
                .contains(file.toString(), hint);
    }

    @Test
    void aRankReadsOnlyANamedFileThatItsLauncherHasNot() {
        Path file = file("a.conf", "tutti.job.timeout = 5s");
        Properties named = properties("config.file", file.toString());
        Map<String, String> rank = resolve(job().systemProperties(named)).rankEnvironment();
        write(file, "{ broken");
        assertThat(valuesSet(resolve(job().environment(rank).systemProperties(named))))
                .containsExactly("job_timeout=5s");
        Properties own = properties(
                "config.file", file("b.conf", "tutti.job.timeout = 6s").toString());
        assertThat(valuesSet(resolve(job().environment(rank).systemProperties(own))))
                .containsExactly("job_timeout=6s");
    }

    @ParameterizedTest
    @ValueSource(strings = {"file(\"site.conf\")", "file(\"site\")", "required(file(\"../etc/site.conf\"))"})
    void anIncludedFileIsFoundBesideTheOneThatIncludesIt(String include) {
        file("etc/site.conf", "include file(\"more/deeper.conf\")");
        file("etc/more/deeper.conf", "tutti.job.timeout = 5s");
        Configuration configuration = resolve(job().configFile(file("etc/job.conf", "include " + include)));
        assertThat(valuesSet(configuration)).containsExactly("job_timeout=5s");
        assertThat(configuration.warnings()).isEmpty();
    }

    @Test
    void anIncludedFileInTheWorkingFolderStillComesFirst() {
        String name = "src/test/resources/stored/site.conf";
        Path beside = file(name, "tutti.job.timeout = 1s");
        Configuration configuration = resolve(job().configFile(file("job.conf", "include file(\"" + name + "\")")));
        assertThat(valuesSet(configuration)).containsExactly("job_timeout=5000s");
        assertThat(configuration.warnings().getFirst()).contains("from the working folder", beside.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"absent\"",
                "\"absent.conf\"",
                "file(\"absent.conf\")",
                "file(\"job.conf\")",
                "classpath(\"absent.conf\")",
                "url(\"file:/absent.conf\")"
            })
    void aMissingIncludeIsNamedWithTheFileThatHoldsIt(String include) {
        Path inner = file("job.conf", "include " + include + "\ntutti.job.timeout = 5s");
        Configuration configuration = resolve(job().configFile(file("outer.conf", "include \"job.conf\"")));
        assertThat(valuesSet(configuration)).containsExactly("job_timeout=5s");
        assertThat(configuration.warnings()).singleElement().asString().contains(include + " in " + inner);
    }

    @Test
    void aMissingIncludeIsNamedWhereItLeadsToARefusal() {
        file("app/application.conf", "include \"site\"");
        file("app/site.conf", "include required(\"absent.conf\")");
        refusal(job()).hasMessageContainingAll("required", "absent.conf");
        refusal(job().configFile(file("a.conf", "include \"absent.conf\"\ntutti.job.timeout = ${patience}")))
                .hasMessageContainingAll("has no value", "absent.conf");
    }

    @Test
    void onlyADurationThatOtherReadersWouldTakeDifferentlyIsNamedAndOnlyByTheLauncher() {
        for (String plain :
                List.of("tutti.job.timeout = 0", "tutti.job.timeout = 5 s", "tutti.coll.shm.priority = 5")) {
            assertThat(resolve(job().configFile(file("a.conf", plain)).set("job_timeout", "5", "code"))
                            .warnings())
                    .isEmpty();
        }
        Configuration launcher = resolve(job().configFile(file("a.conf", "\ntutti.job.timeout = \"1.5\"")));
        assertThat(launcher.warnings()).singleElement().asString().contains("a.conf:2", "1.5 s", "1500us");
        assertThat(resolve(job().environment(launcher.rankEnvironment())).warnings())
                .isEmpty();
    }

    /** A Spring Boot jar has Tutti and the program in one loader, and a common-pool thread has its parent for context. */
    @Test
    void applicationConfIsFoundFromAThreadWhoseContextLoaderIsAboveOurs() throws Exception {
        file("app/application.conf", "tutti.job.timeout = 5s");
        assertThat(inOwnLoader(new ArrayList<>())).containsExactly("job_timeout=5s");
    }

    @Test
    void filesThatDoNotConcernTuttiDoNotLoadTheLibrary() throws Exception {
        file("lib/reference.conf", "# These include defaults.\nserver.port = 80");
        file("app/application.properties", "server.port=81");
        List<String> loaded = new ArrayList<>();
        assertThat(inOwnLoader(loaded)).isEmpty();
        assertThat(loaded).contains(Mca.class.getName()).noneMatch(name -> name.startsWith("com.typesafe."));
    }

    @SuppressWarnings("unchecked") // it is a ResolveWithParentContext
    private List<String> inOwnLoader(List<String> loaded) throws Exception {
        List<URL> urls = new ArrayList<>(List.of(program.getURLs()));
        for (Class<?> type : List.of(Mca.class, Fixtures.class, Config.class, Logger.class, PluginManager.class)) {
            urls.add(Jars.locationOf(type).toUri().toURL());
        }
        try (URLClassLoader own = new URLClassLoader(urls.toArray(new URL[0]), ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                loaded.add(name);
                return super.findClass(name);
            }
        }) {
            Class<?> job = own.loadClass(ResolveWithParentContext.class.getName());
            return ((Supplier<List<String>>) job.getConstructor().newInstance()).get();
        }
    }

    public static final class ResolveWithParentContext implements Supplier<List<String>> {
        @Override
        public List<String> get() {
            return valuesSet(resolve(standard().classLoader(ClassLoader.getPlatformClassLoader())));
        }
    }
}
