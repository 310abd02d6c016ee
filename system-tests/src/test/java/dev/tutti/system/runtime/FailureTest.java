package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.SharedFile;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureTest {
    @BothTransports
    void theCallAfterARankHasLeftNamesItAndTheCallsBeforeSucceed(String transport) throws Exception {
        for (int run = 0; run < 5; run++) {
            Jobs.separately(3, _ -> Jobs.over(transport), job -> {
                Communicator world = job.world();
                for (int call = 0; call < 4; call++) {
                    int[] sum = {1};
                    world.allreduce(Data.of(sum), Op.SUM);
                    assertThat(sum).containsExactly(3);
                }
                if (world.rank() != 2) {
                    assertThatThrownBy(() -> world.allreduce(Data.of(new int[1]), Op.SUM))
                            .isInstanceOfSatisfying(
                                    RankFailedException.class,
                                    e -> assertThat(e.rank()).isEqualTo(2))
                            .hasMessageContaining("Rank 2 is gone");
                }
            });
        }
    }

    @BothTransports
    void whatARankSentBeforeItLeftArrivesAndThenEveryWaitForItThrows(String transport) {
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 1) {
                for (int i = 0; i < 50; i++) {
                    world.send(Data.of(new int[] {i}), 0, 0);
                }
                return;
            }
            assertThatThrownBy(() -> world.probe(1, 99)).isInstanceOf(RankFailedException.class);
            assertThat(world.iprobe(1, 99)).isEmpty();
            int[] got = new int[1];
            for (int i = 0; i < 50; i++) {
                world.recv(Data.of(got), 1, 0);
                assertThat(got).containsExactly(i);
            }
            assertThatThrownBy(() -> world.recv(Data.of(got), Communicator.ANY_SOURCE, 0))
                    .isInstanceOf(RankFailedException.class);
            assertThatThrownBy(() -> world.send(Data.of(got), 1, 0)).isInstanceOf(RankFailedException.class);
        });
    }

    @ParameterizedTest
    @CsvSource({"100, 90", "100, 110", "100, 0", "1000000, 90", "100, 1000000", "1000000, 999999"})
    void aRankThatExpectsAnotherCountThrowsWithBothSizes(int sent, int expected) {
        for (String transport : List.of("shm", "tcp")) {
            for (int callsBefore = 0; callsBefore < 2; callsBefore++) {
                boolean warm = callsBefore > 0;
                assertThatThrownBy(() -> Jobs.over(transport).execute(3, world -> {
                            if (warm) {
                                world.barrier();
                            }
                            world.bcast(Data.of(new int[world.rank() == 1 ? expected : sent]), 0);
                            world.barrier();
                        }))
                        .isInstanceOf(TruncationException.class)
                        .hasMessageContainingAll(" " + 4 * sent + " B", " " + 4 * expected + " B");
            }
        }
    }

    @BothTransports
    void ranksWhoseSizesChooseDifferentAlgorithmsDoNotHang(String transport) {
        for (int odd = 0; odd < 5; odd++) {
            int oddRank = odd;
            assertThatThrownBy(() -> Jobs.over(transport).execute(5, world -> {
                        world.allreduce(Data.of(new double[world.rank() == oddRank ? 1 << 19 : 1]), Op.SUM);
                    }))
                    .hasMessageContainingAll(" 8 B", " 4194304 B");
        }
    }

    @BothTransports
    void differentCallsRootsAndTypesAreNamed(String transport) {
        assertThatThrownBy(() -> Jobs.over(transport).execute(2, world -> {
                    world.run(
                            world.rank() == 0
                                    ? Collective.barrier()
                                    : Collective.allreduce(Data.of(new int[0]), Op.SUM));
                }))
                .hasMessageContainingAll("called barrier", "called allreduce");
        assertThatThrownBy(() -> Jobs.over(transport).execute(2, world -> {
                    world.bcast(world.rank() == 0 ? Data.of(new int[1]) : Data.of(new float[1]), 0);
                }))
                .hasMessageContainingAll("gave float", "gave int");
        assertThatThrownBy(() -> Jobs.over(transport).execute(2, world -> {
                    world.allreduce(world.rank() == 0 ? Data.of(new int[1]) : Data.of(new byte[4]), Op.SUM);
                }))
                .hasMessageContainingAll("gave byte", "gave int");
        assertThatThrownBy(() -> Jobs.over(transport).execute(2, world -> {
                    world.bcast(Data.of(new int[1]), world.rank());
                    world.recv(Data.empty(), 1 - world.rank(), 0);
                }))
                .hasMessageContaining("root");
    }

    @BothTransports
    void anOpThatThrowsFailsItsCommunicatorOnEveryRankAndNoOther(String transport) {
        Jobs.over(transport).execute(4, world -> {
            Communicator doomed = world.dup();
            Op op = Op.ofInts((_, _) -> {
                throw new ArithmeticException("bad sum");
            });
            assertThatThrownBy(() -> {
                        doomed.reduce(Data.of(new int[100_000]), op, 2);
                        doomed.barrier();
                    })
                    .isInstanceOf(TuttiException.class)
                    .hasMessageContaining("bad sum");
            assertThatThrownBy(doomed::barrier).isInstanceOf(CommunicatorFailedException.class);
            int[] sum = {1};
            world.allreduce(Data.of(sum), Op.SUM);
            assertThat(sum).containsExactly(4);
        });
    }

    /** Rank 0 gives up its second call, while rank 1 is in or before its first. No rank leaves, and no wait times out. */
    @ParameterizedTest
    @CsvSource({"shm, true", "shm, false", "tcp, true", "tcp, false"})
    void aFailureReachesARankThatStartsPersistentCallsInAnotherOrder(String transport, boolean startedBefore) {
        CyclicBarrier both = new CyclicBarrier(2);
        Jobs.over(transport).set("job_timeout", "0").execute(2, world -> {
            // A communicator's first call waits for all ranks, which set up their shared memory in it.
            world.barrier();
            PersistentRequest sum = world.persistent(Collective.allreduce(Data.of(new int[1]), Op.SUM));
            PersistentRequest toOne = world.persistent(Collective.bcast(Data.of(new int[1]), 0));
            PersistentRequest toZero = world.persistent(Collective.bcast(Data.of(new int[1]), 1));
            Communicator aside = world.dup();
            if (world.rank() == 0) {
                toOne.start().await();
                toZero.start();
                aside.barrier();
                toZero.close();
                aside.barrier();
            } else {
                if (startedBefore) {
                    sum.start();
                }
                aside.barrier();
                aside.barrier();
                assertThatThrownBy(() -> (startedBefore ? sum : sum.start()).await())
                        .isInstanceOf(CommunicatorFailedException.class)
                        .hasMessageContaining("closed while it ran");
            }
            assertThatThrownBy(world::barrier).isInstanceOf(CommunicatorFailedException.class);
            both.await();
        });
    }

    @Test
    void anOpCannotCallTheLibrary() {
        assertThatThrownBy(() -> Jobs.over("tcp").execute(2, world -> {
                    world.allreduce(Data.of(new int[100_000]), Op.ofInts((a, _) -> {
                        world.barrier();
                        return a;
                    }));
                }))
                .hasMessageContaining("An op must not call Tutti");
    }

    @Test
    void anExceptionInOneRankFailsTheOthersAndReachesTheCaller() {
        IllegalStateException thrown = new IllegalStateException("no data");
        Set<Integer> blamed = ConcurrentHashMap.newKeySet();
        assertThatThrownBy(() -> Jobs.standard().execute(4, world -> {
                    try {
                        world.barrier();
                        switch (world.rank()) {
                            case 0, 1 -> world.recv(Data.empty(), 1 - world.rank(), 0);
                            case 2 -> throw thrown;
                            default -> Thread.sleep(1_000_000);
                        }
                    } catch (RankFailedException e) {
                        blamed.add(e.rank());
                        throw e;
                    }
                }))
                .isInstanceOf(RankFailedException.class)
                .hasMessageContaining("Rank 2 failed")
                .cause()
                .isSameAs(thrown);
        assertThat(blamed).containsExactly(2);
    }

    @Test
    void aRanksFailedAssertionIsThrownAsItIsAndNamesTheRank() {
        AssertionError failed = new AssertionError("expected 3");
        assertThatThrownBy(() -> Jobs.standard().execute(3, world -> {
                    if (world.rank() == 2) {
                        throw failed;
                    }
                    world.barrier();
                }))
                .isSameAs(failed)
                .hasSuppressedException(new RankFailedException(2, "Rank 2 failed."));
    }

    @BothTransports
    void anInterruptEndsAWaitAndWithdrawsItsMessage(String transport) {
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> world.send(Data.of(new byte[1 << 20]), 1, 0))
                        .hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
                world.send(Data.of(new byte[3]), 1, 0);
            }
            world.barrier();
            if (world.rank() == 1) {
                assertThat(world.recv(Data.of(new byte[1 << 20]), 0, 0).bytes()).isEqualTo(3);
            }
        });
    }

    @Test
    void theTimeoutSaysWhatWasWaitedFor() {
        CountDownLatch over = new CountDownLatch(1);
        Jobs.standard().set("job_timeout", "2s").execute(2, world -> {
            if (world.rank() == 0) {
                assertThatThrownBy(world::barrier)
                        .hasMessageContainingAll("job_timeout", "rank 1 in barrier on the world");
                over.countDown();
            } else {
                assertThat(over.await(60, TimeUnit.SECONDS)).isTrue();
                assertThatThrownBy(() -> {
                            world.barrier();
                            world.barrier();
                        })
                        .isInstanceOf(CommunicatorFailedException.class);
            }
        });
    }

    @Test
    void anExceptionIsNotHiddenByTheDisagreementOfClosingAFileAlone(@TempDir Path folder) throws IOException {
        Path path = Files.createFile(folder.resolve("input"));
        assertThatThrownBy(() -> Jobs.standard().execute(2, world -> {
                    try (SharedFile file = world.openFile(path)) {
                        if (world.rank() == 1) {
                            throw new IllegalStateException("bad record");
                        }
                        file.sync();
                    }
                }))
                .hasMessageContaining("Rank 1 failed: java.lang.IllegalStateException: bad record");
    }

    @Test
    void closingEndsTheWaitsOfOtherThreads() throws Exception {
        Jobs.separately(
                1,
                _ -> Jobs.standard(),
                job -> Jobs.together(4, thread -> {
                    if (thread == 0) {
                        Thread.sleep(100);
                        job.close();
                    } else {
                        assertThatThrownBy(() -> job.world().probe(0, thread)).hasMessageContaining("closed its job");
                    }
                }));
    }

    @Test
    void aLongSendToAClosedCommunicatorThrows() {
        Jobs.standard().execute(2, world -> {
            try (Communicator copy = world.dup()) {
                if (world.rank() == 0) {
                    assertThatThrownBy(() -> copy.send(Data.of(new byte[1 << 20]), 1, 0))
                            .hasMessageContaining("Rank 1 closed the communicator");
                }
            }
            world.barrier();
        });
    }

    @BothTransports
    void memoryThatIsFreedUnderARequestFailsThatRequestAlone(String transport) {
        Jobs.over(transport).execute(2, world -> {
            Request request;
            try (Arena arena = Arena.ofShared()) {
                Data data = Data.of(arena.allocate(8), Datatype.LONG);
                request = world.irecv(data, 1 - world.rank(), 0);
            }
            world.barrier();
            world.send(Data.of(new long[1]), 1 - world.rank(), 0);
            assertThatThrownBy(request::await)
                    .isInstanceOf(TuttiException.class)
                    .hasMessageContaining("closed");
            world.barrier();
        });
    }
}
