package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Op;
import dev.tutti.Tutti;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class JobsAtOnceTest {
    private static final int JOBS = 4;
    private static final int RANKS = 3;

    @Test
    void jobsInOneJvmKeepTheirOwnMessagesAndOneFailsAlone() throws Exception {
        CyclicBarrier allRunning = new CyclicBarrier(JOBS * RANKS);
        List<Future<List<Integer>>> jobs = new ArrayList<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int job = 0; job < JOBS; job++) {
                int number = job;
                Tutti.Builder builder = Tutti.builder()
                        .set("transport", job % 2 == 0 ? "shm" : "tcp")
                        .set("coll_tuned_allreduce_algorithm", String.valueOf(job + 1));
                jobs.add(threads.submit(() -> builder.run(RANKS, world -> {
                    allRunning.await();
                    int total = 0;
                    for (int round = 0; round < 100; round++) {
                        total += world.allreduce(number, Op.SUM);
                        if (number == 0 && world.rank() == 2) {
                            throw new IllegalStateException("out of cheese");
                        }
                    }
                    return total;
                })));
            }
        }

        assertThatThrownBy(jobs.getFirst()::get).hasRootCauseMessage("out of cheese");
        for (int job = 1; job < JOBS; job++) {
            assertThat(jobs.get(job).get()).isEqualTo(Collections.nCopies(RANKS, 100 * RANKS * job));
        }
    }
}
