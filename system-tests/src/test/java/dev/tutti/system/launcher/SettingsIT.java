package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca coll_demo_priorty 1         | --mca                   | coll_demo_priority
            --mca coll_demo_verbose -1        | --mca                   | out of range
            --mca coll basic,slef             | --mca                   | Did you mean "self"
            -J-Dtutti.coll.demo.priorty=1     | tutti.coll.demo.priorty | coll_demo_priority
            -x TUTTI_MCA_job_timout=1s        | TUTTI_MCA_job_timout    | job_timeout
            --plugins absent                  | --plugins               | absent
            --config absent.conf              | absent.conf             | file
            """)
    void aBadSettingIsRefusedBeforeAnyRankStarts(String options, String source, String advice) {
        Result result =
                Scenarios.run(2, "unfinished", (Object[]) options.split(" ")).run();
        assertThat(result.exitedWith(2).err()).contains(source, advice);
        assertThat(result.out()).isEmpty();
    }

    @Test
    void theLauncherListensWithinTheRangeOfPortsToo() throws IOException {
        try (ServerSocket taken = new ServerSocket(Ports.freePort())) {
            String range = taken.getLocalPort() + "-" + taken.getLocalPort();
            Result result = Scenarios.run(1, "unfinished", "--mca", "job_port_range", range)
                    .run();
            assertThat(result.exitedWith(2).err())
                    .contains("no port of job_port_range = " + range + " is free")
                    .doesNotContain("\tat ");
        }
    }

    @Test
    void ranksGetTheResolvedValuesAndLogToStandardError() throws IOException {
        Path file = Files.writeString(folder.resolve("params.conf"), "coll_demo_verbose = 10\n");
        Result result = Scenarios.run(2, "bcast 100", "--mca", "coll_demo_priority", 100, "--mca-file", file)
                .env("TUTTI_MCA_coll_demo_priority", 1)
                .run();
        assertThat(result.succeeded().out()).isEmpty();
        assertThat(result.err().lines().filter(line -> line.startsWith("INFO In demo bcast_intra")))
                .hasSize(2);
    }

    @Test
    void componentsAndApplicationConfOnTheClassPathCount() throws IOException {
        Files.writeString(folder.resolve("Shy.java"), """
                import dev.tutti.coll.*;
                import dev.tutti.mca.Parameter;
                import java.util.List;

                public class Shy implements CollComponent {
                    static final Parameter<Integer> LEVEL = Parameter.integer("level", 1).atMost(9);
                    public String name() { return "shy"; }
                    public String description() { return "Says \\"no\\"."; }
                    public List<Parameter<?>> parameters() { return List.of(LEVEL); }
                    public Offer query(CollQuery query) { return Offer.decline("too shy"); }
                }
                """);
        Command.shell("""
                        "$JAVA_HOME/bin/javac" -cp "$(tutti classpath)" -d classes Shy.java
                        mkdir -p classes/META-INF/services
                        echo Shy >classes/META-INF/services/dev.tutti.mca.Component
                        printf '\\ntutti.coll.shy.level = 7\\n' >classes/application.conf
                        """).in(folder).run().succeeded();

        Config info = ConfigFactory.parseString(
                tutti("info", "-cp", "classes", "--json", "--param", "coll_shy")
                        .succeeded()
                        .out(),
                ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON));
        assertThat(info.getConfigList("components")).singleElement().satisfies(component -> {
            assertThat(component.getString("description")).isEqualTo("Says \"no\".");
            assertThat(component.getString("origin")).contains("classes");
        });
        assertThat(info.getConfigList("parameters")).singleElement().satisfies(level -> {
            assertThat(level.getString("value")).isEqualTo("7");
            assertThat(level.getString("default")).isEqualTo("1");
            assertThat(level.getString("source")).containsPattern("application.conf\\D+2");
        });
        assertThat(tutti("explain", "-n", 4, "-cp", "classes", "barrier")
                        .succeeded()
                        .out())
                .contains("shy: too shy");
        assertThat(tutti("run", "-cp", "classes", "--mca", "coll_shy_level", 10, "Shy")
                        .exitedWith(2)
                        .err())
                .contains("coll_shy_level", "out of range");
    }

    @Test
    void ranksGetWhatTheirJvmOptionsAndTheSitesFileNameAndWarningsComeOnce() throws IOException {
        Files.writeString(folder.resolve("Show.java"), """
                void main() {
                    try (var job = dev.tutti.Tutti.join()) {
                        job.world().barrier();
                        IO.println(System.getenv("SITE") + " " + System.getenv("BOTH"));
                    }
                }
                """);
        Path resources = Files.createDirectory(folder.resolve("resources"));
        Files.writeString(resources.resolve("own.json"), """
                {"collectives": {"barrier": [{"rules": []}, {"rules": [{"alg": "double_ring"}]}]}}
                """);
        Files.writeString(resources.resolve("own.conf"), """
                tutti.coll.tuned.dynamic_rules_filename = "classpath:own.json"
                tutti.job.timeout = 5000
                """);
        Files.writeString(folder.resolve("site.params"), """
                /* For every job. */
                -x SITE=file -x BOTH=file --mca coll_base_verbose 1
                coll_slowlog_limit = 2s
                """);
        Result result = Command.tutti((Object[])
                        "run -n 2 -cp resources -J-Dconfig.resource=own.conf -x BOTH=flag Show.java".split(" "))
                .env("TUTTI_MCA_FILE", "site.params")
                .in(folder)
                .run();
        assertThat(result.succeeded().lines()).containsExactly("file flag", "file flag");
        assertThat(result.err())
                .contains("double_ring is chosen")
                .containsOnlyOnce("has no unit")
                .containsOnlyOnce("coll_slowlog_limit")
                .containsOnlyOnce("Open MPI stops at this group");
    }

    @Test
    void jsonSurvivesAnAsciiLocale() throws IOException {
        Files.writeString(folder.resolve("a.params"), "transport_tcp_if_include = résumé");
        Result info = Command.tutti("info", "--json", "--mca-file", "a.params", "--param", "transport_tcp_if_include")
                .env("LC_ALL", "C")
                .in(folder)
                .run();
        assertThat(ConfigFactory.parseString(info.succeeded().out()).getConfigList("parameters"))
                .map(parameter -> parameter.getString("value"))
                .containsExactly("résumé");
    }

    @Test
    void infoShowsVersionsAndSources() {
        String version = tutti("--version").succeeded().out().strip().replace("tutti ", "");
        Result info = Command.tutti("info", "--mca", "transport", "^tcp")
                .env("TUTTI_MCA_coll_demo_verbose", 10)
                .run();
        assertThat(version).matches("\\d+\\.\\d+\\.\\d+.*");
        assertThat(info.succeeded().out())
                .contains(
                        "coll basic " + version, "coll_demo_verbose = 10 (from TUTTI_MCA_coll_demo_verbose; default 0)")
                .contains("encrypted: between hosts", "encrypted: no: transport_tcp_tls=required rules it out")
                .containsPattern("transport tcp .*left out");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            info --param coll_dmeo      | Did you mean "coll_demo"
            explain -n 4 alreduce 8     | Did you mean "allreduce"
            explain -n 4 allreduce      | give a size
            explain -n 4 allreduce lots | not a size
            bench allreduce --sizes 12  | multiple of 8
            bench alltoall --sizes 8GiB | more than 8 GiB
            bench -n 1 pingpong         | two ranks
            """)
    void aBadQuestionIsRefused(String line, String message) {
        assertThat(tutti((Object[]) line.split(" ")).exitedWith(2).err()).contains(message);
    }

    private Result tutti(Object... arguments) {
        return Command.tutti(arguments).in(folder).run();
    }
}
