package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Ranks that are given nothing but variables, as pods are. */
@Needs(Tool.CLUSTER)
@Tag("slow")
class EnvironmentIT {
    @Test
    void ourFourVariablesMakeAJob() throws IOException {
        try (Cluster cluster = Cluster.of("node1")) {
            Checks.ranOn(
                    Checks.recipe(cluster, cluster.host("node1"), "EnvironmentIT.ourFourVariablesMakeAJob")
                            .run(),
                    "node1",
                    "node1");
        }
    }

    @Test
    void torchrunsVariablesMakeAJobThoughRankZeroComesLast() {
        try (Cluster cluster = Cluster.of("a", "b");
                Running second = start(cluster.host("b"), 1)) {
            // Host a counts the refusals that it has sent.
            cluster.host("a").shell("until nstat -asz TcpOutRsts | grep -q 'Rsts *[1-9]'; do sleep 0.05; done");
            try (Running first = start(cluster.host("a"), 0)) {
                assertThat(first.await().succeeded().lines()).containsExactly(Report.line(0, 2, "a", 1));
                assertThat(second.await().succeeded().lines()).containsExactly(Report.line(1, 2, "b", 1));
            }
        }
    }

    private static Running start(Host host, int rank) {
        return host.java(Report.class)
                .env("RANK", rank)
                .env("WORLD_SIZE", 2)
                .env("MASTER_ADDR", "a")
                .env("MASTER_PORT", 29500)
                .env("TUTTI_SECRET", "secret")
                .start();
    }
}
