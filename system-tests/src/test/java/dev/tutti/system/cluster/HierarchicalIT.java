package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Needs(Tool.CLUSTER)
@Tag("slow")
class HierarchicalIT {
    private static final int CALLS = Integer.getInteger("calls", 1);
    private static final boolean TIMED = CALLS > 1;
    private static final double MESSAGE = 4 << 20;

    /** With {@code -Dcalls=6} it also prints the times that the manual gives. */
    @Test
    void aMessageCrossesASlowLinkOnceInEachDirectionThatNeedsIt() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            List<Running> ranks = IntStream.range(0, 8)
                    .mapToObj(rank -> cluster.hosts()
                            .get(rank / 4)
                            .java(SlowLink.class, CALLS, TIMED ? 25 : 0)
                            // Without the optimising compiler, the sums would take longer than the link.
                            .env("_JAVA_OPTIONS", "-XX:TieredStopAtLevel=" + (TIMED ? 4 : 1))
                            // Without it, encrypting would take longer still.
                            .env("TUTTI_MCA_transport_tcp_tls", TIMED ? "auto" : "false")
                            .env("TUTTI_RANK", rank)
                            .env("TUTTI_SIZE", 8)
                            .env("TUTTI_RENDEZVOUS", "a:7000")
                            .env("TUTTI_SECRET", Cluster.SECRET)
                            .start())
                    .toList();
            ranks.getFirst().awaitOutput(out -> !out.isEmpty());
            cluster.hosts()
                    .forEach(host -> host.shell("tc qdisc add dev eth0 root tbf rate 400mbit burst 64k limit 8m"));
            ranks.getFirst().type("");
            String report =
                    ranks.stream().map(rank -> rank.await().succeeded().out()).collect(Collectors.joining());
            System.out.print(report);
            Map<String, Double> crossings = report.lines()
                    .skip(1)
                    .map(line -> line.split(" ", -1))
                    .collect(Collectors.toMap(row -> row[0] + " " + row[1], row -> Long.parseLong(row[3]) / MESSAGE));
            for (String placement : List.of(" slot/", " node/")) {
                assertThat(crossings.get("ALLREDUCE" + placement + "hierarchical"))
                        .isBetween(2.0, 2.6)
                        .isLessThan(crossings.get("ALLREDUCE" + placement + "tuned"));
                for (String call : List.of("ALLGATHER", "REDUCE_SCATTER")) {
                    assertThat(crossings.get(call + placement + "hierarchical"))
                            .isBetween(1.0, 1.3)
                            .isLessThan(crossings.get(call + placement + "tuned"));
                }
                assertThat(crossings.get("BCAST_FROM_FIRST" + placement + "hierarchical"))
                        .isBetween(1.0, 1.3);
                assertThat(crossings.get("BCAST_FROM_EACH" + placement + "hierarchical"))
                        .isBetween(1.0, 1.3)
                        .isLessThan(crossings.get("BCAST_FROM_EACH" + placement + "tuned"));
            }
        }
    }
}
