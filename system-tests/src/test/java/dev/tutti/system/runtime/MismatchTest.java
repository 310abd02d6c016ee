package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import java.util.function.Consumer;

/** Two ranks that disagree get an error that says how, by the end of the next barrier. */
class MismatchTest {
    private static final int[] ONE_EACH = {1, 1};

    private static void assertTold(String transport, Consumer<Communicator> mistake, String... words) {
        assertThatThrownBy(() -> Jobs.over(transport).execute(2, world -> {
                    world.barrier();
                    mistake.accept(world);
                    world.barrier();
                    throw new AssertionError("rank " + world.rank() + " went on");
                }))
                .isInstanceOf(TuttiException.class)
                .hasMessageContainingAll(words);
    }

    private static Data intsOrFloats(Communicator world, int count) {
        return world.rank() == 0 ? Data.of(new int[count]) : Data.of(new float[count]);
    }

    @BothTransports
    void anotherOp(String transport) {
        assertTold(transport, world -> world.allreduce(2, world.rank() == 0 ? Op.SUM : Op.MAX), "op", "SUM", "MAX");
        assertTold(
                transport,
                world -> world.allreduce(2, world.rank() == 0 ? Op.SUM : Op.ofInts(Integer::sum)),
                "SUM",
                "an op of its own");
    }

    @BothTransports
    void aPredefinedOpUnderAnotherNameIsTheSameOp(String transport) {
        assertThat(Jobs.over(transport).run(2, world -> world.allreduce(2, Op.SUM.named("rank " + world.rank()))))
                .containsOnly(4);
    }

    @BothTransports
    void anotherPrimitiveInBlocks(String transport) {
        assertTold(
                transport,
                world -> world.alltoallv(
                        Blocks.of(intsOrFloats(world, 2), ONE_EACH), Blocks.of(intsOrFloats(world, 2), ONE_EACH)),
                "alltoallv",
                "int",
                "float");
        assertTold(
                transport,
                world -> world.alltoallw(
                        Blocks.of(Data.of(new int[1]), Data.of(new float[1])),
                        Blocks.of(Data.of(new int[1]), intsOrFloats(world, 1))),
                "alltoallw",
                "float");
        assertTold(
                transport,
                world -> world.cartesian(new int[] {2}, new boolean[] {true})
                        .neighborAlltoall(intsOrFloats(world, 2), intsOrFloats(world, 2)),
                "neighbor_alltoall",
                "float");
    }

    @BothTransports
    void anotherPrimitiveBetweenTwoGroups(String transport) {
        assertTold(
                transport,
                world -> across(world).allreduce(intsOrFloats(world, 1), intsOrFloats(world, 1), Op.SUM),
                "allreduce",
                "float");
    }

    @BothTransports
    void twoGroupsMaySendEachOtherDifferentPrimitives(String transport) {
        Jobs.over(transport).execute(4, world -> {
            Intercommunicator across =
                    world.split(world.rank() / 2, 0).intercommunicator(0, world, world.rank() < 2 ? 2 : 0, 0);
            int[] ints = {world.rank(), 0};
            double[] doubles = {world.rank(), 0};
            if (world.rank() < 2) {
                across.allgather(Data.of(ints, 0, 1), Data.of(doubles));
                assertThat(doubles).containsExactly(2, 3);
            } else {
                across.allgather(Data.of(doubles, 0, 1), Data.of(ints));
                assertThat(ints).containsExactly(0, 1);
            }
        });
    }

    @BothTransports
    void callsInWhichBothOnlySend(String transport) {
        assertTold(transport, world -> world.bcast(7, world.rank()), "bcast", "root");
        assertTold(transport, world -> world.reduce(7, Op.SUM, 1 - world.rank()), "reduce", "root");
        assertTold(
                transport,
                world -> {
                    int _ = world.rank() == 0 ? world.bcast(7, 0) : world.reduce(7, Op.SUM, 0);
                },
                "bcast",
                "reduce");
    }

    @BothTransports
    void otherCountsWithTheSameSum(String transport) {
        assertTold(
                transport,
                world -> {
                    int[] counts = {1 + world.rank(), 2 - world.rank()};
                    world.reduceScatter(Data.of(new int[3]), Data.of(new int[1]), counts, Op.SUM);
                },
                "reduce_scatter");
    }

    @BothTransports
    void aMessageNamesOnlyDatatypesThatWerePassed(String transport) {
        assertTold(
                transport,
                world -> world.allreduce(world.rank() == 0 ? Data.of(new double[1]) : Data.of(new float[1000]), Op.SUM),
                "1 x " + Datatype.DOUBLE,
                "1000 x " + Datatype.FLOAT);
    }

    private static Intercommunicator across(Communicator world) {
        return world.split(world.rank(), 0).intercommunicator(0, world, 1 - world.rank(), 0);
    }
}
