package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.mca.Component;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.testkit.Conformance;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PluginsIT {
    @TempDir
    Path scratch;

    @Test
    void aFatJarLoadsAgainstTheHostsCopiesAndIsSelected() throws IOException {
        PluginJar fat = new PluginJar(scratch).compile(PluginJar.SLOW_LOG).listing("org.example.slowlog.SlowLog");
        try (DirectoryStream<Path> libraries = Files.newDirectoryStream(
                Checkout.distribution().resolve("lib"), "{tutti-coll-api,tutti-coll-base,tutti-mca,slf4j-api}-*")) {
            for (Path library : libraries) {
                fat.bundling(library);
            }
        }
        Path jar = fat.save("slowlog-1.0.jar");
        assertThat(Files.size(jar)).isGreaterThan(500_000);

        assertThat(Command.tutti("info", "--plugins", jar.getParent())
                        .run()
                        .succeeded()
                        .out())
                .contains("slowlog", jar.toString());
        Result job = Programs.launched("--plugins", jar.getParent(), "--mca", "coll_slowlog_limit", 0)
                .run()
                .succeeded();
        assertThat(job.lines()).containsExactly("200000", "200000");
        // The bundled slf4j has no backend, so these lines came through the host's.
        assertThat(job.err()).containsPattern("Rank 0 spent \\d+ ms in bcast").doesNotContain("SLF4J");
    }

    @Test
    void anAlgorithmAndATransportInJarsCarryAJobOfProcesses() throws IOException {
        Result job = Programs.launched(
                        "--plugins",
                        PluginJar.example(scratch, "RelayBcast").getParent(),
                        "--plugins",
                        PluginJar.example(scratch, "UnixSockets").getParent(),
                        "--mca",
                        "transport",
                        "unix",
                        "--mca",
                        "coll_tuned_bcast_algorithm",
                        "relay",
                        "--mca",
                        "coll_base_verbose",
                        1,
                        "--mca",
                        "job_verbose",
                        1)
                .run()
                .succeeded();

        assertThat(job.lines()).containsExactly("200000", "200000");
        assertThat(job.err()).contains("relay", "Rank 0: unix reaches ranks [1]");
    }

    @Test
    void collectivesOverTheExampleTransportMatchTheModel() throws IOException {
        Conformance suite = Conformance.ofStack()
                .set(
                        "mca_plugin_path",
                        PluginJar.example(scratch, "UnixSockets").toString())
                .set("transport", "unix");

        for (Kind kind : List.of(Kind.ALLREDUCE, Kind.ALLTOALLV, Kind.BCAST)) {
            suite.sample(kind, 3, 20);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"RelayBcast", "StarBcast"})
    void anExampleComponentConforms(String name) throws Throwable {
        URL[] jar = {PluginJar.example(scratch, name).toUri().toURL()};
        try (URLClassLoader loader = new URLClassLoader(jar, getClass().getClassLoader())) {
            Component component = loader.loadClass(name)
                    .asSubclass(Component.class)
                    .getConstructor()
                    .newInstance();
            List<DynamicTest> tests = Conformance.of(component).tests();

            assertThat(tests).isNotEmpty();
            for (DynamicTest test : tests) {
                test.getExecutable().execute();
            }
        }
    }
}
