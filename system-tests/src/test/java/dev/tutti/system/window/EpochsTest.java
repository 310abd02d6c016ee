package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

class EpochsTest {
    private static Data longs(long... values) {
        return Data.of(values);
    }

    @EverySetup
    void aFenceCompletesEveryRanksPuts(Setup setup) {
        setup.run(3, 24, (world, exposed) -> {
            Window window = exposed.window();
            for (int round = 1; round <= setup.scaled(20); round++) {
                window.fence();
                for (int target = 0; target < 3; target++) {
                    window.put(
                            longs(100L * round + 10L * world.rank() + target),
                            target,
                            exposed.at(target, 8L * world.rank()));
                }
                window.fence();
                for (int origin = 0; origin < 3; origin++) {
                    assertThat(exposed.word(origin)).isEqualTo(100L * round + 10L * origin + world.rank());
                }
            }
        });
    }

    @EveryPath
    void aPostedWindowIsWrittenOnlyBetweenPostAndAwait(Setup setup) {
        setup.run(3, 8, (world, exposed) -> {
            Window window = exposed.window();
            int next = (world.rank() + 1) % 3;
            int previous = (world.rank() + 2) % 3;
            for (int round = 1; round <= setup.scaled(50); round++) {
                window.post(window.group().include(previous));
                window.start(window.group().include(next));
                window.put(longs(10L * round + world.rank()), next, 0);
                window.complete();
                if (round % 2 == 0) {
                    window.await();
                } else {
                    while (!window.test()) {
                        LockSupport.parkNanos(1_000);
                    }
                }
                assertThat(exposed.word(0)).isEqualTo(10L * round + previous);
            }
        });
    }

    @EveryPath
    void anExclusiveLockKeepsOutWritersAndReaders(Setup setup) {
        setup.run(4, 16, (world, exposed) -> countUnderLocks(setup, world, exposed.window()));
    }

    /** Each rank adds to two words of rank 0, one after the other and with no atomics, and checks that they agree. */
    static void countUnderLocks(Setup setup, Communicator world, Window window) {
        int rounds = setup.scaled(150);
        long[] words = new long[2];
        for (int i = 0; i < rounds; i++) {
            window.lock(0);
            window.rget(Data.of(words), 0, 0).await();
            window.put(longs(words[0] + 1), 0, 0);
            window.flush(0);
            LockSupport.parkNanos(1_000);
            window.put(longs(words[1] + 1), 0, 8);
            window.unlock(0);
            window.lockShared(0);
            window.get(Data.of(words), 0, 0);
            window.unlock(0);
            assertThat(words[0]).isEqualTo(words[1]);
        }
        world.barrier();
        window.lockShared(0);
        assertThat(window.fetchAndOp(0, 0, 0, Op.NO_OP)).isEqualTo((long) rounds * world.size());
        window.unlock(0);
    }

    @EverySetup
    void aPassiveTargetNeedNotCall(Setup setup) {
        CountDownLatch done = new CountDownLatch(1);
        int count = setup.scaled(400_000);
        setup.run(2, 8 * count, (world, exposed) -> {
            if (world.rank() == 1) {
                done.await();
                exposed.window().sync();
                assertThat(exposed.word(count - 1)).isEqualTo(2L * (count - 1));
                return;
            }
            long[] values = LongStream.range(0, count).toArray();
            long[] fetched = new long[count];
            long[] read = new long[count];
            Window window = exposed.window();
            window.lock(1);
            window.put(Data.of(values), 1, exposed.at(1, 0));
            window.flush(1);
            window.getAccumulate(Data.of(values), Data.of(fetched), 1, exposed.at(1, 0), Op.SUM);
            window.flushAll();
            window.get(Data.of(read), 1, exposed.at(1, 0));
            window.unlock(1);
            done.countDown();
            assertThat(Arrays.mismatch(fetched, values)).isEqualTo(-1);
            assertThat(Arrays.mismatch(
                            read, LongStream.of(values).map(value -> 2 * value).toArray()))
                    .isEqualTo(-1);
        });
    }

    @EveryPath
    void aLocalFlushFreesTheOriginsBuffer(Setup setup) {
        int count = setup.scaled(500_000);
        setup.run(2, 8 * count, (world, exposed) -> {
            Window window = exposed.window();
            long[] values = new long[count];
            window.lockAll();
            Arrays.fill(values, 7);
            window.put(Data.of(values), 1 - world.rank(), 0);
            if (world.rank() == 0) {
                window.flushLocal(1);
            } else {
                window.flushLocalAll();
            }
            Arrays.fill(values, -1);
            window.unlockAll();
            world.barrier();
            assertThat(IntStream.range(0, count)
                            .filter(i -> exposed.word(i) != 7)
                            .count())
                    .isZero();
        });
    }

    @EveryPath
    void thousandsOfAccessesInOneEpochAllComplete(Setup setup) {
        int count = setup.scaled(6000);
        setup.run(2, 16 * count, (world, exposed) -> {
            Window window = exposed.window();
            long[] values = LongStream.range(0, count).toArray();
            long[] read = new long[count];
            MemorySegment.copy(MemorySegment.ofArray(values), 0, exposed.memory(), 0, 8L * count);
            window.fence();
            for (int i = 0; i < count; i++) {
                window.get(Data.of(read, i, 1), 1 - world.rank(), 8L * i);
                window.put(Data.of(values, i, 1), 1 - world.rank(), 8L * (count + i));
            }
            window.closingFence();
            assertThat(read).isEqualTo(values);
            assertThat(exposed.memory().asSlice(8L * count).toArray(ValueLayout.JAVA_LONG))
                    .isEqualTo(values);
        });
    }

    @EveryPath
    void aTargetThatPollsItsMemorySeesAPut(Setup setup) {
        setup.run(2, 8, (world, exposed) -> {
            Window window = exposed.window();
            window.lockAll();
            if (world.rank() == 0) {
                window.accumulate(longs(5), 1, 0, Op.REPLACE);
            }
            while (world.rank() == 1 && exposed.word(0) == 0) {
                window.sync();
            }
            window.unlockAll();
            assertThat(exposed.word(0)).isEqualTo(5L * world.rank());
        });
    }

    @EveryTransport
    void displacementsCountTheTargetsOwnUnit(String transport) {
        Setup.over(transport).execute(2, world -> {
            double[][] rows = new double[2][2];
            Communicator parent = world.dup();
            Window window =
                    world.rank() == 0 ? parent.createWindow(Data.of(rows)) : parent.createWindow(Data.of(rows), 16);
            parent.close();
            window.fence();
            window.put(Data.of(new double[] {1, 2}), 1 - world.rank(), 1);
            window.put(Data.of(new double[] {9}), Communicator.NULL_RANK, 0);
            window.free();
            assertThat(rows)
                    .isEqualTo(world.rank() == 0 ? new double[][] {{0, 1}, {2, 0}} : new double[][] {{0, 0}, {1, 2}});
            assertThat(List.of(window.unit(0), window.unit(1))).containsExactly(8, 16);
            assertThat(window.bytes(1)).isEqualTo(32);
        });
    }

    @EveryTransport
    void aRankAloneHasEveryKindOfWindow(String transport) {
        for (Setup.Kind kind : Setup.Kind.values()) {
            new Setup(transport, kind).run(1, 8, (_, exposed) -> {
                exposed.window().lock(0);
                assertThat(exposed.window().fetchAndOp(3, 0, exposed.at(0, 0), Op.SUM))
                        .isZero();
                exposed.window().unlock(0);
                assertThat(exposed.word(0)).isEqualTo(3);
            });
        }
    }
}
