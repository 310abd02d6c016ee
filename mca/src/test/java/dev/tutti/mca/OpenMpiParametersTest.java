package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.properties;
import static dev.tutti.mca.Fixtures.refusal;
import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.setting;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Framework;
import dev.tutti.mca.config.Mca;
import dev.tutti.mca.config.Setting;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenMpiParametersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl                | self,vader    | transport                | shm
            btl                | sm, vader,tcp | transport                | shm,tcp
            btl                | ^openib,tcp   | transport                | ^verbs,tcp
            btl                | ^openib       | transport                | ^verbs
            btl                | ^uct          | transport                | ''
            btl_tcp_if_include | eth0          | transport_tcp_if_include | eth0
            pml                | ob1           | transport                | ''
            pml                | ^ucx          | transport                | ''
            """)
    void aParameterMeansTheSameInEverySource(String name, String value, String ours, String meaning) {
        for (List<Mca.Builder> sources : List.of(inOurSources(name, value), inSharedSources(name, value))) {
            assertThat(sources).map(Fixtures::resolve).allSatisfy(configuration -> {
                assertThat(configuration.setting(ours).orElseThrow().value()).isEqualTo(meaning);
                assertThat(configuration.ignored()).isEmpty();
            });
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shmem                       | posix
            pml                         | ucx
            btl                         | self,vader,openib
            btl_openib_allow_ib         | 1
            btl_tcp_port_min_v4         | 7000
            opal_warn_on_missing_libcuda | 0
            mpi_yield_when_idle         | 1
            mca_base_component_show_load_errors | 0
            mpi_ft_enable               | false
            orte_abort_on_non_zero_status | 1
            fcoll                       | vulcan
            gds                         | hash
            coll_hcoll_enable           | 0
            coll_sm_priority            | 99
            coll_tuned_init_tree_fanout | 4
            coll                        | ^hcoll,han
            coll                        | han
            """)
    void tuningThatTuttiLacksIsIgnoredAndNamedInEverySource(String name, String value) {
        for (List<Mca.Builder> sources : List.of(inOurSources(name, value), inSharedSources(name, value))) {
            assertThat(sources)
                    .map(source -> resolve(source.forLauncher(Set.of())))
                    .allSatisfy(configuration -> {
                        assertThat(configuration.settings()).noneMatch(Setting::isSet);
                        assertThat(configuration.ignored())
                                .singleElement()
                                .asString()
                                .contains(name, value);
                    });
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"coll_tuned_priorty", "fcoll_tuned_priority", "col", "mca_plugin_pth", "transprot", "pmll", "shm"
            })
    void aMisspellingIsRefused(String name) {
        inOurSources(name, "1").forEach(source -> refusal(source).hasMessageContainingAll(name, "no such parameter"));
    }

    @Test
    void onlyTheLauncherOrElseRankZeroWarns() {
        Map<String, String> site = Map.of("OMPI_MCA_pml", "ucx", "TUTTI_MCA_shmem", "posix", "PMIX_MCA_gds", "hash");
        Configuration launcher =
                resolve(withTransports().environment(site).forLauncher(Set.of()).set("coll", "basic", "--mca"));
        assertThat(launcher.ignored()).hasSize(3);
        assertThat(ignoredWith(site, launcher.rankEnvironment())).isEmpty();
        assertThat(ignoredWith(site, Map.of("OMPI_COMM_WORLD_RANK", "0"))).hasSize(2);
        assertThat(ignoredWith(site, Map.of("OMPI_COMM_WORLD_RANK", "1"))).isEmpty();
    }

    private static List<String> ignoredWith(Map<String, String> some, Map<String, String> more) {
        Map<String, String> environment = new HashMap<>(some);
        environment.putAll(more);
        return resolve(withTransports().environment(environment)).ignored();
    }

    @Test
    void theWarningOfOpenMpisPortsNamesOurParameter() {
        assertThat(resolve(withTransports().set("btl_tcp_port_min_v4", "7000", "--mca"))
                        .ignored())
                .singleElement()
                .asString()
                .contains("job_port_range");
    }

    @Test
    void aLauncherGetsTheStrongestValueOfWhatItActsOn() {
        Configuration configuration = resolve(withTransports()
                .forLauncher(Set.of("plm_rsh_args", "rmaps_default_mapping_policy"))
                .environment(Map.of(
                        "OMPI_MCA_plm_rsh_args", "-p 1",
                        "PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe",
                        "PRTE_MCA_plm_slurm_args", "--external-launcher"))
                .set("plm_rsh_args", "-p 2", "--mca"));

        assertThat(configuration.launchParameters())
                .isEqualTo(Map.of("plm_rsh_args", "-p 2", "rmaps_default_mapping_policy", ":oversubscribe"));
        assertThat(configuration.ignored()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            btl           | tcp,^vader | both include and exclude
            mpi_ft_enable | true       | --keep-going
            orte_abort_on_non_zero_status | 0 | --keep-going
            """)
    void whatIsMoreThanTuningIsRefusedUnlessOpenMpiMayReadTheSourceToo(String name, String value, String cause) {
        inOurSources(name, value).forEach(source -> refusal(source).hasMessageContainingAll(value, cause));
        assertThat(inSharedSources(name, value))
                .map(source -> resolve(source.forLauncher(Set.of())))
                .allSatisfy(configuration -> {
                    assertThat(configuration.settings()).noneMatch(Setting::isSet);
                    assertThat(configuration.ignored())
                            .singleElement()
                            .asString()
                            .contains(value);
                });
    }

    @Test
    void aSiteMayExcludeOpenibWhereVerbsIsNotInstalled() {
        Configuration configuration = resolve(standard()
                .framework(new Framework("transport", Component.class, "Transports."))
                .component(new Fixtures.Stub("transport", "tcp", List.of()))
                .environment(Map.of("OMPI_MCA_btl", "^openib")));

        assertThat(configuration.setting("transport").orElseThrow().value()).isEmpty();
    }

    @Test
    void theVariablesThatMpirunSetsForItselfAreNotRead() {
        Configuration configuration =
                resolve(withTransports().environment(Map.of("OMPI_MCA_ess", "pmi", "OMPI_MCA_coll", "basic")));

        assertThat(configuration.settings()).noneMatch(Setting::isSet);
        assertThat(configuration.ignored()).isEmpty();
    }

    @Test
    void twoVariablesMayNotChooseDifferentTransports() {
        refusal(withTransports().environment(Map.of("TUTTI_MCA_btl", "vader", "TUTTI_MCA_transport", "tcp")))
                .hasMessageContainingAll("contradicts", "TUTTI_MCA_btl", "TUTTI_MCA_transport");
    }

    @Test
    void aRankSeesTheLaunchersFlagAboveAVariableThatBothHave() {
        Map<String, String> environment = new HashMap<>(Map.of("OMPI_MCA_btl", "self,tcp"));
        environment.putAll(resolve(withTransports().environment(environment).set("btl", "vader", "--mca"))
                .rankEnvironment());

        assertThat(setting(withTransports().environment(environment), "transport"))
                .hasToString("transport = \"shm\" (from --mca, as btl = vader)");
    }

    private List<Mca.Builder> inOurSources(String name, String value) {
        Path hocon = write(
                folder.resolve("a.conf"),
                "tutti." + name.replaceFirst("^coll$", "coll.components") + " = \"" + value + "\"");
        return List.of(
                withTransports().set(name, value, "--mca"),
                withTransports().systemProperties(properties("tutti." + name, value)),
                withTransports().environment(Map.of("TUTTI_MCA_" + name, value)),
                withTransports().configFile(hocon));
    }

    private List<Mca.Builder> inSharedSources(String name, String value) {
        return List.of(
                withTransports().mcaFile(write(folder.resolve("mca-params.conf"), name + " = " + value)),
                withTransports().environment(Map.of("OMPI_MCA_" + name, value)));
    }

    private static Mca.Builder withTransports() {
        return standard()
                .framework(new Framework("transport", Component.class, "Transports."))
                .component(new Fixtures.Stub("transport", "shm", List.of()))
                .component(new Fixtures.Stub("transport", "verbs", List.of()))
                .component(new Fixtures.Stub("transport", "tcp", List.of(Parameter.text("if_include", ""))));
    }
}
