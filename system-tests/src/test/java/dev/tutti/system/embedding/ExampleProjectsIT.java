package dev.tutti.system.embedding;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Builds the stand-alone examples outside the checkout, against the installed artifacts, and runs them. */
@Timeout(value = 6, unit = MINUTES)
@Tag("slow")
class ExampleProjectsIT {
    private static final String SERVICE = "org.example.embedding.PrimeService";

    private static Installation installation;

    @TempDir
    Path scratch;

    @BeforeAll
    static void install() throws IOException {
        installation = new Installation();
    }

    @Test
    void thePluginPassesTheKitAndWorksFromAFolderAndOnTheClassPath() throws IOException {
        assertThat(Files.readAllLines(PluginJar.SLOW_LOG)).hasSizeLessThan(60);
        assertThat(Checkout.ROOT.resolve("docs/plugins.md")).content().contains(Files.readString(PluginJar.SLOW_LOG));
        Path project = copy("plugin");

        assertThat(installation.build(project))
                .containsPattern("Tests run: 2\\d, Failures: 0, Errors: 0, Skipped: 0")
                .doesNotContain("[WARNING]");

        Path jar = project.resolve("target/slowlog-1.0.jar");
        for (List<?> way :
                List.of(List.of("--plugins", jar.getParent()), List.of("-cp", jar + ":" + Programs.CLASSES))) {
            String info = Command.tutti("info", "--json", way.get(0), way.get(1))
                    .run()
                    .succeeded()
                    .out();
            assertThat(ConfigFactory.parseString(info).getConfigList("components"))
                    .filteredOn(component -> component.getString("name").equals("slowlog"))
                    .map(component -> component.getString("version") + " " + component.getString("origin"))
                    .containsExactly("1.0 " + jar);
            Result job = Programs.launched(way.get(0), way.get(1), "--mca", "coll_slowlog_limit", 0)
                    .run()
                    .succeeded();
            assertThat(job.lines()).containsExactly("200000", "200000");
            assertThat(job.err()).containsPattern("Rank 1 spent \\d+ ms in allreduce");
        }
    }

    @Test
    void theCompressingPluginPassesTheKitAndRunsFromItsZip() throws IOException {
        Path project = copy("plugin-bfloat16");

        assertThat(installation.build(project))
                .contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0")
                .doesNotContain("[WARNING]");

        Path plugins = project.resolve("target/plugins");
        try (ZipFile zip = new ZipFile(plugins.resolve("bfloat16-1.0.0.zip").toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName))
                    .contains("plugin.properties", "classes/org/example/bfloat16/Bfloat16Allreduce.class")
                    .filteredOn(name -> name.endsWith(".jar"))
                    .containsExactly("lib/HdrHistogram-2.2.2.jar");
        }
        Path program = Checkout.ROOT.resolve("examples/plugin-bfloat16/SumFloats.java");
        Result job = Command.tutti("run", "-n", 2, "--plugins", plugins, program)
                .run()
                .succeeded();
        assertThat(job.lines())
                .containsExactlyInAnyOrder(
                        "10 floats: 0.3", "10 floats: 0.3", "100000 floats: 0.30078125", "100000 floats: 0.30078125");
        assertThat(job.err())
                .contains("Compressed calls: 1, with a median size of 39")
                .doesNotContain("WARN");
    }

    @Test
    void theServiceRunsSilentlyOnTheClassPathOnTheModulePathAndShaded() {
        Path project = copy("embedding");

        assertThat(installation.build(project)).doesNotContain("[WARNING]");

        Path jar = project.resolve("target/embedding-1.0.jar");
        Path lib = Checkout.distribution().resolve("lib");
        for (Command command : List.of(
                Programs.java("-cp", jar + ":" + lib.resolve("*"), SERVICE),
                Programs.java("-p", jar + ":" + lib, "-m", "org.example.embedding/" + SERVICE),
                Programs.java("-jar", project.resolve("target/embedding-1.0-shaded.jar")))) {
            Result result = command.run().succeeded();
            assertThat(result.lines())
                    .containsExactly("168 primes below 1000", "1229 primes below 10000", "9592 primes below 100000");
            assertThat(result.err()).isEmpty();
        }
    }

    @Test
    void aShadedJarWhoseServicesWereNotMergedNamesTheTransformer() throws IOException {
        Path project = copy("embedding");
        Path pom = project.resolve("pom.xml");
        Files.writeString(pom, Files.readString(pom).replaceAll(".*ServicesResourceTransformer.*", ""));
        installation.build(project);

        Result result = Programs.java("-jar", project.resolve("target/embedding-1.0-shaded.jar"))
                .run();

        assertThat(result.exitedWith(1).err()).contains("ServicesResourceTransformer");
    }

    private Path copy(String example) {
        Path original = Checkout.ROOT.resolve("examples").resolve(example);
        Command.of("cp", "-R", original.resolve("pom.xml"), original.resolve("src"), scratch)
                .run()
                .succeeded();
        return scratch;
    }
}
