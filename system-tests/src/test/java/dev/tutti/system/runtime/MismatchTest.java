package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Two ranks that disagree get an error that says how, by the end of the next barrier. */
class MismatchTest {
    private static final int[] ONE_EACH = {1, 1};
    private static final Datatype INT_FLOAT =
            Datatype.struct(new int[] {1, 1}, new long[] {0, 4}, Datatype.INT, Datatype.FLOAT);
    private static final Datatype FLOAT_INT =
            Datatype.struct(new int[] {1, 1}, new long[] {0, 4}, Datatype.FLOAT, Datatype.INT);

    private static List<Function<Op, Collective>> reductions() {
        return List.of(
                op -> Collective.reduce(Data.of(new int[2]), op, 1),
                op -> Collective.allreduce(Data.of(new int[2]), op),
                op -> Collective.reduceScatter(Blocks.of(Data.of(new int[2]), ONE_EACH), op),
                op -> Collective.reduceScatterBlock(Data.of(new int[2]), op),
                op -> Collective.scan(Data.of(new int[2]), op),
                op -> Collective.exscan(Data.of(new int[2]), op));
    }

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
    void ownOpsOfDifferentNames(String transport) {
        for (Function<Op, Collective> reduction : reductions()) {
            assertTold(
                    transport,
                    world -> world.run(reduction.apply(
                            world.rank() == 0
                                    ? Op.ofInts(Math::max).named("max").commutative()
                                    : Op.ofInts(Math::min).commutative().named("min"))),
                    "name");
        }
    }

    @BothTransports
    void anOwnOpMayComeFromAnyLambdaAndNeedNotBeNamedEverywhere(String transport) {
        for (int ranks : new int[] {3, 18}) {
            List<Integer> sums = Jobs.over(transport).run(ranks, world -> {
                Op op = switch (world.rank() % 3) {
                    case 0 -> Op.ofInts(Integer::sum).named("sum");
                    case 1 -> Op.ofInts((a, b) -> a + b).named("sum");
                    default -> Op.ofInts((a, b) -> b + a);
                };
                int atRoots = world.reduce(1, op, 1) + world.reduce(1, op, ranks - 1);
                return world.allreduce(atRoots, op);
            });
            assertThat(sums).containsOnly(2 * ranks);
        }
    }

    @BothTransports
    void aProductOfComplexNumbersAndOneOfTheirParts(String transport) {
        assertTold(
                transport,
                world -> world.allreduce(
                        Data.of(new float[2]).as(world.rank() == 0 ? Datatype.FLOAT : Datatype.FLOAT_COMPLEX), Op.PROD),
                "PROD of complex numbers");
    }

    @BothTransports
    void theSamePrimitivesInAnotherOrder(String transport) {
        Function<Communicator, Data> pairs =
                world -> Data.of(new byte[16]).as(world.rank() == 0 ? INT_FLOAT : FLOAT_INT);
        assertTold(transport, world -> world.bcast(pairs.apply(world), 0), "different order");
        assertTold(transport, world -> world.allgather(pairs.apply(world)), "different order");
        assertTold(transport, world -> world.allgatherv(Blocks.of(pairs.apply(world), ONE_EACH)), "different order");
    }

    @BothTransports
    void onlySomeOfTheReceiversPrimitives(String transport) {
        assertTold(
                transport,
                world -> world.bcast(Data.of(new byte[8]).as(world.rank() == 0 ? Datatype.INT : INT_FLOAT), 0),
                "int",
                "mixed");
    }

    @BothTransports
    void theSameOrderByOtherDatatypesOrAsBytesIsNoMistake(String transport) {
        List<Datatype> types = List.of(INT_FLOAT, Datatype.contiguous(2, INT_FLOAT), Datatype.BYTE);
        List<byte[]> gathered = Jobs.over(transport).run(3, world -> {
            Datatype type = types.get(world.rank());
            int count = (int) (16 / type.size());
            byte[] all = new byte[48];
            all[16 * world.rank()] = 1;
            world.allgatherv(Blocks.of(Data.of(all).as(type), new int[] {count, count, count}));
            world.bcast(Data.of(all).as(type), 1);
            return all;
        });
        assertThat(gathered).allMatch(all -> all[0] + all[16] + all[32] == 3);
    }

    @BothTransports
    void aBlockingCallAndANonBlockingOneGiveTheRightResult(String transport) {
        List<Integer> sums = Jobs.over(transport).run(2, world -> {
            int[] sum = {1 + world.rank()};
            if (world.rank() == 0) {
                world.allreduce(Data.of(sum), Op.SUM);
            } else {
                world.start(Collective.allreduce(Data.of(sum), Op.SUM)).await();
            }
            return sum[0];
        });
        assertThat(sums).containsOnly(3);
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
