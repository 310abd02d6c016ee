package dev.tutti.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.discovery.Launchers;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file through which the tasks of an srun step find each other. */
class PublishedAddressTest {
    private static final HeartbeatTimeouts SILENCE = new HeartbeatTimeouts(120_000);

    @TempDir
    Path home;

    private static JoinSettings settings(int rank, Duration timeout) {
        return new JoinSettings(new WaitTimeout(rank, timeout, Duration.ofDays(1)), SILENCE, PortRange.ANY, true);
    }

    private BootstrapClient accept(int rank, int step, String secret, Duration timeout) {
        Map<String, String> variables = new HashMap<>(Map.of(
                "SLURM_JOB_ID", "7",
                "SLURM_STEP_NUM_TASKS", "2",
                "SLURM_STEP_NUM_NODES", "1"));
        // srun listens on a port for every 48 nodes, and for each part of a heterogeneous step.
        variables.put("SLURM_SRUN_COMM_PORT", Integer.toString(40_000 + rank));
        variables.put("SLURM_PROCID", Integer.toString(rank));
        variables.put("SLURM_STEP_ID", Integer.toString(step));
        variables.put("HOME", home.toString());
        variables.put("TUTTI_SECRET", secret);
        return Launchers.locate(new Environment(variables)).orElseThrow().connect(settings(rank, timeout));
    }

    private CompletableFuture<Void> attend(int rank, String secret) {
        return CompletableFuture.runAsync(
                () -> accept(rank, 0, secret, Duration.ZERO)
                        .leave(new long[2], new FinalLogs(FinalLogs.UNKNOWN, List.of())),
                task -> new Thread(task).start());
    }

    private Path folder() {
        return home.resolve(".tutti/jobs");
    }

    private Path awaitNotice() throws IOException, InterruptedException {
        while (true) {
            try (Stream<Path> files = Files.isDirectory(folder()) ? Files.list(folder()) : Stream.of()) {
                List<Path> notices = files.filter(
                                file -> file.getFileName().toString().matches("[-0-9a-f]{36}\\..*"))
                        .toList();
                if (!notices.isEmpty()) {
                    return notices.getFirst();
                }
            }
            Thread.sleep(10);
        }
    }

    @Test
    void theNoticeIsPrivateServesOnlyItsOwnStepAndIsRemoved() throws Exception {
        CompletableFuture<Void> first = attend(0, "");
        Path notice = awaitNotice();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(notice)))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> accept(1, 1, "", Duration.ofMillis(100)))
                .hasMessageContaining("job_timeout")
                .hasMessageContaining("TUTTI_RENDEZVOUS_FOLDER");
        CompletableFuture.allOf(first, attend(1, "")).get();
        assertThat(folder()).isEmptyDirectory();
    }

    @Test
    void aSecretOfTheUsersOwnIsNotWrittenDown() throws Exception {
        CompletableFuture<Void> first = attend(0, "hush");
        assertThat(awaitNotice()).content().contains("127.0.0.1").doesNotContain("hush");
        assertThatThrownBy(() -> accept(1, 0, "", Duration.ZERO)).hasMessageContaining("rank 0 was given TUTTI_SECRET");
        CompletableFuture.allOf(first, attend(1, "hush")).get();
    }

    @Test
    void whatAKilledJobLeftLongAgoIsSweptUp() throws Exception {
        Files.createDirectories(
                folder(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path recent = Files.createFile(folder().resolve("recent.rendezvous"));
        Path old =
                Files.setLastModifiedTime(Files.createFile(folder().resolve("old.rendezvous")), FileTime.fromMillis(1));
        Path notOurs = Files.setLastModifiedTime(Files.createFile(folder().resolve("thesis")), FileTime.fromMillis(1));
        CompletableFuture.allOf(attend(0, ""), attend(1, "")).get();
        assertThat(Stream.of(recent, old, notOurs).filter(Files::exists)).containsExactly(recent, notOurs);
    }

    @Test
    void aFolderThatOthersCanEnterIsRefused() throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder()), PosixFilePermissions.fromString("rwxr-xr-x"));
        for (int rank : List.of(0, 1)) {
            assertThatThrownBy(() -> accept(rank, 0, "", Duration.ZERO)).hasMessageContaining("chmod 700");
        }
        assertThat(folder()).isEmptyDirectory();
    }

    @Test
    void aPmiDescriptorThatWasNotInheritedIsNamed() {
        assertThatThrownBy(() -> Launchers.locate(
                                LaunchersTest.environment("PMI_RANK=1 PMI_SIZE=2 PMI_FD=" + Integer.MAX_VALUE))
                        .orElseThrow()
                        .connect(settings(1, Duration.ZERO)))
                .hasMessageContaining("PMI_FD")
                .hasMessageContaining("not an open socket");
    }
}
