package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RendezvousTest {
    private static Job join(int rank, int size, String address, String secret) {
        return Jobs.standard()
                .rendezvous(new Rendezvous(rank, size, address, secret))
                .join();
    }

    private static int sumAndLeave(Job job) {
        try (job) {
            int[] sum = {job.world().rank() + 1};
            job.world().allreduce(Data.of(sum), Op.SUM);
            return sum[0];
        }
    }

    private static CompletableFuture<Job> joinLater(int rank, String address) {
        return CompletableFuture.supplyAsync(() -> join(rank, 2, address, "secret"), task -> new Thread(task).start());
    }

    @Test
    void aProgramStartedAloneIsAWorldOfOne() {
        try (Job job = Tutti.join()) {
            assertThat(job.world().size()).isEqualTo(1);
            assertThat(job.self().size()).isEqualTo(1);
            assertThat(sumAndLeave(job)).isEqualTo(1);
        }
    }

    @Test
    void ranksMayStartBeforeTheOneThatServes() throws Exception {
        String address = Ports.freeAddress();
        Jobs.together(3, rank -> {
            Thread.sleep(rank == 0 ? 300 : 0);
            assertThat(sumAndLeave(join(rank, 3, address, "secret"))).isEqualTo(6);
        });
    }

    @Test
    void strangersAreTurnedAwayAndTheJobStarts() throws Exception {
        String address = Ports.freeAddress();
        CompletableFuture<Job> first = joinLater(0, address);
        assertThatThrownBy(() -> join(1, 2, address, "guess")).hasMessageContaining("TUTTI_SECRET");
        assertThatThrownBy(() -> join(1, 3, address, "secret")).hasMessageContaining("the job has 2");
        List<Socket> strangers = new ArrayList<>();
        try {
            for (int i = 0; i < 100; i++) {
                strangers.add(new Socket(
                        InetAddress.getLoopbackAddress(),
                        Integer.parseInt(address.substring(address.indexOf(':') + 1))));
                strangers.getLast().getOutputStream().write(PointToPointTest.pattern(i % 10 == 0 ? 500 : i % 50, i));
            }
            try (Job second = join(1, 2, address, "secret");
                    Job job = first.get(60, TimeUnit.SECONDS)) {
                assertThatThrownBy(() -> join(1, 2, address, "secret")).hasMessageContaining("in the job already");
                Jobs.together(
                        2,
                        rank -> assertThat(sumAndLeave(rank == 0 ? job : second))
                                .isEqualTo(3));
            }
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    @Test
    void oneThreadCanCloseTheServingRankFirst() throws Exception {
        String address = Ports.freeAddress();
        CompletableFuture<Job> first = joinLater(0, address);
        try (Job second = join(1, 2, address, "secret")) {
            first.get(60, TimeUnit.SECONDS).close();
            assertThatThrownBy(second.world()::barrier).hasMessageContaining("Rank 0 is gone: it has left");
        }
    }

    @Test
    void joiningEndsAtTheTimeout() throws IOException {
        for (int rank = 0; rank < 2; rank++) {
            Tutti.Builder builder = Tutti.builder()
                    .set("job_timeout", "300ms")
                    .rendezvous(new Rendezvous(rank, 2, Ports.freeAddress(), "secret"));
            assertThatThrownBy(builder::join)
                    .hasMessageContainingAll("job_timeout", rank == 0 ? "on rank 1 to join" : "to answer");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "localhost:0", "localhost:70000", "::1:7000", "tcp://localhost:7000", ""})
    void aMalformedAddressIsRefused(String address) {
        assertThatThrownBy(() -> join(1, 2, address, "secret"))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("host:port");
    }
}
