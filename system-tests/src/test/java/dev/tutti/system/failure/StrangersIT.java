package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.system.Command;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@Needs(Tool.SS)
class StrangersIT {
    private final List<Socket> strangers = new ArrayList<>();

    @Test
    void strangersAtEveryPortOfARunningJobNeitherStopItNorKeepItFromRecovering() throws IOException {
        try (Ranks job = Ranks.local(3, _ -> Ranks.java(Survivor.class).env("TUTTI_MCA_transport", "tcp"))) {
            job.await("team [0, 1, 2]", 0, 1, 2);
            List<Integer> ports = portsOf(job);
            // The coordinator, and each rank's transport and standby coordinator.
            assertThat(ports).hasSize(7);
            for (int port : ports) {
                visit(port, new Random(7));
                Tutti.Builder otherJob = Tutti.builder()
                        .set("job_timeout", "200ms")
                        .rendezvous(new Rendezvous(1, 3, "127.0.0.1:" + port, "another job's"));
                assertThatThrownBy(otherJob::join).isInstanceOf(TuttiException.class);
            }
            job.signal("KILL", 0);
            job.await("team [1, 2]", 1, 2);
            job.finish(1);
            for (int rank = 1; rank < 3; rank++) {
                assertThat(job.result(rank).succeeded().lines())
                        .endsWith("team [0, 1, 2]", "lost 0", "team [1, 2]", "done");
            }
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    /** More than a port holds: some say nothing, some stop half way, some talk garbage, and some then reset. */
    private void visit(int port, Random random) throws IOException {
        for (int i = 0; i < 120; i++) {
            Socket stranger = new Socket(InetAddress.getLoopbackAddress(), port);
            strangers.add(stranger);
            byte[] garbage = new byte[i % 4 == 3 ? 500 : i % 4 * random.nextInt(20)];
            random.nextBytes(garbage);
            stranger.getOutputStream().write(garbage);
            if (i % 10 == 0) {
                stranger.setSoLinger(true, 0);
                stranger.close();
            }
        }
    }

    private static List<Integer> portsOf(Ranks job) {
        return Command.of("ss", "-Hlnpt").run().succeeded().lines().stream()
                .filter(line -> IntStream.range(0, 3).anyMatch(rank -> line.contains("pid=" + job.pid(rank) + ",")))
                .map(line -> Integer.parseInt(line.replaceFirst(".*127\\.0\\.0\\.1]?:(\\d+) .*", "$1")))
                .toList();
    }
}
