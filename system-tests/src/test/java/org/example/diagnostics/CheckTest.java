package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.example.diagnostics.Ranks.checked;
import static org.example.diagnostics.Ranks.failures;
import static org.example.diagnostics.Ranks.ints;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest {
    private static final Datatype INT_FLOAT =
            Datatype.struct(new int[] {1, 1}, new long[] {0, 4}, Datatype.INT, Datatype.FLOAT);

    @ParameterizedTest
    @EnumSource(names = "BARRIER", mode = EnumSource.Mode.EXCLUDE)
    void theRuntimeStillReportsFloatsAmongInts(Kind kind) {
        assertThat(failures(checked(), 3, world -> {
                    Communicator ring = world.cartesian(new int[] {3}, new boolean[] {true});
                    ring.run(call(kind, 3, 0, world.rank() == 1 ? Ranks::floats : Ranks::ints));
                }))
                .anySatisfy(
                        failure -> assertThat(failure.toLowerCase(Locale.ROOT)).contains("float", "int"));
    }

    @Test
    void aBlockingCallDoesNotMatchANonBlockingOne() {
        allFail(
                2,
                world -> {
                    if (world.rank() == 0) {
                        world.barrier();
                    } else {
                        world.start(Collective.barrier()).await();
                    }
                },
                "in the form of the call",
                "non-blocking barrier at");
    }

    @Test
    void aNamedOpDoesNotMatchOneWithoutAName() {
        Op own = Op.ofInts(Integer::sum);
        allFail(
                2,
                world -> world.allreduce(ints(1), world.rank() == 0 ? own.named("first") : own),
                "in the op.",
                "with first",
                "with Op.ofInts");
    }

    @Test
    void anotherOrderOfPrimitivesFailsAlsoWhereTheRuntimesShortHashIsEqual() {
        Map<Byte, Datatype> byHash = new HashMap<>();
        for (int before = 0; ; before++) {
            Datatype type = Datatype.struct(
                    new int[] {before, 1, 300 - before},
                    new long[] {0, 4L * before, 4L * before + 4},
                    Datatype.INT,
                    Datatype.FLOAT,
                    Datatype.INT);
            Datatype other = byHash.put((byte) type.signature(), type);
            if (other != null) {
                allFail(
                        2,
                        world -> world.bcast(Data.of(new byte[1204]).as(world.rank() == 0 ? type : other), 0),
                        "in the order of the primitives",
                        "of struct");
                return;
            }
        }
    }

    @Test
    void theSamePrimitivesByOtherDatatypesPass() {
        Datatype twoPairs = Datatype.vector(2, 1, 2, INT_FLOAT);
        List<Integer> seconds = checked().run(3, world -> {
            MemorySegment memory = MemorySegment.ofArray(new byte[24]);
            memory.set(ValueLayout.JAVA_INT_UNALIGNED, 8, world.rank() == 0 ? 7 : 0);
            world.bcast(
                    Data.of(memory)
                            .as(
                                    List.of(2, 1, 16).get(world.rank()),
                                    List.of(INT_FLOAT, twoPairs, Datatype.BYTE).get(world.rank())),
                    0);
            return memory.get(ValueLayout.JAVA_INT_UNALIGNED, world.rank() == 1 ? 16 : 8);
        });
        assertThat(seconds).containsOnly(7);
    }

    @Test
    void confinedMemoryPassesThroughTheHierarchy() {
        List<Integer> sums = checked()
                .set("coll", "^shm")
                .set("coll_hierarchical_group_size", "2")
                .run(4, world -> {
                    try (Arena arena = Arena.ofConfined()) {
                        MemorySegment value = arena.allocateFrom(ValueLayout.JAVA_INT, world.rank());
                        world.allreduce(Data.of(value, Datatype.INT), Op.SUM);
                        return value.get(ValueLayout.JAVA_INT, 0);
                    }
                });
        assertThat(sums).containsOnly(6);
    }

    @Test
    void aNonBlockingStartDoesNotWaitForTheOthers() {
        assertThat(failures(checked(), 2, world -> {
                    for (int first = 0; first < 2; first++) {
                        if (world.rank() != first) {
                            world.recv(Data.empty(), first, 0);
                        }
                        Request pending = world.start(Collective.barrier());
                        if (world.rank() == first) {
                            world.send(Data.empty(), 1 - first, 0);
                        }
                        pending.await();
                    }
                }))
                .containsOnly("");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aSlowRankIsNamedAndNotFailed(int slow) {
        try (Log log = new Log()) {
            assertThat(failures(checked().set("coll_check_warn_after", "50ms"), 3, world -> {
                        if (world.rank() == slow) {
                            log.await("Still waiting after 50 ms for rank " + slow
                                    + " of world to arrive at the blocking barrier");
                        }
                        world.barrier();
                    }))
                    .containsOnly("");
            assertThat(log.text()).contains("barrier at CheckTest.java:");
        }
    }

    @Test
    void aRankThatNeverArrivesFailsAllAfterTheTimeout() {
        CountDownLatch failed = new CountDownLatch(1);
        List<String> failures = failures(checked().set("coll_check_timeout", "100ms"), 2, world -> {
            if (world.rank() == 1) {
                failed.await();
            }
            try {
                world.barrier();
            } finally {
                failed.countDown();
            }
        });
        assertThat(failures)
                .allSatisfy(
                        failure -> assertThat(failure).contains("100 ms (coll_check_timeout) of waiting for rank 1"));
    }

    @Test
    void checkOnSomeRanksOnlyIsRefusedOnAll() throws IOException {
        assertThat(Ranks.separately(2, rank -> rank == 0 ? checked() : Tutti.builder(), Communicator::barrier))
                .allSatisfy(
                        failure -> assertThat(failure).contains("coll_check_enable: true on rank 0; absent on rank 1"));
    }

    private static void allFail(int size, Ranks.Program program, String... words) {
        assertThat(failures(checked(), size, program))
                .allSatisfy(failure -> assertThat(failure)
                        .contains(" of world differ in ", "CheckTest.java:")
                        .contains(words));
    }

    /** Returns a call with blocks of two elements; the neighbourhood ones are for a ring. */
    private static Collective call(Kind kind, int ranks, int root, IntFunction<Data> data) {
        IntFunction<Blocks> blocks = count ->
                Blocks.of(Stream.generate(() -> data.apply(2)).limit(count).toArray(Data[]::new));
        int[] twos = IntStream.generate(() -> 2).limit(ranks).toArray();
        Data one = data.apply(2);
        Data all = data.apply(2 * ranks);
        return switch (kind) {
            case BARRIER -> Collective.barrier();
            case BCAST -> Collective.bcast(one, root);
            case GATHER -> Collective.gather(one, all, root);
            case GATHERV -> Collective.gatherv(one, blocks.apply(ranks), root);
            case SCATTER -> Collective.scatter(all, one, root);
            case SCATTERV -> Collective.scatterv(blocks.apply(ranks), one, root);
            case ALLGATHER -> Collective.allgather(one, all);
            case ALLGATHERV -> Collective.allgatherv(one, blocks.apply(ranks));
            case ALLTOALL -> Collective.alltoall(all, data.apply(2 * ranks));
            case ALLTOALLV -> Collective.alltoallv(Blocks.of(all, twos), Blocks.of(data.apply(2 * ranks), twos));
            case ALLTOALLW -> Collective.alltoallw(blocks.apply(ranks), blocks.apply(ranks));
            case REDUCE -> Collective.reduce(one, data.apply(2), Op.SUM, root);
            case ALLREDUCE -> Collective.allreduce(one, data.apply(2), Op.SUM);
            case REDUCE_SCATTER -> Collective.reduceScatter(all, one, twos, Op.SUM);
            case REDUCE_SCATTER_BLOCK -> Collective.reduceScatterBlock(all, one, Op.SUM);
            case SCAN -> Collective.scan(one, Op.SUM);
            case EXSCAN -> Collective.exscan(one, Op.SUM);
            case NEIGHBOR_ALLGATHER -> Collective.neighborAllgather(one, data.apply(4));
            case NEIGHBOR_ALLGATHERV -> Collective.neighborAllgatherv(one, blocks.apply(2));
            case NEIGHBOR_ALLTOALL -> Collective.neighborAlltoall(data.apply(4), data.apply(4));
            case NEIGHBOR_ALLTOALLV -> Collective.neighborAlltoallv(blocks.apply(2), blocks.apply(2));
            case NEIGHBOR_ALLTOALLW -> Collective.neighborAlltoallw(blocks.apply(2), blocks.apply(2));
        };
    }
}
