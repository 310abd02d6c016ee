package dev.tutti.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShmProcessesTest {
    private Process process;

    @AfterEach
    void endProcess() {
        process.destroyForcibly();
    }

    @Test
    void framesOfAKilledPeerAreDeliveredBeforeItIsLost() throws Exception {
        try (Rank rank = new Rank(new ShmComponent(), Settings.DEFAULTS, 0, 2, Ranks.SECRET)) {
            start(List.of(), "send", HexFormat.of().formatHex(rank.transport.address()));
            byte[] peer = HexFormat.of().parseHex(process.inputReader().readLine());
            assertThat(rank.transport.reaches(1, peer)).isTrue();
            rank.connect(1, peer);
            assertThat(process.inputReader().readLine()).isEqualTo("sent");
            process.destroyForcibly().waitFor();

            assertThat(rank.offer(1, 8)).isFalse();
            rank.await(() -> rank.losses.containsKey(1));

            assertThat(rank.received[1]).isEqualTo(100);
            assertThat(rank.losses.get(1)).contains("process " + process.pid() + " has ended");
        }
    }

    @Test
    @Needs(Tool.USER_NAMESPACES)
    void aRankInAnotherNetworkNamespaceIsOnAnotherHost() throws IOException {
        try (Rank rank = new Rank(new ShmComponent(), Settings.DEFAULTS, 0, 2, Ranks.SECRET)) {
            start(List.of("unshare", "-rn"), "send", HexFormat.of().formatHex(rank.transport.address()));
            byte[] peer = HexFormat.of().parseHex(process.inputReader().readLine());

            assertThat(rank.transport.reaches(1, peer)).isFalse();
            assertThat(process.inputReader().readLine()).isEqualTo("out of reach");
        }
    }

    @Test
    @Needs(Tool.USER_NAMESPACES)
    void aFullFileSystemGivesAMessageAndSparesOpenRings(@TempDir Path directory) throws Exception {
        String mount = "mount -t tmpfs -o size=1m tmpfs \"$0\" && exec \"$@\"";
        start(List.of("unshare", "-rm", "sh", "-c", mount, directory.toString()), "fill", directory.toString());

        List<String> lines = process.inputReader().readAllLines();

        assertThat(process.waitFor()).as("%s", lines).isZero();
        assertThat(lines).hasSize(3);
        assertThat(lines.get(0)).startsWith("new ring: cannot take").contains(directory.toString(), "--shm-size");
        assertThat(lines.get(1)).isEqualTo("old ring: 1001");
        assertThat(lines.get(2)).startsWith("new rank: cannot take");
    }

    @Test
    void withoutNativeAccessTheAttributesNameTheFlag() throws IOException {
        start(List.of(), "attributes");

        assertThat(process.inputReader().readAllLines())
                .containsExactly(
                        "{available=yes, shared_memory=yes, single_copy=no: start java with --enable-native-access=ALL-UNNAMED}");
    }

    private void start(List<String> wrapper, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:-UsePerfData", "-cp", System.getProperty("java.class.path")));
        command.add(OtherProcess.class.getName());
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }
}
