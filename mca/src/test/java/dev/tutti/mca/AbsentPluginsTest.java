package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.valuesSet;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Mca;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbsentPluginsTest {
    @TempDir
    Path folder;

    private List<Mca.Builder> inFiles(String name, String value) {
        String key = name.equals("coll") ? "coll.components" : name;
        return List.of(
                standard().mcaFile(write(folder.resolve("site.params"), name + " = " + value)),
                standard().configFile(write(folder.resolve("site.conf"), "tutti." + key + " = \"" + value + "\"")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            coll_slowlog_limit | 2s           | ''
            coll_slim_priority | 9            | ''
            coll               | ^slowlog     | coll=
            coll               | ^slowlog,shm | coll=^shm
            """)
    void aFileMaySetOrExcludeAPluginThatTheJobLacksButAFlagMayNot(String name, String value, String left) {
        assertThat(inFiles(name, value)).map(Fixtures::resolve).allSatisfy(configuration -> {
            assertThat(String.join("", valuesSet(configuration))).isEqualTo(left);
            assertThat(configuration.ignored()).singleElement().asString().contains(value, ":1)", "this job has no");
        });
        refusal(standard().set(name, value, "--mca")).hasMessageContaining(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            coll_tund_priority | 1             | Did you mean "coll_tuned_priority"
            coll_tuned_priorty | 1             | Did you mean "coll_tuned_priority"
            coll_tunedallreduce_algorithm | 1  | Did you mean "coll_tuned_allreduce_algorithm"
            coll               | ^smh          | Did you mean "shm"
            coll               | slowlog,tuned | no coll component "slowlog"
            """)
    void aMisspellingOrARequestIsStillRefused(String name, String value, String cause) {
        inFiles(name, value).forEach(source -> refusal(source).hasMessageContaining(cause));
    }

    @Test
    void aNameThatLacksItsComponentIsNotTakenForAPlugins() {
        refusal(inFiles("coll_allreduce_algorithm", "ring").getLast()).hasMessageContaining("no such parameter");
    }

    @Test
    void aJobThatHasThePluginTakesItsValue() {
        Component plugin = new Fixtures.Stub("coll", "slowlog", List.of(Fixtures.PRIORITY));
        for (Mca.Builder source : inFiles("coll_slowlog_priority", "9")) {
            assertThat(valuesSet(resolve(source.component(plugin)))).containsExactly("coll_slowlog_priority=9");
        }
    }
}
