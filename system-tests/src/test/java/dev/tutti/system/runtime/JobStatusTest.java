package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.JobStatus;
import dev.tutti.JobStatus.State;
import dev.tutti.Rendezvous;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.testing.Ports;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class JobStatusTest {
    private static final String WRONG_TAG =
            "Rank 1 waits for tag 8 from rank 0; a message with tag 7 from rank 0 is waiting.";

    @Test
    void theReportNamesWhatEachRankDoes() throws Exception {
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            if (world.rank() == 0) {
                Request reply = world.irecv(Data.empty(), 1, 9);
                world.send(Data.of(new int[2]), 1, 7);
                JobStatus status = await(job, State.COMPUTING, State.WAITING, State.LEFT);
                world.send(Data.empty(), 1, 8);
                reply.await();

                assertThat(status.findings()).containsExactly(WRONG_TAG);
                assertThat(status.ranks().get(0).pending())
                        .containsExactly(new JobStatus.Call(
                                "a message from rank 1 with tag 9 on the world", List.of(1), "", "", 0));
                JobStatus.Rank waiter = status.ranks().get(1);
                assertThat(waiter.unmatched()).containsExactly(new JobStatus.Unmatched(0, 7, 8, "the world"));
                assertThat(waiter.pending()).singleElement().satisfies(call -> {
                    assertThat(call.waitsFor()).containsExactly(0);
                    assertThat(call.source()).contains("(JobStatusTest.java:");
                });
                assertThat(status.ranks().get(2).state()).isEqualTo(JobStatus.State.LEFT);
            } else if (world.rank() == 1) {
                world.recv(Data.empty(), 0, 8);
                world.send(Data.empty(), 0, 9);
            }
        });
    }

    @Test
    void theReportOutlivesTheRankThatServed() throws Exception {
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            if (world.rank() == 0) {
                world.recv(Data.empty(), 1, 0);
                world.recv(Data.empty(), 2, 0);
                job.abort("on purpose");
                return;
            }
            world.send(Data.empty(), 0, 0);
            if (world.rank() == 1) {
                world.recv(Data.empty(), 2, 0);
            } else {
                JobStatus status = await(job, State.FAILED, State.WAITING, State.COMPUTING);
                world.send(Data.empty(), 1, 0);
                assertThat(status.toString()).contains("rank 0: has failed (it aborted the job: on purpose)");
            }
        });
    }

    @Test
    void aTimeoutCarriesTheReport() {
        assertThatThrownBy(() -> Jobs.separately(
                        2, rank -> Jobs.standard().set("job_timeout", rank == 1 ? "3s" : "60s"), job -> {
                            if (job.world().rank() == 1) {
                                wrongTag(job.world());
                            } else {
                                assertThatThrownBy(() -> wrongTag(job.world())).isInstanceOf(TuttiException.class);
                            }
                        }))
                .cause()
                .hasMessageContainingAll("job_timeout", WRONG_TAG, "0 -> 1 -> 0", "JobStatusTest.wrongTag(");
    }

    @Test
    void anInterruptOfTheCallerCarriesTheReport() throws Exception {
        CompletableFuture<Thread> waiter = new CompletableFuture<>();
        CompletableFuture<String> message = new CompletableFuture<>();
        Thread caller = Thread.ofPlatform().start(() -> {
            try {
                Jobs.standard().execute(2, world -> {
                    if (world.rank() == 0) {
                        waiter.complete(Thread.currentThread());
                        world.recv(Data.empty(), 1, 4);
                    } else {
                        new CountDownLatch(1).await();
                    }
                });
            } catch (TuttiException e) {
                message.complete(e.getMessage());
            }
        });
        Thread rank = waiter.get(60, TimeUnit.SECONDS);
        while (List.of(rank.getStackTrace()).stream()
                .noneMatch(frame -> frame.getMethodName().equals("await"))) {
            Thread.sleep(10);
        }
        caller.interrupt();
        assertThat(message.get(60, TimeUnit.SECONDS))
                .contains("was interrupted", "for a message from rank 1 with tag 4", "\nrank 1: ");
        caller.join();
    }

    @Test
    void aRankThatHasNotJoinedIsNamedAlsoByRanksThatDoNotServe() throws Exception {
        String address = Ports.freeAddress();
        Jobs.together(2, rank -> {
            Tutti.Builder builder = Tutti.builder()
                    .set("job_timeout", rank == 0 ? "60s" : "2s")
                    .rendezvous(new Rendezvous(rank, 3, address, "secret"));
            assertThatThrownBy(builder::join).hasMessageContaining("on rank 2 to join");
            if (rank == 1) {
                // Rank 0 goes on serving until the last rank has heard of the failure.
                assertThatThrownBy(builder.rendezvous(new Rendezvous(2, 3, address, "secret"))::join)
                        .isInstanceOf(TuttiException.class);
            }
        });
    }

    private static void wrongTag(Communicator world) {
        if (world.rank() == 0) {
            world.send(Data.empty(), 1, 7);
        } else {
            world.recv(Data.empty(), 0, 8);
        }
        world.barrier();
    }

    /** Asks until the ranks are in those states, and then once more, so that what they had sent has arrived. */
    private static JobStatus await(Job job, State... states) throws InterruptedException {
        while (!job.status().ranks().stream()
                .map(JobStatus.Rank::state)
                .toList()
                .equals(List.of(states))) {
            Thread.sleep(20);
        }
        return job.status();
    }
}
