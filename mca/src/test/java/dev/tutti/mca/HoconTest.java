package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.properties;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.setting;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HoconTest {
    @TempDir
    Path folder;

    private Mca.Builder reading(String text) {
        return standard().configFile(write(folder.resolve("job.conf"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tutti.coll.tuned.priority = 7",
                "tutti { coll { tuned { priority: \"7\" } } }",
                "\uFEFF# saved on Windows\r\n\r\nTutti.COLL.Tuned.priority = 7 // seven\r\n",
                "tutti.coll_tuned_priority = 7",
                "seven = 7, tutti.coll.tuned.priority = ${seven}",
                "tutti.coll.tuned.priority = 7, tutti.coll.tuned.priority = ${?UNSET}",
                "tutti.coll.tuned.priority = 7, tutti.job.timeout = null",
                "tutti.coll.tuned.priority = 7, other.key = ${known.to.another.library}"
            })
    void everySpellingOfAFileGivesTheSameValue(String text) {
        assertThat(setting(reading(text), "coll_tuned_priority").value()).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "= \"tuned,basic\"",
                "= [tuned, basic]",
                "= \"^shm\"",
                "= [\"^shm\"]",
                "= [basic], tutti.coll.components += tuned"
            })
    void componentsAreAStringOrAList(String value) {
        assertThat(allowed(resolve(reading("tutti.coll.components " + value + "\ntutti.coll.tuned.priority = 1"))))
                .containsExactly("basic", "tuned");
    }

    @Test
    void anIncludedValueNamesItsOwnFileAndLine() {
        Path site = write(folder.resolve("site/base.conf"), "\n\ntutti.job.timeout = 1.50 minutes");
        assertThat(setting(reading("include \"site/base.conf\""), "job_timeout"))
                .hasToString("job_timeout = \"90s\" (from " + site + ":3)");
    }

    @Test
    void substitutionsFallBackOnPropertiesAndVariables() {
        Mca.Builder builder = reading("tutti.coll.tuned.rules = ${site.home}/${RULES}")
                .systemProperties(properties("site.home", "/site"))
                .environment(Map.of("RULES", "r.json"));
        assertThat(setting(builder, "coll_tuned_rules").value()).isEqualTo("/site/r.json");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tutti.coll = "^shm", tutti.coll.tuned.priority = 1 | tutti.coll.components
            tutti.coll.tuned.priority = 1, tutti.coll = "^shm" | tutti.coll.components
            tutti.coll = "^shm", tutti.coll.tuned.priority = ${x}, x = 1, tutti.coll.shm.priority = 2 | tutti.coll.components
            tutti.coll.tuned { allreduce_algorithm = ring, allreduce_algorithm.segmentsize = 1k } | HOCON drops the value
            tutti.coll.tuned.allreduce.algorithm = ring | Write tutti.coll.tuned.allreduce_algorithm.
            tutti.coll.components = ^shm | needs double quotes
            tutti.coll.components = tuned,basic | needs double quotes
            tutti.coll.components = [[tuned]] | only names
            tutti.coll.tuned.priority = ${missing} | has no value
            tutti.coll.tuned = ${missing}, tutti.coll.tuned.priority = 1 | has no value
            tutti.job.timeout = 1, tutti.job_timeout = 2 | contradicts
            tutti = 1 | must be a section
            coll.tuned.priority = 1 | has no "tutti" section
            include required("absent.conf") | absent.conf
            """)
    void whatHoconWouldLoseIsRefusedWithTheFix(String text, String fix) {
        refusal(reading(text)).hasMessageContaining(fix).hasMessageContaining(".conf");
    }

    @Test
    void unreadableFilesAreNamed() throws IOException {
        refusal(standard().configFile(folder.resolve("absent.conf")))
                .hasMessageContainingAll("there is no file", "absent.conf");
        Path wide = Files.writeString(folder.resolve("wide.conf"), "tutti.job.timeout = 1", StandardCharsets.UTF_16);
        refusal(standard().configFile(wide)).hasMessageContainingAll("wide.conf", "Save it as UTF-8");
        refusal(reading("# comment\rtutti.job.timeout = 1\r")).hasMessageContaining("end in CR alone");
        refusal(reading(" ".repeat(2 << 20))).hasMessageContaining("limit of 1MiB");
    }

    @Test
    void applicationConfIsReadFromTheProgramsLoaderUnlessSomethingReplacesIt() throws IOException {
        Path file = write(folder.resolve("application.conf"), "tutti.job.timeout = 5");
        try (URLClassLoader program =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            assertThat(setting(standard().classLoader(program), "job_timeout"))
                    .hasToString("job_timeout = \"5s\" (from " + file + ":1)");
            assertThat(setting(reading("tutti {}").classLoader(program), "job_timeout")
                            .isSet())
                    .isFalse();
            Map<String, String> rankEnvironment = resolve(reading("tutti {}")).rankEnvironment();
            assertThat(setting(standard().classLoader(program).environment(rankEnvironment), "job_timeout")
                            .isSet())
                    .isFalse();
        }
    }

    @Test
    void anApplicationsConfigNeedNotMentionTuttiButMustNotMisplaceIt() {
        assertThat(setting(standard().config(ConfigFactory.parseString("job.timeout = 9")), "job_timeout")
                        .isSet())
                .isFalse();
        refusal(standard().config(ConfigFactory.parseString("coll.tuned.priority = 1")))
                .hasMessageContaining("no \"tutti\" section");
        refusal(standard().config(ConfigFactory.parseString("tuti.coll.tuned.priority = 1")))
                .hasMessageContaining("\"tuti\"");
    }

    @Test
    void propertiesMixedIntoAConfigKeepTheirOwnSpelling() {
        var properties = properties("tutti.coll.tuned.allreduce.algorithm", "ring");
        Config loaded = ConfigFactory.parseProperties(
                        properties,
                        ConfigParseOptions.defaults()
                                .setOriginDescription(ConfigFactory.systemProperties()
                                        .origin()
                                        .description()))
                .withFallback(ConfigFactory.parseString("tutti.job.timeout = 3"));
        assertThat(resolve(standard().config(loaded).systemProperties(properties))
                        .settings())
                .filteredOn(Setting::isSet)
                .map(Setting::value)
                .containsExactly("3s", "ring");
    }

    @Test
    @Timeout(30)
    void aHundredLevelsAreRead() {
        for (String nested : nested(100)) {
            assertThat(setting(reading(nested + "\ntutti.job.timeout = 5"), "job_timeout")
                            .value())
                    .isEqualTo("5s");
        }
    }

    @Test
    @Timeout(60)
    void nestingThatOverflowsTheParserIsRefusedWithTheLimit() {
        for (String nested : nested(20_000)) {
            refusal(reading(nested + "\ntutti.job.timeout = 5")).hasMessageContainingAll("job.conf", "100 levels");
        }
        refusal(reading("a = " + "${".repeat(100_000))).hasMessageContainingAll("job.conf", "100 levels");
    }

    @Test
    @Timeout(30)
    void deepNestingIsRefusedFromEverySource() throws IOException {
        write(folder.resolve("application.conf"), nested(20_000).getFirst());
        refusal(reading("include \"application.conf\"")).hasMessageContainingAll("job.conf", "100 levels");
        try (URLClassLoader program =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            refusal(standard().classLoader(program)).hasMessageContainingAll("application.conf", "100 levels");
        }
        Config config = ConfigFactory.parseString("a = 1");
        for (int i = 0; i < 20_000; i++) {
            config = config.atKey("tutti");
        }
        refusal(standard().config(config)).hasMessageContaining("100 levels");
    }

    private static List<String> nested(int levels) {
        return List.of(
                "a {".repeat(levels) + "}".repeat(levels),
                "a = " + "[".repeat(levels) + "]".repeat(levels),
                "a.".repeat(levels - 1) + "a = 1",
                IntStream.range(0, levels)
                        .mapToObj(i -> "a" + i + " = ${a" + (i + 1) + "}\n")
                        .collect(Collectors.joining("", "", "a" + levels + " = 1")));
    }
}
