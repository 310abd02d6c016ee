package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Processes on other hosts that come to a running job, also after its rank 0 has been killed. */
@Needs(Tool.CLUSTER)
@Tag("slow")
class NewcomersIT {
    /** The hosts know the names that the manual's headless Service would give its pods. */
    @Test
    void theKubernetesRecipeOutlivesItsFirstPod() throws IOException {
        Matcher manifest = Pattern.compile("name: TUTTI_RENDEZVOUS, value: \"(.*)\"")
                .matcher(Files.readString(Checkout.ROOT.resolve("docs/clusters.md")));
        assertThat(manifest.find()).isTrue();
        try (Cluster cluster = Cluster.of("first", "b", "c")) {
            for (Host host : cluster.hosts()) {
                host.resolve("10.77.0.1 first first.train train", "10.77.0.2 b train", "10.77.0.3 c train");
            }
            replaceRankZero(cluster, manifest.group(1), "c");
        }
    }

    @Test
    void aNewcomerServesTheAddressOnTheHostThatRankZeroHad() {
        try (Cluster cluster = Cluster.of("first", "b")) {
            replaceRankZero(cluster, cluster.host("first").address() + ":7000", "first");
        }
    }

    @Test
    void theRootThatIsLeftRewritesARendezvousFile() {
        try (Cluster cluster = Cluster.of("first", "b", "c")) {
            Path file = cluster.folder().resolve("job address");
            replaceRankZero(cluster, file.toString(), "c");
            assertThat(file).doesNotExist();
        }
    }

    @Test
    void twoJobsOfOneHostEachConnectIfTheirRendezvousCanBeReached() {
        try (Cluster cluster = Cluster.of("a", "b");
                Running server = with(cluster.host("a").java(Connector.class), "0", "a:7000")
                        .start()) {
            String port = server.awaitOutput(out -> out.contains("\n")).strip();

            Command client = with(cluster.host("b").java(Connector.class, port), "0", "localhost:7000");

            assertThat(client.run().succeeded().lines()).containsExactly("1");
            assertThat(server.await().succeeded().lines()).containsExactly(port, "2");
        }
    }

    private static void replaceRankZero(Cluster cluster, String address, String newHost) {
        try (Running second = start(cluster.host("b"), "new", address);
                Running first = start(cluster.host("first"), "0", address)) {
            second.awaitOutput(out -> out.contains("[0, 1]"));
            first.handle().descendants().forEach(ProcessHandle::destroyForcibly);
            try (Running third = start(cluster.host(newHost), "new", address)) {
                third.awaitOutput(out -> out.contains("[1, 2]"));
                cluster.write("stop", "");

                assertThat(third.await().succeeded().lines()).containsExactly("[1, 2]");
                assertThat(second.await().succeeded().lines())
                        .startsWith("[0, 1]")
                        .endsWith("[1, 2]");
            }
        }
    }

    private static Running start(Host host, String rank, String address) {
        Command java = with(host.java(Elastic.class), rank, address);
        return (rank.equals("new") ? java.env("TUTTI_MCA_job_timeout", "30m") : java).start();
    }

    private static Command with(Command java, String rank, String address) {
        return java.env("TUTTI_RANK", rank)
                .env("TUTTI_SIZE", 1)
                .env("TUTTI_RENDEZVOUS", address)
                .env("TUTTI_SECRET", Cluster.SECRET);
    }
}
