package dev.tutti.system.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.coll.shm.ShmCollComponent;
import dev.tutti.testkit.Conformance;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShmComponentTest {
    private static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }

    /** Returns the bits of a sum that tell in which order it was taken: shm's, from the left, gives 1. */
    private static double telltaleSum(Communicator communicator) {
        return telltaleSum(communicator, 1);
    }

    private static double telltaleSum(Communicator communicator, int count) {
        double[] sum = new double[count];
        sum[0] = new double[] {1e16, 1, -1e16, 1}[communicator.rank()];
        communicator.allreduce(Data.of(sum), Op.SUM);
        return sum[0];
    }

    @TestFactory
    List<DynamicTest> conformsWithSlotsSoSmallThatMostCallsWrapRound() {
        return Conformance.of(new ShmCollComponent())
                .set("coll_shm_slot_size", "1000")
                .seed(9)
                .tests();
    }

    @ParameterizedTest
    @CsvSource({"2, 20us, 1ms", "2, 0, 0", "5, 0, 0", "5, 0, 1ms"})
    void ranksThatRunAheadOrSleepNeitherOverwriteASlotNorMissAWakeUp(int size, String spin, String yield) {
        job().set("job_spin", spin)
                .set("job_yield", yield)
                .set("coll_shm_slot_size", "4KiB")
                .execute(size, world -> {
                    Random common = new Random(1);
                    Random own = new Random(world.rank());
                    for (long call = 0; call < 3_000; call++) {
                        int root = (int) (call / 40 % size);
                        long[] values = new long[common.nextInt(4) == 0 ? common.nextInt(6_000) : common.nextInt(8)];
                        long base = call;
                        Arrays.setAll(values, i -> base * (world.rank() + 1) + i);
                        if (own.nextInt(100) == 0) {
                            LockSupport.parkNanos(100_000);
                        }
                        long factor = size * (size + 1L) / 2;
                        int terms = size;
                        switch ((int) (call / 20 % 3)) {
                            case 0 -> {
                                world.bcast(Data.of(values), root);
                                factor = root + 1L;
                                terms = 1;
                            }
                            case 1 -> world.allreduce(Data.of(values), Op.SUM);
                            default -> {
                                world.reduce(Data.of(values), Op.SUM, root);
                                factor = world.rank() == root ? factor : world.rank() + 1;
                                terms = world.rank() == root ? size : 1;
                            }
                        }
                        for (int i = 0; i < values.length; i++) {
                            if (values[i] != call * factor + (long) i * terms) {
                                throw new AssertionError("call " + call + ", element " + i + " is " + values[i]);
                            }
                        }
                    }
                });
    }

    @Test
    void aUsersChoiceGoesToTunedUnlessTheyRaiseShm() {
        Tutti.Builder forced = job().set("coll_tuned_allreduce_algorithm", "recursive_doubling");
        assertThat(job().run(4, ShmComponentTest::telltaleSum)).containsOnly(1.0);
        assertThat(forced.run(4, ShmComponentTest::telltaleSum)).containsOnly(0.0);
        assertThat(forced.set("coll_shm_priority", "51").run(4, ShmComponentTest::telltaleSum))
                .containsOnly(1.0);
    }

    @Test
    void onlyTheCallsThatARuleMatchesGoToTuned(@TempDir Path folder) throws IOException {
        Path rules = Files.writeString(folder.resolve("rules"), "1  2 1  4 2  0 0 0 0  16 3 0 0");
        job().set("coll_tuned_dynamic_rules_filename", rules.toString()).execute(4, world -> {
            assertThat(telltaleSum(world, 1)).isEqualTo(1.0);
            assertThat(telltaleSum(world, 2)).isEqualTo(0.0);
        });
    }

    /** Rank 1 makes both calls during the set-up, and rank 0 its second after it. */
    @Test
    void aCallThatTunedInsistsOnDoesNotOvertakeOneThatIsHeldForTheSetUp() {
        job().set("coll_shm_memory_limit", "0")
                .set("coll_tuned_allreduce_algorithm", "recursive_doubling")
                .execute(2, world -> {
                    int[] value = {world.rank() == 0 ? 7 : 0};
                    int[] sum = {1};
                    Collective held = Collective.bcast(Data.of(value), 0);
                    Collective insisted = Collective.allreduce(Data.of(sum), Op.SUM);
                    if (world.rank() == 0) {
                        world.recv(Data.empty(), 1, 0);
                        world.start(held).await();
                        world.start(insisted).await();
                    } else {
                        List<Request> requests = List.of(world.start(held), world.start(insisted));
                        world.send(Data.empty(), 0, 0);
                        requests.forEach(Request::await);
                    }
                    assertThat(value).containsExactly(7);
                    assertThat(sum).containsExactly(2);
                });
    }

    @Test
    void communicatorsPastTheMemoryLimitFallToTunedAndClosingOneMakesRoom() {
        job().set("coll_shm_memory_limit", "11MiB").execute(4, world -> {
            List<Communicator> copies = new ArrayList<>();
            LongStream.range(0, 4).forEach(_ -> copies.add(world.dup()));
            assertThat(copies.stream().limit(3).map(ShmComponentTest::telltaleSum))
                    .containsExactly(1.0, 1.0, 0.0);
            copies.getFirst().close();
            assertThat(telltaleSum(copies.getLast())).isEqualTo(1.0);
        });
    }

    @ParameterizedTest
    @CsvSource({"0, true", "0, false", "2, true", "2, false"})
    void ranksThatMixFormsInTheirFirstCallAreTold(int odd, boolean oddBlocks) {
        assertThatThrownBy(() -> job().execute(3, world -> {
                    CallForm form = (world.rank() == odd) == oddBlocks ? CallForm.BLOCKING : CallForm.PERSISTENT;
                    form.run(world, Collective.barrier());
                }))
                .hasMessageContaining("only one of them is persistent");
    }

    @ParameterizedTest
    @CsvSource({"2, always", "2, never", "3, always", "4, never"})
    void slotsThatChangeHandsBetweenAnyTwoKindsOfCallKeepEveryValue(int size, String handBack) {
        job().set("coll_shm_slot_size", "8KiB")
                .set("transport_shm_hand_back", handBack)
                .execute(size, world -> {
                    Random common = new Random(size);
                    int rank = world.rank();
                    for (int call = 0; call < 1_500; call++) {
                        int count = 1 + common.nextInt(common.nextBoolean() ? 40 : 3_000);
                        int root = common.nextInt(size);
                        long base = (long) call << 32;
                        long[] sent = new long[size * count];
                        Arrays.setAll(sent, i -> base + (long) i * size + rank);
                        long[] got = new long[size * count];
                        IntToLongFunction expected = switch (common.nextInt(5)) {
                            case 0 -> {
                                world.alltoall(Data.of(sent), Data.of(got));
                                yield i -> base + ((long) rank * count + i % count) * size + i / count;
                            }
                            case 1 -> {
                                world.allgather(Data.of(sent, 0, count), Data.of(got));
                                yield i -> base + (long) (i % count) * size + i / count;
                            }
                            case 2 -> {
                                world.allreduce(Data.of(sent), Data.of(got), Op.MAX);
                                yield i -> base + (long) i * size + size - 1;
                            }
                            case 3 -> {
                                world.scatter(Data.of(sent), Data.of(got, 0, count), root);
                                yield i -> i < count ? base + ((long) rank * count + i) * size + root : 0;
                            }
                            default -> {
                                world.bcast(Data.of(rank == root ? sent : got), root);
                                yield i -> rank == root ? 0 : base + (long) i * size + root;
                            }
                        };
                        Arrays.setAll(sent, expected);
                        assertThat(Arrays.mismatch(got, sent))
                                .as("call %d", call)
                                .isEqualTo(-1);
                    }
                });
    }

    @Test
    void aTimeoutNamesEveryRankThatHasNotCome() {
        CountDownLatch told = new CountDownLatch(1);
        job().set("job_timeout", "3s").execute(4, world -> {
            world.barrier();
            if (world.rank() == 2) {
                try {
                    assertThatThrownBy(world::barrier).hasMessageContaining("ranks 0, 1, 3 in barrier");
                } finally {
                    told.countDown();
                }
            }
            told.await();
        });
    }

    @Test
    void aRankInTheWrongCallCannotSpoilWhatTwoOthersExchange() {
        CountDownLatch written = new CountDownLatch(1);
        CountDownLatch strayed = new CountDownLatch(1);
        job().execute(3, world -> {
            Data blocks = Data.of(new long[3 * 512]);
            for (int lap = 0; lap < 8; lap++) {
                world.alltoall(blocks);
            }
            long[] values = new long[3 * 512];
            Arrays.fill(values, world.rank());
            if (world.rank() == 1) {
                world.bcast(Data.of(values), 1);
                written.countDown();
            } else if (world.rank() == 0) {
                written.await();
                assertThatThrownBy(() -> world.alltoall(Data.of(values))).isInstanceOf(TuttiException.class);
                strayed.countDown();
            } else {
                strayed.await();
                Throwable failure = catchThrowable(() -> world.bcast(Data.of(values), 1));
                assertThat(failure instanceof TuttiException
                                || Arrays.stream(values).allMatch(value -> value == 1))
                        .isTrue();
            }
        });
    }

    @Test
    void ranksThatWaitInVainOnConfinedMemoryAreToldWhileAnotherThreadSleeps() {
        assertThatThrownBy(() -> job().execute(2, world -> {
                    Communicator other = world.dup();
                    world.barrier();
                    Thread.ofPlatform()
                            .daemon()
                            .start(() -> assertThatThrownBy(() -> other.recv(Data.empty(), 1 - world.rank(), 0)));
                    LockSupport.parkNanos(50_000_000);
                    try (Arena arena = Arena.ofConfined()) {
                        world.bcast(Data.of(arena.allocate(8)), 1 - world.rank());
                    }
                }))
                .hasMessageContaining("bcast: root");
    }

    @Test
    void ranksThatWaitForEachOtherInVainAreTold() {
        assertThatThrownBy(() -> job().execute(2, world -> {
                    world.barrier();
                    world.bcast(Data.of(new int[1]), 1 - world.rank());
                }))
                .hasMessageContaining("bcast: root");
        assertThatThrownBy(() -> job().execute(2, world -> {
                    world.barrier();
                    if (world.rank() == 0) {
                        world.barrier();
                    } else {
                        world.persistent(Collective.barrier()).start().await();
                    }
                }))
                .hasMessageContaining("only one of them is persistent");
    }
}
