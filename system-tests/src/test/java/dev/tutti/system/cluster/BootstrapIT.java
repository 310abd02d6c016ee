package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ranks on two hosts that are given a store, a range of ports, and no address. */
@Needs(Tool.CLUSTER)
@Tag("slow")
class BootstrapIT {
    @Test
    void hostsThatShareABridgeAddressJoinWithinTheRangeAndOutliveRankZero() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            cluster.hosts().forEach(AddressesIT::addDockerBridge);
            List<Running> ranks = IntStream.range(0, 3)
                    .mapToObj(rank -> cluster.hosts()
                            .get(rank % 2)
                            .java(StoreRank.class, rank, 3)
                            .env("TUTTI_MCA_job_port_range", "7000-7004")
                            .start())
                    .toList();
            ranks.forEach(rank -> rank.awaitOutput(out -> out.contains("sum 3")));
            for (Host host : cluster.hosts()) {
                assertThat(host.shell("ss -Hltn").lines())
                        .isNotEmpty()
                        .allMatch(line -> line.matches(".*:700[0-4] .*"));
            }

            ranks.getFirst().type("");

            for (Running survivor : ranks.subList(1, 3)) {
                assertThat(survivor.await().succeeded().lines()).containsExactly("sum 3", "lost 0, sum 2");
            }
        }
    }
}
