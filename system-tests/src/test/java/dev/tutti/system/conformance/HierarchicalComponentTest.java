package dev.tutti.system.conformance;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.coll.hierarchical.HierarchicalComponent;
import dev.tutti.testkit.Conformance;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups of three ranks stand for hosts here; the cluster tests have real ones. */
class HierarchicalComponentTest {
    private static final Op JOIN_DIGITS = Op.ofLongs((left, right) -> Long.parseLong(left + "" + right));

    private static Tutti.Builder job() {
        return Tutti.builder()
                .set("job_timeout", "60s")
                .set("coll_hierarchical_group_size", "3")
                .set("coll_hierarchical_priority", "70");
    }

    @TestFactory
    List<DynamicTest> conformsOnUnevenHosts() {
        return Conformance.of(new HierarchicalComponent())
                .set("coll_hierarchical_group_size", "3")
                .set("coll_hierarchical_priority", "70")
                // The longer cases then go through the pipelines.
                .set("coll_hierarchical_segment_size", "8KiB")
                .seed(10)
                .tests();
    }

    /** Ranks that disagree take different routes, and the next call has the size that the other rank gave. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            BCAST,                0, 1,    4000, ''
            BCAST,                0, 4000, 1,    ''
            BCAST,                0, 4000, 1,    ^shm
            BCAST,                4, 4000, 4256, ''
            REDUCE,               4, 4000, 1,    ''
            ALLREDUCE,            3, 1,    4000, ^shm
            GATHER,               0, 1000, 1,    ''
            GATHER,               0, 1000, 1,    ^shm
            SCATTER,              0, 1,    1000, ^shm
            SCATTER,              0, 1000, 1,    ''
            ALLGATHER,            5, 1,    1000, ''
            ALLTOALL,             2, 1,    1000, ^shm
            REDUCE_SCATTER_BLOCK, 1, 1000, 1,    ''
            """)
    void ranksThatDisagreeOnASizeNeverGetAnotherCallsData(Kind kind, int odd, int oddCount, int count, String coll) {
        assertThatThrownBy(() -> job().set("coll", coll)
                        .set("coll_hierarchical_segment_size", "1KiB")
                        .execute(6, world -> {
                            List<Integer> counts = List.of(count, oddCount);
                            List<Request> requests = new ArrayList<>();
                            for (int each : world.rank() == odd ? counts.reversed() : counts) {
                                requests.add(world.start(call(kind, each, world)));
                            }
                            requests.getFirst().await();
                            boolean needsOdd = switch (kind) {
                                case BCAST, SCATTER -> (world.rank() == odd) != (odd == 0) && world.rank() != 0;
                                case REDUCE, GATHER -> world.rank() == 0;
                                default -> true;
                            };
                            assertThat(needsOdd)
                                    .as("rank %d got a result", world.rank())
                                    .isFalse();
                            requests.getLast().await();
                            world.barrier();
                        }))
                .hasMessageMatching(
                        "(?s).*(must be of the same size|sizes differ|called " + kind + "\\(.* where rank).*")
                .extracting(Throwables::getStackTrace, STRING)
                .doesNotContain("got a result");
    }

    private static Collective call(Kind kind, int count, Communicator world) {
        Data one = Data.of(new int[count]);
        Data all = Data.of(new int[count * world.size()]);
        return switch (kind) {
            case BCAST -> Collective.bcast(one, 0);
            case REDUCE -> Collective.reduce(one, Op.SUM, 0);
            case ALLREDUCE -> Collective.allreduce(one, Op.SUM);
            case GATHER -> Collective.gather(one, all, 0);
            case SCATTER -> Collective.scatter(all, one, 0);
            case ALLGATHER -> Collective.allgather(one, all);
            case ALLTOALL -> Collective.alltoall(all);
            default -> Collective.reduceScatterBlock(all, one, Op.SUM);
        };
    }

    @Test
    void aLeaderHasRoomForElementsThatLieWhollyBelowTheirOrigin() {
        Datatype below = Datatype.indexedBlock(1, new int[] {-5_000}, Datatype.INT);
        job().execute(6, world -> {
            int[] values = new int[5_001];
            values[0] = world.rank();
            int[] sum = new int[1];
            world.reduce(Data.of(values, 5_000, 1).as(1, below), Data.of(sum), Op.SUM, 0);
            assertThat(sum[0]).isEqualTo(world.rank() == 0 ? 15 : 0);
        });
    }

    @Test
    void interleavedHostsGetEveryRootsResultAndKeepRankOrder() {
        job().execute(7, world -> {
            Communicator mixed = world.split(0, world.rank() % 3);
            for (int root = 0; root < 7; root++) {
                int[] sum = {mixed.rank() + 1};
                mixed.reduce(Data.of(sum), Op.SUM, root);
                assertThat(sum).containsExactly(mixed.rank() == root ? 28 : mixed.rank() + 1);
                mixed.start(Collective.bcast(Data.of(sum), root)).await();
                assertThat(sum).containsExactly(28);
            }
            assertThat(mixed.allreduce(mixed.rank() + 1L, JOIN_DIGITS)).isEqualTo(1234567);
            assertThat(world.allreduce(world.rank() + 1L, JOIN_DIGITS)).isEqualTo(1234567);
        });
    }

    @Test
    void aLeaderNeverKeepsPartialSumsInItsSendBuffer() {
        job().set("coll_hierarchical_group_size", "2").execute(4, world -> {
            int[] send = {world.rank() + 1};
            for (int round = 0; round < 2; round++) {
                int[] sum = new int[1];
                world.reduce(Data.of(send), world.rank() == 0 ? Data.of(sum) : null, Op.SUM, 0);
                assertThat(sum).containsExactly(world.rank() == 0 ? 10 : 0);
                assertThat(send).containsExactly(world.rank() + 1);
            }
        });
    }

    @Test
    void intsThatAreReceivedAsPlainBytesAreStillSummedAsInts() {
        job().execute(6, world -> {
            Data send = Data.of(new int[] {50});
            for (CallForm form : CallForm.values()) {
                MemorySegment sum = Arena.ofAuto().allocate(JAVA_INT);
                form.run(world, Collective.allreduce(send, Data.of(sum), Op.SUM));
                assertThat(sum.get(JAVA_INT, 0)).isEqualTo(300);
                for (int root = 0; root < 6; root++) {
                    sum.fill((byte) 0);
                    form.run(world, Collective.reduce(send, Data.of(sum), Op.SUM, root));
                    assertThat(sum.get(JAVA_INT, 0)).isEqualTo(world.rank() == root ? 300 : 0);
                }
            }
        });
    }

    @Test
    void confinedMemoryServesWhenAModuleAboveHandsTheCallDownLate() {
        // Without room, shm hands the first call down only once the ranks have talked.
        job().set("coll_shm_priority", "80").set("coll_shm_memory_limit", "0").execute(6, world -> {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment sum = arena.allocateFrom(JAVA_INT, world.rank());
                world.allreduce(Data.of(sum, Datatype.INT), Op.SUM);
                assertThat(sum.get(JAVA_INT, 0)).isEqualTo(15);
            }
        });
    }

    @Test
    void aRankThatLeavesOneHostFailsTheCallOnAll() {
        job().execute(6, world -> {
            world.barrier();
            if (world.rank() != 4) {
                assertThatThrownBy(() -> world.allreduce(1, Op.SUM))
                        .isInstanceOfSatisfying(
                                RankFailedException.class,
                                e -> assertThat(e.rank()).isEqualTo(4));
            }
        });
    }

    @Test
    void aFailureBetweenTheLeadersReachesTheRanksThatWaitForThem() {
        // No rank leaves and no wait times out, as either would end the others' waits by itself.
        CountDownLatch told = new CountDownLatch(6);
        job().set("job_timeout", "0").execute(6, world -> {
            assertThatThrownBy(() -> world.allreduce(Data.of(new int[world.rank() < 3 ? 1 : 2]), Op.SUM))
                    .hasMessageContainingAll("4 B", "8 B", "rank 0 ", "rank 3 ");
            assertThatThrownBy(world::barrier).hasMessageContaining("has failed");
            told.countDown();
            told.await();
        });
    }

    @Test
    void aDifferenceWithinAHostNamesTheProgramsRanks() {
        // The program's ranks 3 to 5 are the job's 2 to 0, and their host's 0 to 2.
        assertThatThrownBy(() -> job().execute(6, world -> {
                    Communicator reversed = world.split(0, -world.rank());
                    reversed.allreduce(Data.of(new int[reversed.rank() == 5 ? 2 : 1]), Op.SUM);
                }))
                .hasMessageMatching("(?s).*rank 5 (has|expects) 8 B.*")
                .hasMessageMatching("(?s).*rank [34] (has|expects) 4 B.*");
    }
}
