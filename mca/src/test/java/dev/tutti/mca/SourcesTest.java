package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.BASIC;
import static dev.tutti.mca.Fixtures.PRIORITY;
import static dev.tutti.mca.Fixtures.RULES;
import static dev.tutti.mca.Fixtures.SEGMENT;
import static dev.tutti.mca.Fixtures.TIMEOUT;
import static dev.tutti.mca.Fixtures.TUNED;
import static dev.tutti.mca.Fixtures.VERBOSE;
import static dev.tutti.mca.Fixtures.properties;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.setting;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourcesTest {
    @TempDir
    Path folder;

    @Test
    void eachSourceBeatsTheWeakerOnesAndIsNamed() {
        Path hocon = write(folder.resolve("a.conf"), "\ntutti.coll.tuned.priority = 1");
        Path openMpi = write(folder.resolve("a.params"), "\n\ncoll_tuned_priority = 2");
        List<Consumer<Mca.Builder>> sources = List.of(
                builder -> builder.configFile(hocon),
                builder -> builder.mcaFile(openMpi),
                builder -> builder.environment(Map.of("TUTTI_MCA_coll_tuned_priority", "3")),
                builder -> builder.systemProperties(properties("tutti.coll.tuned.priority", "4")),
                builder -> builder.set("coll_tuned_priority", "5", "--mca"));
        List<String> labels = List.of(
                hocon + ":2", openMpi + ":3", "TUTTI_MCA_coll_tuned_priority", "-Dtutti.coll.tuned.priority", "--mca");
        for (int count = 1; count <= sources.size(); count++) {
            Mca.Builder builder = standard();
            sources.subList(0, count).reversed().forEach(source -> source.accept(builder));
            assertThat(setting(builder, "coll_tuned_priority"))
                    .hasToString("coll_tuned_priority = \"" + count + "\" (from " + labels.get(count - 1) + ")");
        }
    }

    @Test
    void valuesAreTypedAndBelongToOneComponent() {
        Configuration configuration = resolve(standard()
                .set("coll_tuned_priority", " 40 ", "code")
                .set("coll_tuned_allreduce_algorithm_segmentsize", "4k", "code")
                .set("coll_tuned_verbose", "YES", "code")
                .set("job_timeout", "90", "code"));
        assertThat(configuration.parameters(TUNED).get(PRIORITY)).isEqualTo(40);
        assertThat(configuration.parameters(TUNED).get(SEGMENT)).isEqualTo(4096);
        assertThat(configuration.parameters(TUNED).get(VERBOSE)).isTrue();
        assertThat(configuration.parameters("job").get(TIMEOUT)).isEqualTo(Duration.ofSeconds(90));
        assertThat(configuration.parameters(TUNED).isSet(PRIORITY)).isTrue();
        assertThat(configuration.parameters(BASIC).isSet(PRIORITY)).isFalse();
        assertThat(configuration.parameters(BASIC).describe(PRIORITY))
                .isEqualTo("coll_basic_priority = \"30\" (the default)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TUTTI_MCA_COLL_TUNED_PRIORITY", "tutti_mca_coll_tuned_priority"})
    void variablesTakeEitherLetterCase(String variable) {
        assertThat(setting(standard().environment(Map.of(variable, "7")), "coll_tuned_priority")
                        .value())
                .isEqualTo("7");
    }

    @Test
    void twoSpellingsOfOneVariableMustAgree() {
        refusal(standard().environment(Map.of("TUTTI_MCA_COLL", "basic", "TUTTI_MCA_coll", "tuned")))
                .hasMessageContainingAll("TUTTI_MCA_COLL", "TUTTI_MCA_coll", "contradicts");
    }

    @Test
    void aBadChoiceIsRefusedWithSourceNearestNameAndChoices() {
        refusal(standard().environment(Map.of("TUTTI_MCA_coll_tuned_allreduce_algorithm", "rign")))
                .hasMessage("""
                coll_tuned_allreduce_algorithm = "rign" (from TUTTI_MCA_coll_tuned_allreduce_algorithm): no such choice.
                Did you mean "ring"? The choices are:
                  auto  by the rules
                  ring  long messages""");
    }

    @ParameterizedTest
    @CsvSource({
        "coll_tuned_priority,101,from 0 to 100",
        "coll_tuned_priority,-1,from 0 to 100",
        "coll_tuned_priority,99999999999,out of range",
        "coll_tuned_priority,high,not a whole number",
        "coll_tuned_verbose,2,not a flag",
        "job_timeout,never,not a duration",
        "coll_tund_priority,1,Did you mean \"coll_tuned_priority\"",
        "job_x,1,The parameters of job are: job_timeout.",
        "network,psm2,Names start with one of"
    })
    void badNamesAndValuesAreRefusedWithTheCause(String name, String value, String cause) {
        refusal(standard().set(name, value, "--mca"))
                .hasMessageContainingAll(name + " = \"" + value + "\" (from --mca)", cause);
    }

    @Test
    void misspellingsInAllSourcesAreReportedTogether() {
        Path file = write(folder.resolve("a.conf"), "tutti.coll.tuned.priorty = 1");
        refusal(standard()
                        .configFile(file)
                        .environment(Map.of("TUTTI_MCA_job_timout", "1"))
                        .systemProperties(properties("tutti.coll.basik.priority", "1")))
                .hasMessageContainingAll(
                        file + ":1",
                        "mean \"coll_tuned_priority\"",
                        "TUTTI_MCA_job_timout",
                        "mean \"job_timeout\"",
                        "-Dtutti.coll.basik.priority",
                        "mean \"coll_basic_priority\"");
    }

    @Test
    void aBadValueIsRefusedEvenWhenOverridden() {
        refusal(standard()
                        .environment(Map.of("TUTTI_MCA_coll_tuned_priority", "x"))
                        .set("coll_tuned_priority", "1", "code"))
                .hasMessageContaining("TUTTI_MCA_coll_tuned_priority");
    }

    @Test
    void aRankGetsTheLaunchersValuesWithTheirSourcesAndReadsNoFile() {
        Path file = write(folder.resolve("a b.conf"), "tutti.job.timeout = 2min");
        Map<String, String> inherited = Map.of("TUTTI_MCA_coll_tuned_priority", "1");
        Configuration launcher = resolve(standard()
                .configFile(file)
                .environment(inherited)
                .set("coll_tuned_priority", "2", "--mca")
                .set("coll", "^shm,basic", "a:b, 100% é"));
        write(file, "{ broken");

        Map<String, String> environment = new HashMap<>(inherited);
        environment.putAll(launcher.rankEnvironment());
        Configuration rank = resolve(standard().environment(environment));
        assertThat(rank.settings())
                .filteredOn(Setting::isSet)
                .map(Setting::toString)
                .containsExactly(
                        "coll = \"^shm,basic\" (from a:b, 100% é)",
                        "job_timeout = \"2min\" (from " + file + ":1)", "coll_tuned_priority = \"2\" (from --mca)");
    }

    @Test
    void aRanksOwnCodeAndPropertiesBeatTheLauncher() {
        Map<String, String> rankEnvironment =
                resolve(standard().set("coll_tuned_priority", "1", "--mca")).rankEnvironment();
        Mca.Builder rank =
                standard().environment(rankEnvironment).systemProperties(properties("tutti.coll.tuned.priority", "2"));
        assertThat(setting(rank, "coll_tuned_priority").value()).isEqualTo("2");
        assertThat(setting(rank.set("coll_tuned_priority", "3", "code"), "coll_tuned_priority")
                        .value())
                .isEqualTo("3");
    }

    @Test
    void aVariableOfOneRankBeatsTheLaunchersFile() {
        Path file = write(folder.resolve("a.conf"), "tutti.coll.tuned.verbose = off");
        Map<String, String> environment =
                new HashMap<>(resolve(standard().configFile(file)).rankEnvironment());
        environment.put("TUTTI_MCA_coll_tuned_verbose", "on");
        assertThat(resolve(standard().environment(environment))
                        .parameters(TUNED)
                        .get(VERBOSE))
                .isTrue();
    }

    @Test
    void aRelativePathReachesARankTiedToTheLaunchersFolder() {
        Map<String, String> environment = new HashMap<>(Map.of("TUTTI_MCA_coll_tuned_rules", "rules.json"));
        environment.putAll(resolve(standard().environment(environment)).rankEnvironment());
        assertThat(resolve(standard().environment(environment))
                        .parameters(TUNED)
                        .get(RULES))
                .isEqualTo(Path.of("rules.json").toAbsolutePath().toString());
    }

    @Test
    void pathsInPropertiesStartFromTheFolderOfTheirJvmWhateverItsName() throws IOException {
        Path work = folder.resolve("a:b");
        Files.createDirectories(work.resolve("plugins"));
        write(work.resolve("app.conf"), "tutti.job.timeout = 2min");
        Properties properties = properties("user.dir", work.toString());
        properties.putAll(Map.of("config.file", "app.conf", "tutti.mca.plugin_path", "plugins"));

        Configuration rank = resolve(standard()
                .environment(resolve(standard().systemProperties(properties)).rankEnvironment()));
        assertThat(Fixtures.valuesSet(rank))
                .containsExactlyInAnyOrder("job_timeout=2min", "mca_plugin_path=" + folder + "/a\\:b/plugins");
    }

    @ParameterizedTest
    @ValueSource(strings = {"coll=tuned", "2", "1,a:b", "1,a:%:CODE:c:", "1,a:b:HIGH:c:"})
    void aDamagedHandoffIsRefused(String text) {
        refusal(standard().environment(Map.of("TUTTI_SETTINGS", text))).hasMessageContaining("TUTTI_SETTINGS");
    }

    @Test
    void variablesNameFilesThatAreWeakerThanGivenOnesAndThatARankDoesNotReadAgain() {
        Path hocon = write(folder.resolve("a.conf"), "tutti { job.timeout = 1s, coll.shm.priority = 1 }");
        Path openMpi = write(folder.resolve("a.params"), "coll_basic_priority = 2\ncoll_tuned_priority = 2");
        Map<String, String> environment =
                new HashMap<>(Map.of("TUTTI_CONFIG", hocon.toString(), "TUTTI_MCA_FILE", openMpi.toString()));
        Configuration launcher = resolve(standard()
                .environment(environment)
                .configFile(write(folder.resolve("b.conf"), "tutti.coll.shm.priority = 3"))
                .mcaFile(write(folder.resolve("b.params"), "coll_tuned_priority = 4")));
        assertThat(Fixtures.valuesSet(launcher))
                .containsExactly(
                        "job_timeout=1s", "coll_basic_priority=2", "coll_shm_priority=3", "coll_tuned_priority=4");

        write(hocon, "{ broken");
        write(openMpi, "broken");
        environment.putAll(launcher.rankEnvironment());
        assertThat(Fixtures.valuesSet(resolve(standard().environment(environment))))
                .isEqualTo(Fixtures.valuesSet(launcher));
    }

    @ParameterizedTest
    @ValueSource(strings = {"TUTTI_CONFIG", "TUTTI_MCA_FILE"})
    void aVariableMustNameAFileOrBeEmpty(String variable) {
        refusal(standard().environment(Map.of(variable, "absent"))).hasMessageContaining(variable + "=absent");
        assertThat(resolve(standard().environment(Map.of(variable, ""))).settings())
                .noneMatch(Setting::isSet);
    }

    @ParameterizedTest
    @CsvSource({
        "TUTTI_COLL_TUNED_PRIORITY,coll_tuned_priority",
        "TUTTI_coll_tuned_priorty,coll_tuned_priority",
        "TUTTI_COLL,coll"
    })
    void aVariableThatLacksItsMcaIsNamed(String variable, String meant) {
        assertThat(resolve(standard().environment(Map.of(variable, "1", "TUTTI_HOME", "/opt", "TUTTI_RANK", "0")))
                        .warnings())
                .containsExactly("Ignoring the variable " + variable + ". Did you mean TUTTI_MCA_" + meant + "?");
    }

    @Test
    void aVariableThatAFileSubstitutesIsNoMistake() {
        Path file = write(folder.resolve("a.conf"), "tutti.job.timeout = ${?TUTTI_JOB_TIMEOUT}");
        assertThat(resolve(standard().configFile(file).environment(Map.of("TUTTI_JOB_TIMEOUT", "1s")))
                        .warnings())
                .isEmpty();
    }
}
