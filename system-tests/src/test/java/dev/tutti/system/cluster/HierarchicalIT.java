package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Running;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HierarchicalIT {
    private static final double MESSAGE = 4 << 20;

    /** It also prints the times that the manual gives. */
    @Test
    void aMessageCrossesASlowLinkOnceInEachDirectionThatNeedsIt() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            cluster.hosts()
                    .forEach(host -> host.shell("tc qdisc add dev eth0 root tbf rate 400mbit burst 64k limit 8m"));
            List<Running> ranks = IntStream.range(0, 8)
                    .mapToObj(rank -> cluster.hosts()
                            .get(rank / 4)
                            .java(SlowLink.class)
                            .env("TUTTI_RANK", rank)
                            .env("TUTTI_SIZE", 8)
                            .env("TUTTI_RENDEZVOUS", "a:7000")
                            .env("TUTTI_SECRET", "secret")
                            .start())
                    .toList();
            String report =
                    ranks.stream().map(rank -> rank.await().succeeded().out()).collect(Collectors.joining());
            System.out.print("collective stack milliseconds bytes\n" + report);
            Map<String, Double> crossings = report.lines()
                    .map(line -> line.split(" ", -1))
                    .collect(Collectors.toMap(row -> row[0] + " " + row[1], row -> Long.parseLong(row[3]) / MESSAGE));
            for (String placement : List.of(" slot/", " node/")) {
                assertThat(crossings.get("allreduce" + placement + "hierarchical"))
                        .isBetween(2.0, 2.6)
                        .isLessThan(crossings.get("allreduce" + placement + "tuned"));
                assertThat(crossings.get("bcast" + placement + "hierarchical")).isBetween(1.0, 1.3);
            }
        }
    }
}
