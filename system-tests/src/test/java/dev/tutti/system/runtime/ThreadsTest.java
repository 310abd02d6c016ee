package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThreadsTest {
    @BothTransports
    void manyVirtualThreadsOfOneRankTalkAtOnce(String transport) {
        Jobs.over(transport)
                .execute(
                        2,
                        world -> Jobs.together(Executors.newVirtualThreadPerTaskExecutor(), 100, tag -> {
                            int other = 1 - world.rank();
                            int[] got = new int[tag % 10 == 0 ? 100_000 : 1];
                            for (int round = 0; round < 20; round++) {
                                int[] mine = new int[got.length];
                                mine[mine.length - 1] = tag * 100 + round;
                                world.sendrecv(Data.of(mine), other, tag, Data.of(got), other, tag);
                                assertThat(got[got.length - 1]).isEqualTo(tag * 100 + round);
                            }
                        }));
    }

    @BothTransports
    void threadsWithConfinedMemoryRunCollectivesSideBySide(String transport) {
        Jobs.over(transport).execute(3, world -> {
            List<Communicator> copies = List.of(world.dup(), world.dup(), world.dup());
            Jobs.together(copies.size(), thread -> {
                for (int round = 0; round < 30; round++) {
                    try (Arena arena = Arena.ofConfined()) {
                        long[] values = new long[round % 2 == 0 ? 3 : 50_000];
                        Arrays.fill(values, thread + round);
                        MemorySegment memory = arena.allocateFrom(ValueLayout.JAVA_LONG, values);
                        copies.get(thread).allreduce(Data.of(memory, Datatype.LONG), Op.SUM);
                        assertThat(Arrays.stream(memory.toArray(ValueLayout.JAVA_LONG))
                                        .distinct())
                                .containsExactly(3L * (thread + round));
                    }
                }
            });
        });
    }

    @Test
    void nonBlockingCallsRefuseConfinedMemory() {
        Jobs.standard().execute(1, world -> {
            try (Arena arena = Arena.ofConfined()) {
                Data data = Data.of(arena.allocate(8));
                List<Runnable> calls = List.of(
                        () -> world.isend(data, 0, 0),
                        () -> world.irecv(data, 0, 0),
                        () -> world.start(Collective.bcast(data, 0)),
                        () -> world.persistent(Collective.bcast(data, 0)));
                calls.forEach(call -> assertThatThrownBy(call::run)
                        .isInstanceOf(BadArgumentException.class)
                        .hasMessageContaining("Arena.ofShared()"));
            }
        });
    }

    @BothTransports
    void aFutureCompletesWithNoFurtherCallAndItsDependentMayCall(String transport) {
        Jobs.over(transport).execute(3, world -> {
            double[] values = new double[200_000];
            values[199_999] = world.rank();
            double result = world.start(Collective.allreduce(Data.of(values), Op.SUM))
                    .future()
                    .thenApply(_ -> {
                        world.allreduce(Data.of(values), Op.SUM);
                        return values[199_999];
                    })
                    .get(60, TimeUnit.SECONDS);
            assertThat(result).isEqualTo(9);
        });
    }

    @BothTransports
    void aLongSendEndsWhileItsRankIsAway(String transport) {
        CountDownLatch received = new CountDownLatch(1);
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                Request send = world.isend(Data.of(new byte[8 << 20]), 1, 0);
                assertThat(received.await(60, TimeUnit.SECONDS)).isTrue();
                send.await();
            } else {
                world.recv(Data.of(new byte[8 << 20]), 0, 0);
                received.countDown();
            }
        });
    }

    @Test
    void persistentCollectivesMayStartInADifferentOrderOnEachRank() {
        Jobs.standard().execute(3, world -> {
            int[][] values = new int[3][1];
            List<PersistentRequest> requests = IntStream.range(0, 3)
                    .mapToObj(i -> world.persistent(Collective.allreduce(Data.of(values[i]), Op.SUM)))
                    .toList();
            for (int round = 0; round < 5; round++) {
                for (int i = 0; i < 3; i++) {
                    int which = (i + world.rank()) % 3;
                    values[which][0] = which + round;
                    requests.get(which).start();
                }
                Request.awaitAll(requests);
                assertThat(values).isDeepEqualTo(new int[][] {{3 * round}, {3 * round + 3}, {3 * round + 6}});
            }
            requests.getFirst().close();
            assertThatThrownBy(requests.getFirst()::start).hasMessageContaining("closed");
        });
    }

    @Test
    void sixtyFourRanksShareTwoCores() {
        assertThat(Jobs.standard().run(64, world -> {
                    int[] sum = {world.rank()};
                    world.allreduce(Data.of(sum), Op.SUM);
                    return sum[0];
                }))
                .hasSize(64)
                .containsOnly(63 * 64 / 2);
    }
}
