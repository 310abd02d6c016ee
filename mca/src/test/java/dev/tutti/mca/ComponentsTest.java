package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.BASIC;
import static dev.tutti.mca.Fixtures.PRIORITY;
import static dev.tutti.mca.Fixtures.SHM;
import static dev.tutti.mca.Fixtures.TIMEOUT;
import static dev.tutti.mca.Fixtures.TUNED;
import static dev.tutti.mca.Fixtures.allowed;
import static dev.tutti.mca.Fixtures.empty;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.setting;
import static dev.tutti.mca.Fixtures.standard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.mca.Fixtures.Stub;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Framework;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ComponentsTest {
    interface Transport extends Component {}

    /** Offers each allowed algorithm plugin as a choice, as tuned does. */
    record Extensible(List<Parameter<?>> parameters) implements Component {
        @Override
        public String framework() {
            return "coll";
        }

        @Override
        public String name() {
            return "open";
        }

        @Override
        public String description() {
            return "Takes plugins.";
        }

        @Override
        public Component boundTo(List<Component> all) {
            List<Choice> choices = all.stream()
                    .filter(each -> each.framework().equals("algorithm"))
                    .map(each -> new Choice(each.name(), each.description()))
                    .toList();
            return new Extensible(List.of(Parameter.choice("algorithm", "ring", choices)));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''|basic shm tuned",
                "tuned,basic|basic tuned",
                "Tuned , basic,|basic tuned",
                "^shm,tuned|basic",
                "^shm,^tuned|basic"
            })
    void aListIncludesOrExcludes(String list, String expected) {
        Configuration configuration = resolve(standard().set("coll", list, "code"));
        assertThat(allowed(configuration)).containsExactly(expected.split(" "));
        assertThat(configuration.installed()).map(InstalledComponent::name).containsExactly("basic", "shm", "tuned");
    }

    @Test
    void onlyAnIncludeListRequestsAComponent() {
        Configuration including = resolve(standard().set("coll", "shm", "code"));
        assertThat(including.isRequested(SHM)).isTrue();
        assertThat(including.isAllowed(TUNED)).isFalse();
        assertThat(resolve(standard()).isRequested(SHM)).isFalse();
        assertThat(resolve(standard().set("coll", "^shm", "code")).isRequested(SHM))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "tuned,^shm|both include and exclude",
                "^shm,^tuned,basic|both include and exclude",
                "basic,tund|Did you mean \"tuned\"",
                "^smh|Did you mean \"shm\""
            })
    void aBadListIsRefusedWithTheChoices(String list, String cause) {
        refusal(standard().set("coll", list, "--mca"))
                .hasMessageContainingAll("(from --mca)", cause, "basic  The basic one.");
    }

    @Test
    void overridesChangeACopyAndAreChecked() {
        Configuration job = resolve(standard().set("coll_basic_priority", "5", "--mca"));
        Configuration one = job.with(Map.of("coll_tuned_priority", "9", "coll", "^shm"), "dup");
        assertThat(one.parameters(TUNED).describe(PRIORITY)).isEqualTo("coll_tuned_priority = \"9\" (from dup)");
        assertThat(one.parameters(BASIC).get(PRIORITY)).isEqualTo(5);
        assertThat(allowed(one)).containsExactly("basic", "tuned");
        assertThat(job.parameters(TUNED).get(PRIORITY)).isEqualTo(30);
        assertThatThrownBy(() -> job.with(Map.of("coll_tuned_priority", "900"), "dup"))
                .hasMessageContainingAll("(from dup)", "out of range");
        assertThatThrownBy(() -> job.with(Map.of(Mca.PLUGIN_PATH, "x"), "dup")).hasMessageContaining("already loaded");
    }

    @Test
    void ranksCompareMeaningsAndLeaveLocalValuesOut() {
        Configuration configuration = resolve(standard()
                .set("coll_tuned_allreduce_algorithm_segmentsize", "4096", "code")
                .set("coll_tuned_allreduce_algorithm", "RING", "code")
                .set("coll_tuned_priority", "+07", "code")
                .set("coll_tuned_verbose", "1", "code"));
        assertThat(configuration.compared(TUNED))
                .isEqualTo(Map.of(
                        "coll_tuned_priority",
                        "7",
                        "coll_tuned_allreduce_algorithm",
                        "ring",
                        "coll_tuned_allreduce_algorithm_segmentsize",
                        "4KiB",
                        "coll_tuned_rules",
                        ""));
    }

    @Test
    void aDigestIsComparedInPlaceOfTheText() {
        Parameter<Integer> length =
                Parameter.of("word", "word", "abc", String::length).comparedBy(n -> n + " letters");
        assertThat(resolve(empty().parameters("job", List.of(length))).compared("job"))
                .isEqualTo(Map.of("job_word", "3 letters"));
    }

    @Test
    void aSettingShowsAllThatWasDeclared() {
        Setting priority = setting(standard().set("coll_tuned_priority", "1", "--mca"), "coll_tuned_priority");
        assertThat(List.of(
                        priority.prefix(),
                        priority.type(),
                        priority.value(),
                        priority.defaultValue(),
                        priority.source(),
                        priority.range(),
                        priority.help()))
                .containsExactly(
                        "coll_tuned", "integer", "1", "30", "--mca", "from 0 to 100", "Its place in the stack.");
    }

    @Test
    void limitsApplyToSizesAndDurationsInTheirOwnUnits() {
        List<Parameter<?>> limited =
                List.of(Parameter.bytes("ring", 4096).atLeast(1024), TIMEOUT.atMost(Duration.ofMinutes(1)));
        refusal(empty().parameters("job", limited)
                        .set("job_ring", "1023", "code")
                        .set("job_timeout", "61", "code"))
                .hasMessageContainingAll("at least 1KiB", "at most 1min");
        assertThatIllegalArgumentException().isThrownBy(() -> TIMEOUT.atLeast(1));
    }

    @Test
    void aComponentIsBoundToTheAllowedOnesBeforeItsParametersAreRead() {
        Mca.Builder builder = empty().framework(new Framework("algorithm", Component.class, "Algorithms."))
                .component(new Extensible(List.of()))
                .component(new Stub("algorithm", "ring", List.of()))
                .component(new Stub("algorithm", "star", List.of()))
                .set("coll_open_algorithm", "star", "code");
        assertThat(setting(builder, "coll_open_algorithm").value()).isEqualTo("star");
        refusal(builder.set("algorithm", "^star", "code")).hasMessageContaining("no such choice");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "My", "a-b", "a.b", "1st", "a,b"})
    void malformedNamesAreRefused(String name) {
        refusal(empty().component(new Stub("coll", name, List.of())))
                .hasMessageContainingAll('"' + name + '"', "lower-case");
        refusal(empty().component(new Stub("coll", "x", List.of(Parameter.flag(name, true)))))
                .hasMessageContainingAll('"' + name + '"', "lower-case");
    }

    @Test
    void faultyDeclarationsNameTheirComponent() {
        refusal(standard().component(new Stub("coll", "tuned", List.of())))
                .hasMessageContaining("Two coll components are named \"tuned\"");
        refusal(standard().component(new Stub("coll", "tuned_allreduce", List.of(Parameter.text("algorithm", "")))))
                .hasMessageContaining("coll_tuned_allreduce_algorithm is already declared by coll_tuned");
        refusal(empty().component(new Stub(
                        "coll", "x", List.of(Parameter.integer("n", 0).atLeast(1)))))
                .hasMessageContainingAll("\"x\"", "its default \"0\"");
        refusal(empty().component(new Stub("col", "x", List.of()))).hasMessageContaining("Did you mean \"coll\"");
        refusal(empty().framework(new Framework("transport", Transport.class, ""))
                        .component(new Stub("transport", "x", List.of())))
                .hasMessageContaining("must implement " + Transport.class.getName());
    }

    @Test
    void readingAnUndeclaredParameterSaysHowToDeclareIt() {
        Parameters tuned = resolve(standard()).parameters(TUNED);
        assertThatThrownBy(() -> tuned.get(Parameter.integer("priority", 30))).hasMessageContaining("same object");
    }
}
