package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks with no launcher that close their job and join again. */
@Timeout(120)
class RejoinTest {
    private static Tutti.Builder at(String address, int rank, int size) {
        return Jobs.standard().rendezvous(new Rendezvous(rank, size, address, "secret"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachRoundIsANewJobAlsoAfterAnAbort(boolean byFile, @TempDir Path folder) throws Exception {
        String address = byFile ? folder.resolve("rendezvous").toString() : Ports.freeAddress();
        Set<String> ids = ConcurrentHashMap.newKeySet();
        Jobs.together(3, rank -> {
            for (int round = 0; round < 3; round++) {
                try (Job job = at(address, rank, 3).join()) {
                    ids.add(job.id());
                    assertThat(job.world().allreduce(rank + round, Op.SUM)).isEqualTo(3 + 3 * round);
                    if (rank == 1 && round == 1) {
                        job.world().recv(Data.empty(), 0, 0);
                        job.world().recv(Data.empty(), 2, 0);
                        job.abort("it wants to start again");
                    } else if (round == 1) {
                        job.world().send(Data.empty(), 1, 0);
                    }
                }
            }
        });
        assertThat(ids).hasSize(3);
    }

    @Test
    @Tag("slow")
    void ranksThatComeEarlyWaitForTheLastToClose() throws Exception {
        String address = Ports.freeAddress();
        CountDownLatch gaveUp = new CountDownLatch(2);
        Jobs.together(3, rank -> {
            try (Job job = at(address, rank, 3).join()) {
                if (rank == 2) {
                    gaveUp.await();
                }
            }
            if (rank != 2) {
                try {
                    assertThatThrownBy(at(address, rank, 3).set("job_timeout", "500ms")::join)
                            .hasMessageContaining(rank == 0 ? "the other ranks to close the last job" : "job_timeout");
                } finally {
                    gaveUp.countDown();
                }
            }
            try (Job job = at(address, rank, 3).join()) {
                assertThat(job.world().allreduce(1, Op.SUM)).isEqualTo(3);
            }
        });
    }
}
