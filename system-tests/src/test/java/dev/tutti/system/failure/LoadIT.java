package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.system.cluster.Host;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code -Dprocesses=64 -Dthreads=512} runs the large jobs at their full size. */
@Tag("slow")
class LoadIT {
    @Test
    void aMillionSendsToAReceiverThatIsLateArriveInASmallHeap() {
        assertThat(run("-n 2 -J-Xmx128m", "send").lines()).containsExactly("1000000 in order");
    }

    @Test
    void aSenderThatDoesNotWaitFillsOnlyItsOwnHeap() {
        try (Ranks job = Ranks.local(
                2,
                rank -> Ranks.java(Load.class, "isend")
                        .env("JDK_JAVA_OPTIONS", rank == 0 ? "-Xmx1g -Xms1g" : "-Xmx48m"))) {
            assertThat(job.result(1).succeeded().lines()).containsExactly("1000000 in order");
            job.result(0).succeeded();
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void aJobThatStartsWithSharedMemoryFullUsesTcp() {
        try (Cluster cluster = Cluster.of("a")) {
            Host host = withSmallSharedMemory(cluster);
            host.shell("head -c 1M /dev/zero >/dev/shm/filler");
            Result result = runOn(host, 3, "sum").succeeded();
            assertThat(result.lines()).containsExactly("sum 6", "sum 6", "sum 6");
            assertThat(result.err()).contains("shm declined", "/dev/shm", "tcp reaches ranks");
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void aJobFitsInASmallSharedMemory() {
        try (Cluster cluster = Cluster.of("a")) {
            Result result = runOn(withSmallSharedMemory(cluster), 3, "sum");
            assertThat(result.succeeded().lines()).containsExactly("sum 6", "sum 6", "sum 6");
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void sharedMemoryThatFillsUnderAJobIsNamedWithTheFix() {
        try (Cluster cluster = Cluster.of("a")) {
            Result result = runOn(withSmallSharedMemory(cluster), 2, "fill");
            assertThat(result.exitedWith(1).err())
                    .contains("/dev/shm", "--shm-size")
                    .doesNotContain("SIGBUS");
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void regionsLeaveTheRingsTheirRoom() {
        try (Cluster cluster = Cluster.of("a")) {
            cluster.host("a").shell("mount -t tmpfs -o size=64m tmpfs /dev/shm");
            assertThat(runOn(cluster.host("a"), 4, "regions").succeeded().lines())
                    .hasSize(4)
                    .containsOnly("sum 10");
        }
    }

    @Test
    void aMessageThatComesWhileTheHeapIsFullArrivesOrItsReceiveNamesTheMemory() {
        try (Ranks job = Ranks.local(2, _ -> Ranks.java(Load.class, "heap").env("JDK_JAVA_OPTIONS", "-Xmx32m"))) {
            assertThat(job.result(1).lines()).singleElement().asString().matches("message 1|Rank 1 .*out of memory.*");
        }
    }

    @Test
    void aProbeOfADeadRankThrowsThoughItDoesNotWait() {
        try (Ranks job = Ranks.local(2, _ -> Ranks.java(Load.class, "probe"))) {
            assertThat(job.result(0).lines()).hasSize(3).allMatch(line -> line.startsWith("Rank 1 is gone"));
        }
    }

    @Test
    void manyProcessesFinishAnAllreduce() {
        int size = Integer.getInteger("processes", 12);
        assertThat(run("-n " + size, "sum").lines()).hasSize(size).containsOnly("sum " + size * (size + 1) / 2);
    }

    @Test
    void manyThreadsFinishAnAllreduce() {
        int size = Integer.getInteger("threads", 128);
        assertThat(Tutti.builder().run(size, world -> world.allreduce(world.rank() + 1, Op.SUM)))
                .hasSize(size)
                .containsOnly(size * (size + 1) / 2);
    }

    private static Host withSmallSharedMemory(Cluster cluster) {
        cluster.host("a").shell("mount -t tmpfs -o size=1m tmpfs /dev/shm");
        return cluster.host("a");
    }

    private static Result runOn(Host host, int ranks, String scenario) {
        Path classes = Checkout.ROOT.resolve("system-tests/target/test-classes");
        return host.tutti("run", "-n", ranks, "--mca", "job_verbose", 1, "-cp", classes, Load.class.getName(), scenario)
                .run();
    }

    private static Result run(String options, String scenario) {
        return Command.shell("tutti run " + options + " -cp system-tests/target/test-classes " + Load.class.getName()
                        + " " + scenario)
                .cached()
                .run()
                .succeeded();
    }
}
