package dev.tutti.system.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two ranks whose connections all go through a {@link Relay} on a third host, which alters their second message. */
@Needs(Tool.CLUSTER)
@Tag("slow")
class EncryptionIT {
    private static final String CALLEE = "10.88.0.1";

    private static Cluster cluster;
    private static Running relay;

    /** Both the callee and the relay have the address. The caller's route leads to the relay, and the relay's onwards. */
    @BeforeAll
    static void putTheRelayBetweenTheHosts() {
        cluster = Cluster.of("callee", "caller", "relay");
        cluster.host("callee").shell("ip address add " + CALLEE + "/32 dev eth0");
        cluster.host("caller")
                .shell("ip route add " + CALLEE + " via "
                        + cluster.host("relay").address());
        cluster.host("relay")
                .shell("""
                ip address add %s/32 dev lo
                ip route add %s via %s table 7
                ip rule add pref 10 iif lo lookup 7
                ip rule add pref 20 lookup local
                ip rule del pref 0
                echo 1 >/proc/sys/net/ipv4/conf/eth0/accept_local
                """.formatted(CALLEE, CALLEE, cluster.host("callee").address()));
        relay = cluster.host("relay")
                .java(Relay.class, CALLEE, 7000, 7002, Echo.BYTES * 3 / 2)
                .start();
        relay.awaitOutput(out -> out.contains("ready"));
        // Has TLS change its keys several times in each message, as it otherwise does after 128 GiB.
        cluster.write("java.security", "jdk.tls.keyLimits=AES/GCM/NoPadding KeyUpdate 2^16\n");
    }

    @AfterAll
    static void removeTheHosts() {
        if (relay != null) {
            relay.close();
        }
        cluster.close();
    }

    @Test
    void byDefaultTheRelayReadsNothingAndItsAlteredByteIsAnError() throws IOException {
        List<Result> ranks = run("", "");

        assertThat(ranks.getFirst().lines()).first().isEqualTo("intact");
        assertThat(ranks.getLast().lines()).first().isEqualTo("intact");
        assertThat(ranks)
                .allSatisfy(rank -> assertThat(rank.out()).contains(" is gone").doesNotContain("wrong"));
        assertThat(ranks.getFirst().err())
                .contains("rank 1 broke: TLS found that data was altered on the way")
                .containsOnlyOnce("secret has fewer than 32 characters");
        assertThat(capture()).hasSizeGreaterThan(2 * Echo.BYTES).doesNotContain(Echo.WORDS, "caller");
    }

    /** This shows that the relay works. The host's name is in what the ranks swap at the rendezvous. */
    @Test
    void withoutTlsTheRelayReadsAndAltersAndNoTlsClassIsLoaded() throws IOException {
        List<Result> ranks = run("false", "false");

        assertThat(ranks.getFirst().lines()).containsExactly("intact", "wrong");
        assertThat(capture()).contains(Echo.WORDS, "caller");
        assertThat(Files.readString(cluster.folder().resolve("classes-0"), ISO_8859_1)
                        .lines()
                        .toList())
                .anyMatch(line -> line.contains("TcpConnection"))
                .noneMatch(line -> line.contains("javax.net.ssl") || line.contains("transport.tls"));
    }

    @Test
    void aRankThatTurnsTlsOffAloneStillEncryptsAndBothFailByName() throws IOException {
        assertThat(run("", "false"))
                .allSatisfy(
                        rank -> assertThat(rank.out())
                                .contains(
                                        "transport_tcp_tls: auto on rank 0; false on rank 1 (from TUTTI_MCA_transport_tcp_tls)"));
        assertThat(capture()).isNotEmpty().doesNotContain("caller");
    }

    private static List<Result> run(String calleesTls, String callersTls) {
        cluster.host("relay").shell("rm -rf capture; mkdir capture");
        try (Running callee = start(0, calleesTls);
                Running caller = start(1, callersTls)) {
            return List.of(callee.await().succeeded(), caller.await().succeeded());
        }
    }

    private static Running start(int rank, String tls) {
        var command = cluster.hosts()
                .get(rank)
                .java(Echo.class)
                .env(
                        "JAVA_TOOL_OPTIONS",
                        "-Djava.security.properties=java.security -Xlog:class+load:file=classes-" + rank)
                .env("TUTTI_RANK", rank)
                .env("TUTTI_SIZE", 2)
                .env("TUTTI_RENDEZVOUS", CALLEE + ":7000")
                .env("TUTTI_SECRET", "short")
                .env("TUTTI_MCA_job_port_range", "7001-7002")
                .env("TUTTI_MCA_transport_tcp_if_include", rank == 0 ? CALLEE + "/32" : "eth0");
        return (tls.isEmpty() ? command : command.env("TUTTI_MCA_transport_tcp_tls", tls)).start();
    }

    private static String capture() throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> files = Files.list(cluster.folder().resolve("capture"))) {
            for (Path file : files.toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        return all.toString();
    }
}
