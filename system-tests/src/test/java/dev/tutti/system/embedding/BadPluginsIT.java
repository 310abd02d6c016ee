package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault ends the whole job, with the jar and the cause. No job here has a timeout that could end it instead. */
class BadPluginsIT {
    private static final String DECLINE = "return Offer.decline(\"off\");";
    private static final String JOINED = "joined";

    @TempDir
    Path scratch;

    @Test
    void aCorruptJarIsRefused() throws IOException {
        Path jar = new PluginJar(scratch).component("cut", DECLINE).save("cut.jar");
        Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 300));

        assertRefused(jar, "corrupt");
    }

    @Test
    void aNameThatIsTakenIsRefusedWithBothJars() throws IOException {
        Path jar = new PluginJar(scratch).component("tuned", DECLINE).save("twin.jar");

        assertRefused(jar, "Two coll components are named \"tuned\"", "tutti-coll-tuned");
    }

    @Test
    void aPluginForANewerApiIsRefusedWithWhatItUses() throws IOException {
        Path jar = new PluginJar(scratch)
                .source("Later", "package dev.tutti.coll; public class Later { public static void call() {} }")
                .component("early", "Later.call(); " + DECLINE)
                .without("dev/tutti/coll/Later.class")
                .save("early.jar");

        assertRefused(jar, "newer Tutti", "dev.tutti.coll.Later");
    }

    @Test
    void aPluginThatThrowsOnOneRankWhileQueriedEndsALaunchedJob() throws IOException {
        Path jar = throwing("if (query.rank() == 1) throw new IllegalStateException(\"no cheese\"); " + DECLINE);

        Result job = Programs.launched("--plugins", jar.getParent()).run();

        assertThat(job.status()).isNotZero();
        assertThat(job.err()).contains(jar.toString(), "no cheese");
    }

    /** Kotlin's TODO() throws a plain Error, and its code may throw checked exceptions anywhere. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (query.rank() == 1) throw new Error(\"no cheese\"); " + DECLINE,
                "return Offer.of(99, java.util.Set.of(), _ -> { if (query.rank() == 1) throw new Error(\"no cheese\");"
                        + " return _ -> null; });"
            })
    void anErrorOnOneRankReachesAllAsATuttiException(String query) throws Exception {
        Path jar = throwing(query);

        assertThat(outcomes(with(jar), with(jar)))
                .allSatisfy(outcome -> assertThat(outcome).contains(jar.toString(), "no cheese"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            throw new Error("no cheese"); | return null;
            return 99;                    | throw new Error("no cheese");
            return 99;                    | throw new IllegalStateException("no cheese");
            """)
    void aTransportThatThrowsIsNamed(String priority, String open) throws Exception {
        Path jar = new PluginJar(scratch)
                .source("Plug", """
                import dev.tutti.transport.*;
                public class Plug implements TransportComponent {
                    public String name() { return "odd"; }
                    public String description() { return "A test."; }
                    public int priority(dev.tutti.mca.Parameters parameters) { %s }
                    public Transport open(TransportContext context) { %s }
                }
                """.formatted(priority, open))
                .listing("Plug")
                .save("odd.jar");

        assertThat(outcomes(with(jar), Tutti.builder()))
                .allSatisfy(outcome -> assertThat(outcome).contains(jar.toString(), "no cheese"));
    }

    @Test
    void aPluginInOneProcessOnlyEndsBoth() throws IOException {
        Path jar = PluginJar.example(scratch, "StarBcast");
        String address = Ports.freeAddress();

        try (Running with =
                        rank(0, address).env("TUTTI_MCA_mca_plugin_path", jar).start();
                Running without = rank(1, address).start()) {
            for (Running rank : List.of(with, without)) {
                assertThat(rank.await().exitedWith(1).err())
                        .contains("what star provides: [bcast] on rank 0 (from " + jar + "); absent on rank 1");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "StarBcast, coll_star_max_ranks, 4, coll_star_max_ranks",
        "RelayBcast, coll_tuned_bcast_algorithm, relay, relay",
        "UnixSockets, transport, unix, unix"
    })
    void whenOneRankLacksThePluginThatAParameterNeedsTheOtherNamesTheJar(
            String plugin, String name, String value, String cause) throws Exception {
        Path jar = PluginJar.example(scratch, plugin);

        List<String> outcomes =
                outcomes(with(jar).set(name, value), Tutti.builder().set(name, value));

        assertThat(outcomes.get(0)).contains("rank 1", cause, jar.toString()).doesNotContain("..");
        assertThat(outcomes.get(1)).contains(cause);
    }

    @Test
    void equalPluginsAtDifferentPathsAgree() throws Exception {
        Path jar = PluginJar.example(scratch, "StarBcast");
        Path copy = Files.copy(jar, scratch.resolve("renamed-1.0.jar"));

        assertThat(outcomes(with(jar), with(copy))).containsExactly(JOINED, JOINED);
    }

    private Path throwing(String query) throws IOException {
        return new PluginJar(scratch).component("moody", query).save("moody.jar");
    }

    private static void assertRefused(Path jar, String... causes) {
        assertThat(Programs.launched("--plugins", jar.getParent())
                        .run()
                        .exitedWith(2)
                        .err())
                .contains(jar.toString())
                .contains(causes)
                .doesNotContain("\tat ");
        assertThatThrownBy(() -> with(jar).run(2, world -> world.rank()))
                .isInstanceOf(TuttiException.class)
                .hasMessageContaining(jar.toString())
                .hasMessageContainingAll(causes);
    }

    private static Tutti.Builder with(Path jar) {
        return Tutti.builder().set("mca_plugin_path", jar.toString());
    }

    private static Command rank(int rank, String address) {
        return Programs.java("-cp", Programs.classPath(), Programs.class.getName())
                .env("TUTTI_RANK", rank)
                .env("TUTTI_SIZE", 2)
                .env("TUTTI_RENDEZVOUS", address)
                .env("TUTTI_SECRET", "secret");
    }

    /** Joins two ranks that each have their own configuration, and returns what each was told. */
    private static List<String> outcomes(Tutti.Builder first, Tutti.Builder second) throws Exception {
        String address = Ports.freeAddress();
        FutureTask<String> serving =
                new FutureTask<>(() -> outcome(first.rendezvous(new Rendezvous(0, 2, address, "secret"))));
        Thread.ofPlatform().daemon().start(serving);
        // A rank that cannot start looks for its job for a few seconds only.
        while (!serving.isDone() && !listens(address)) {
            Thread.sleep(10);
        }
        String other = outcome(second.rendezvous(new Rendezvous(1, 2, address, "secret")));
        return List.of(serving.get(), other);
    }

    private static boolean listens(String address) {
        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static String outcome(Tutti.Builder rank) {
        try (Job job = rank.join()) {
            job.world().allreduce(1, Op.SUM);
            return JOINED;
        } catch (TuttiException e) {
            return e.getMessage();
        }
    }
}
