package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Ranks that send more than their credit covers before anything is received. */
class BacklogTest {
    /** Of 8 KiB each, so that a credit of 1 MiB covers fewer than 128. */
    private static final int LONGS = 1024;

    @BothTransports
    void ranksThatAllSendFirstFinish(String transport) {
        for (int size : new int[] {1, 3}) {
            Jobs.over(transport).execute(size, world -> {
                send(world, (world.rank() + 1) % size, 20_000, 1);
                receive(world, (world.rank() + size - 1) % size, 20_000, 1);
            });
        }
    }

    @BothTransports
    void sendsPastTheBoundOnOffersDoNotBlockAnotherCommunicator(String transport) {
        // Of 16 ranks, each may have 16,384 offers unanswered.
        int count = 30_000;
        Jobs.over(transport).execute(16, world -> {
            Communicator control = world.dup();
            for (boolean synchronous : new boolean[] {false, true}) {
                if (world.rank() == 0) {
                    List<Request> sends = new ArrayList<>();
                    for (int i = 0; i < count; i++) {
                        Data data = Data.of(new long[] {i});
                        sends.add(synchronous ? world.issend(data, 1, i) : world.isend(data, 1, i));
                    }
                    assertThat(sends.getLast().test() && synchronous).isFalse();
                    control.send(Data.empty(), 1, 0);
                    Request.awaitAll(sends);
                } else if (world.rank() == 1) {
                    control.recv(Data.empty(), 0, 0);
                    long[] values = new long[count];
                    List<Request> receives = new ArrayList<>();
                    for (int i = count - 1; i >= 0; i--) {
                        receives.add(world.irecv(Data.of(values, i, 1), 0, i));
                    }
                    Request.awaitAll(receives);
                    long[] expected = new long[count];
                    Arrays.setAll(expected, i -> i);
                    assertThat(values).isEqualTo(expected);
                }
            }
        });
    }

    @Test
    void aReceiverThatOnlyProbesLetsItsSenderGoOn() {
        Jobs.standard().execute(2, world -> {
            if (world.rank() == 0) {
                send(world, 1, 200, LONGS);
                world.send(Data.empty(), 1, 1);
            } else {
                while (world.iprobe(0, 1).isEmpty()) {
                    Thread.sleep(1);
                }
                receive(world, 0, 200, LONGS);
                world.recv(Data.empty(), 0, 1);
            }
        });
    }

    @BothTransports
    void aReceiverThatComputesHoldsNoMoreThanTheCreditAlsoAfterALoan(String transport) {
        AtomicInteger sent = new AtomicInteger();
        CountDownLatch repaid = new CountDownLatch(1);
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                send(world, 1, 1000, LONGS);
                world.barrier();
                send(world, 1, 3000, LONGS);
                repaid.await();
                for (int i = 0; i < 300; i++) {
                    world.send(Data.of(new long[LONGS]), 1, 1);
                    sent.incrementAndGet();
                }
            } else {
                world.barrier();
                receive(world, 0, 1000, LONGS);
                receive(world, 0, 3000, LONGS);
                repaid.countDown();
                Thread.sleep(400);
                assertThat(sent).hasValueLessThan(128);
                for (int i = 0; i < 300; i++) {
                    world.recv(Data.of(new long[LONGS]), 0, 1);
                }
            }
        });
    }

    @Test
    void atTheLimitASenderWaitsForAReceiverWhoseOtherThreadComputes() {
        Jobs.over("tcp").set("job_backlog_limit", "1MiB").execute(2, world -> {
            if (world.rank() == 0) {
                send(world, 1, 400, LONGS);
                world.send(Data.empty(), 1, 1);
            } else {
                CompletableFuture<?> listener = CompletableFuture.runAsync(() -> world.recv(Data.empty(), 0, 1));
                Thread.sleep(3500);
                receive(world, 0, 400, LONGS);
                listener.join();
            }
        });
    }

    private static void send(Communicator world, int destination, int count, int longs) {
        long[] message = new long[longs];
        for (int i = 0; i < count; i++) {
            Arrays.fill(message, i);
            world.send(Data.of(message), destination, 0);
        }
    }

    private static void receive(Communicator world, int source, int count, int longs) {
        long[] message = new long[longs];
        int right = 0;
        for (int i = 0; i < count; i++) {
            world.recv(Data.of(message), source, 0);
            right += message[0] == i && message[longs - 1] == i ? 1 : 0;
        }
        assertThat(right).isEqualTo(count);
    }
}
