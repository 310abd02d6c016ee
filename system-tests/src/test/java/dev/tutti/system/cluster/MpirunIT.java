package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Open MPI's and MPICH's own launchers, starting {@code java} on two hosts through ssh. */
@Needs({Tool.CLUSTER, Tool.SSH, Tool.OPEN_MPI, Tool.MPICH})
@Tag("slow")
class MpirunIT {
    private static Cluster cluster;
    private static Host first;

    @BeforeAll
    static void boot() {
        cluster = Cluster.of("node1", "node2");
        Sshd.start(cluster);
        first = cluster.host("node1");
    }

    @AfterAll
    static void shutDown() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private static Command asRoot(Command command) {
        return command.env("OMPI_ALLOW_RUN_AS_ROOT", 1)
                .env("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", 1)
                .env("OMPI_MCA_rmaps_base_oversubscribe", 1);
    }

    @Test
    void openMpiStartsAJob() throws IOException {
        Checks.ranOn(
                asRoot(Checks.recipe(cluster, first, "MpirunIT.openMpiStartsAJob"))
                        // As in a pod that was made for PyTorch.
                        .env("RANK", 0)
                        .env("WORLD_SIZE", 1)
                        .env("MASTER_ADDR", "node1")
                        .env("MASTER_PORT", 29500)
                        .run(),
                "node1",
                "node1",
                "node2",
                "node2");
        assertThat(cluster.folder().resolve(".tutti/jobs")).isEmptyDirectory();
    }

    @Test
    void mpichStartsAJobWithNoSharedFolder() throws IOException {
        Checks.ranOn(
                Checks.recipe(cluster, first, "MpirunIT.mpichStartsAJobWithNoSharedFolder")
                        .env("HOME", "/proc/nowhere")
                        .run(),
                "node1",
                "node1",
                "node2",
                "node2");
    }

    @Test
    void mpichStartsAJobThroughItsPmiPort() {
        Checks.ranOn(
                first.command("mpiexec.mpich", "-pmi-port", "-hosts", "node1,node2", Host.javaWords(Report.class))
                        .env("HOME", "/proc/nowhere")
                        .run(),
                "node1",
                "node2");
    }

    @Test
    void openMpiNeedsNoSharedFolderIfItIsToldTheRendezvous() throws IOException {
        Checks.ranOn(
                asRoot(Checks.recipe(cluster, first, "MpirunIT.openMpiNeedsNoSharedFolderIfItIsToldTheRendezvous"))
                        .env("TUTTI_RENDEZVOUS_FOLDER", "/proc/nowhere")
                        .run(),
                "node1",
                "node2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpirun.openmpi", "mpiexec.mpich"})
    void aJobOnOneHostListensOnLoopbackOnly(String launcher) {
        try (Running job = asRoot(first.command(launcher, "-n", 2, Host.javaWords(Report.class), "stay"))
                .env("TUTTI_MCA_transport", "tcp")
                .start()) {
            job.awaitOutput(out -> out.lines().count() == 2);
            assertThat(Checks.listening(first)).containsExactly("127.0.0.1");
        }
    }

    @Test
    void ranksThatAreBoundToACoreEachCountThemAll() {
        // MPICH deals out the machine's hardware threads, and the shell counts the different ones that it gave.
        List<String> mpiexec = List.of("mpiexec.mpich", "-bind-to", "hwthread", "-n", "2");
        long cores =
                first.command(mpiexec, "grep", "Cpus_allowed:", "/proc/self/status").run().succeeded().lines().stream()
                        .distinct()
                        .count();
        String log = first.command(mpiexec, Host.javaWords(Report.class))
                .env("TUTTI_MCA_job_verbose", 1)
                .run()
                .succeeded()
                .err();
        assertThat(log.contains("Rank 1: its host's ranks are bound to 2 cores"))
                .as(log)
                .isEqualTo(cores == 2);
    }

    @ParameterizedTest
    @CsvSource({"slot, slot, 4", "node, node, 3", "slot, slot, 7", "ppr:2:node, node, 4"})
    void ranksArePlacedAsOpenMpiPlacesThem(String mapBy, String rankBy, int ranks) {
        Path file = cluster.write("hostfile", "# two hosts\nnode1 slots=3\n\nnode2 slots = 2 max-slots=9 # small\n");
        List<Object> options = List.of("--hostfile", file, "-n", ranks, "--map-by", mapBy, "--rank-by", rankBy);
        Result ours = asRoot(first.command(
                        List.of(Checkout.distribution().resolve("bin/tutti"), "run", "--do-not-launch"),
                        options,
                        List.of("-cp", Checks.CLASSES, Report.class.getName())))
                .cached()
                .run()
                .succeeded();
        String report = "echo tutti: rank $OMPI_COMM_WORLD_RANK on $(uname -n) is not bound";
        assertThat(asRoot(first.command("mpirun.openmpi", options, List.of("sh", "-c", report)))
                        .run()
                        .succeeded()
                        .lines())
                .containsExactlyInAnyOrderElementsOf(ours.err().lines().toList());
    }
}
