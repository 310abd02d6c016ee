package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.setting;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class McaFileTest {
    @TempDir
    Path folder;

    private Mca.Builder reading(String text) {
        return standard().mcaFile(write(folder.resolve("mca-params.conf"), text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "coll_tuned_rules=my rules#2",
                "\uFEFF# comment\r\n\r\n\tCOLL_TUNED_RULES = my rules#2  \r\n",
                "coll_tuned_rules = my rules#2 # comment",
                "coll_tuned_rules = \"my rules#2\" # comment",
                "coll_tuned_rules = 'my rules#2'",
                "--mca coll_tuned_rules \"my rules#2\"",
                "/* a\n * coll_tuned_rules = it's # off\n */ /**/ coll_tuned_rules = my rules#2 /* $1\n */",
                "-x A=b --mca coll_tuned_priority 1 -x C -mca coll_tuned_rules 'my rules#2' -x D=\"e f\" # -x",
                "coll_tuned_rules = older\ncoll_tuned_rules = my rules#2"
            })
    void everySpellingOfAFileGivesTheSameValue(String text) {
        assertThat(setting(reading(text), "coll_tuned_rules").value()).isEqualTo("my rules#2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"coll_tuned_rules =", "coll_tuned_rules = # none", "coll_tuned_rules = \"\""})
    void aValueMayBeEmpty(String text) {
        assertThat(setting(reading("coll_tuned_rules = x\n" + text), "coll_tuned_rules")
                        .value())
                .isEmpty();
    }

    @Test
    void whatOnlyOpenMpiHasIsListedAndTheRestApplies() {
        Configuration configuration = resolve(reading("""
                btl = self,openib
                pml = ucx
                fcoll = vulcan
                coll_sm_priority = 99
                coll_tuned_init_tree_fanout = 4
                coll = ^hcoll,shm
                coll_tuned_priority = 40
                """));
        assertThat(allowed(configuration)).containsExactly("basic", "tuned");
        assertThat(configuration.settings())
                .filteredOn(Setting::isSet)
                .map(Setting::value)
                .containsExactly("^shm", "40");
        assertThat(configuration.ignored())
                .hasSize(6)
                .anyMatch(line -> line.startsWith("hcoll in coll") && line.endsWith("mca-params.conf:6)"));
    }

    @Test
    void aBlockCommentKeepsTheNumbersOfLaterLinesAndIsNoneWithinQuotes() {
        assertThat(setting(reading("/*\r\n\r\n*/\r\ncoll_tuned_rules = \"a /* b */\""), "coll_tuned_rules")
                        .toString())
                .contains("\"a /* b */\"", "mca-params.conf:4");
    }

    @Test
    void aLauncherExportsVariablesAndAnyOtherProcessNamesThoseItLacks() {
        Mca.Builder builder = reading("-x A=1\n-x A=b=c -x HOME\n--x D = \"e f\" -x EMPTY= -x G=1 # g\n-x ABSENT")
                .environment(Map.of("HOME", "/home", "G", "1"));
        assertThat(resolve(builder).warnings())
                .hasSize(5)
                .anyMatch(line -> line.contains("-x D") && line.contains(".conf:3): only a launcher"));
        Configuration launcher = resolve(builder.forLauncher(Set.of()));
        assertThat(launcher.exports())
                .isEqualTo(Map.of("A", "b=c", "HOME", "/home", "D", "e f", "EMPTY", "", "G", "1"));
        assertThat(launcher.warnings()).singleElement().asString().contains("-x ABSENT", ".conf:4", "no such variable");
    }

    @Test
    void excludingOnlyOpenMpisComponentsExcludesNothing() {
        assertThat(allowed(resolve(reading("coll = ^hcoll,ml")))).containsExactly("basic", "shm", "tuned");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            coll_tuned_priorty = 1 | Did you mean "coll_tuned_priority"
            col = tuned | Did you mean "coll"
            coll = tund | Did you mean "tuned"
            coll = fast | no coll component "fast"
            coll = tuned,^han | both include and exclude
            coll_tuned_priority = 101 | from 0 to 100
            coll_tuned_priority 40 | cannot read the line
            coll_tuned_rules = "open | close any quotes
            --mca coll_tuned_rules "a" b | cannot read the line
            -x =1 | -x NAME=value
            -x A b | -x NAME=value
            /* coll_tuned_priority = 1 | never ends
            """)
    void mistakesAreRefusedWithTheirLine(String line, String cause) {
        refusal(reading("\n" + line)).hasMessageContainingAll("mca-params.conf:2", cause);
    }
}
