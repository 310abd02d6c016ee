package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Needs(Tool.CLUSTER)
@Tag("slow")
class HostsIT {
    @Test
    void containersThatShareANameAreTwoHostsAndUseTcp() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            cluster.hosts().forEach(host -> host.shell("echo pod >/proc/sys/kernel/hostname"));
            List<Running> ranks = IntStream.range(0, 3)
                    .mapToObj(rank -> cluster.hosts()
                            .get(rank % 2)
                            .java(Report.class)
                            .env("TUTTI_RANK", rank)
                            .env("TUTTI_SIZE", 3)
                            .env("TUTTI_RENDEZVOUS", "a:7000")
                            .env("TUTTI_SECRET", Cluster.SECRET)
                            .start())
                    .toList();
            assertThat(ranks.stream().map(rank -> rank.await().succeeded().out().strip()))
                    .containsExactly(
                            Report.line(0, 3, "pod", 2), Report.line(1, 3, "pod#2", 1), Report.line(2, 3, "pod", 2));
        }
    }

    @Test
    void closingAClusterEndsEvenItsDaemons() {
        List<ProcessHandle> daemons;
        try (Cluster cluster = Cluster.of("a")) {
            cluster.host("a").shell("setsid sleep 1000 &");
            daemons = cluster.host("a").processes();
        }
        assertThat(daemons).hasSize(1);
        daemons.getFirst().onExit().join();
    }
}
