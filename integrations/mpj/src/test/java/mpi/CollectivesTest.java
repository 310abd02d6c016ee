package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each collective runs at offsets other than 0, on ints and on the same numbers as objects. */
class CollectivesTest {
    private static final int[] COUNTS = {1, 0, 2};
    private static final int[] PLACES = {3, 99, 0};

    /** Writes the right operand's digits after the left one's: associative, and not commutative. */
    private static final Op APPEND = new Op(
            new User_function() {
                @Override
                public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                    for (int i = 0; i < count; i++) {
                        String digits = Array.get(in, inAt + i) + "" + Array.get(inOut, inOutAt + i);
                        Array.set(inOut, inOutAt + i, Integer.valueOf(digits));
                    }
                }
            },
            false);

    private record Rank(Intracomm world, int number, Datatype type) {
        Object of(int... values) {
            return type == MPI.INT ? values : Arrays.stream(values).boxed().toArray(Integer[]::new);
        }

        void holds(Object buffer, int... values) {
            assertThat(buffer).isEqualTo(of(values));
        }
    }

    private static void onThreeRanks(Consumer<Rank> program) {
        Ranks.run(3, (world, rank) -> {
            program.accept(new Rank(world, rank, MPI.INT));
            program.accept(new Rank(world, rank, MPI.OBJECT));
        });
    }

    @Test
    void ranksThatGiveDifferentOpsGetAnErrorThatNamesThem() {
        Ranks.run(3, (world, rank) -> {
            Intracomm copy = (Intracomm) world.clone();
            refused("MAX", () -> copy.Allreduce(ints(1), 0, ints(0), 0, 1, MPI.INT, rank == 1 ? MPI.MAX : MPI.SUM));
        });
    }

    @Test
    void bcastCopiesTheRootsItems() {
        onThreeRanks(r -> {
            Object buffer = r.of(r.number, r.number, r.number);
            r.world.Bcast(buffer, 1, 1, r.type, 2);
            r.holds(buffer, r.number, 2, r.number);
            r.world.Bcast(null, 0, 0, r.type, 0);
        });
    }

    @Test
    void textIsBroadcastIntoLongerBuffers() {
        Ranks.run(3, (world, rank) -> {
            char[] text = (rank == 0 ? "hi" : "....").toCharArray();
            world.Bcast(text, 0, text.length, MPI.CHAR, 0);
            assertThat(new String(text)).isEqualTo(rank == 0 ? "hi" : "hi..");
        });
    }

    @Test
    void gathersNeedNoReceiveBufferOffTheRoot() {
        onThreeRanks(r -> {
            boolean root = r.number == 1;
            Object mine = r.of(0, r.number + 1, r.number + 5);
            Object even = root ? r.of(9, 9, 9, 9, 9) : null;
            Object uneven = root ? r.of(9, 9, 9, 9, 9) : null;
            r.world.Gather(mine, 1, 1, r.type, even, 1, 1, r.type, 1);
            r.world.Gatherv(
                    mine,
                    1,
                    COUNTS[r.number],
                    r.type,
                    uneven,
                    1,
                    root ? COUNTS : null,
                    root ? PLACES : null,
                    r.type,
                    1);
            if (even != null && uneven != null) {
                r.holds(even, 9, 1, 2, 3, 9);
                r.holds(uneven, 9, 3, 7, 9, 1);
            }
        });
    }

    @Test
    void scattersNeedNoSendBufferOffTheRootAndScattervTakesALooseCount() {
        onThreeRanks(r -> {
            Object all = r.number == 2 ? r.of(0, 1, 2, 3, 4) : null;
            Object mine = r.of(9, 9, 9);
            r.world.Scatter(all, 1, 1, r.type, mine, 2, 1, r.type, 2);
            r.holds(mine, 9, 9, r.number + 1);
            mine = r.of(9, 9, 9);
            r.world.Scatterv(all, 1, COUNTS, PLACES, r.type, mine, 1, 100, r.type, 2);
            r.holds(mine, new int[][] {{9, 4, 9}, {9, 9, 9}, {9, 1, 2}}[r.number]);
        });
    }

    @Test
    void allgathersAndAlltoallsPlaceEachBlock() {
        onThreeRanks(r -> {
            int n = r.number;
            Object mine = r.of(0, 10 * n, 10 * n + 1, 10 * n + 2);
            Object all = r.of(9, 9, 9, 9, 9);
            r.world.Allgather(mine, 2, 1, r.type, all, 1, 1, r.type);
            r.holds(all, 9, 1, 11, 21, 9);
            r.world.Allgatherv(mine, 1, COUNTS[n], r.type, all, 1, COUNTS, PLACES, r.type);
            r.holds(all, 9, 20, 21, 21, 0);
            r.world.Alltoall(mine, 1, 1, r.type, all, 2, 1, r.type);
            r.holds(all, 9, 20, n, 10 + n, 20 + n);
            r.world.Alltoallv(
                    mine, 1, ints(1, 1, 1), ints(2, 1, 0), r.type, all, 1, ints(1, 1, 1), ints(3, 0, 1), r.type);
            r.holds(all, 9, 12 - n, 22 - n, 10 + n, 2 - n);
        });
    }

    @Test
    void oneArrayServesAsBothBuffers() {
        onThreeRanks(r -> {
            int n = r.number;
            Object both = r.of(1, 2, 3);
            r.world.Scatter(both, 0, 1, r.type, both, 0, 1, r.type, 1);
            r.holds(both, n + 1, 2, 3);
            r.world.Alltoall(both, 0, 1, r.type, both, 0, 1, r.type);
            r.holds(both, n == 0 ? ints(1, 2, 3) : ints(n + 1, n + 1, n + 1));
            both = r.of(n + 4, 0, 0);
            r.world.Gather(both, 0, 1, r.type, both, 0, 1, r.type, 2);
            r.holds(both, n == 2 ? ints(4, 5, 6) : ints(n + 4, 0, 0));
            both = r.of(n + 1, 0, 0);
            r.world.Allgather(both, 0, 1, r.type, both, 0, 1, r.type);
            r.holds(both, 1, 2, 3);
            r.world.Allreduce(both, 0, both, 1, 2, r.type, APPEND);
            r.holds(both, 1, 111, 222);
            r.world.Reduce(both, 0, both, 0, 1, r.type, APPEND, 1);
            r.holds(both, n == 1 ? 111 : 1, 111, 222);
        });
    }

    @Test
    void aFunctionThatDoesNotCommuteIsAppliedInRankOrder() {
        onThreeRanks(r -> {
            int n = r.number;
            Object mine = r.of(0, n + 1, n + 4, n + 7);
            Object result = r.of(9, 9, 9);
            r.world.Allreduce(mine, 1, result, 2, 1, r.type, APPEND);
            r.holds(result, 9, 9, 123);
            r.world.Scan(mine, 1, result, 2, 1, r.type, APPEND);
            r.holds(result, 9, 9, ints(1, 12, 123)[n]);
            result = r.of(9, 9, 9);
            r.world.Reduce(mine, 2, n == 1 ? result : null, 1, 2, r.type, APPEND, 1);
            r.holds(result, n == 1 ? ints(9, 456, 789) : ints(9, 9, 9));
            result = r.of(9, 9, 9);
            r.world.Reduce_scatter(mine, 1, result, 1, COUNTS, r.type, APPEND);
            r.holds(result, new int[][] {{9, 123, 9}, {9, 9, 9}, {9, 456, 789}}[n]);
            r.world.Allreduce(mine, 0, result, 0, 0, r.type, APPEND);
        });
    }

    @Test
    void aFunctionSeesALongVectorWhole() {
        Op length = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                        ((double[]) inOut)[0] = count;
                    }
                },
                true);
        Ranks.run(3, (world, _) -> {
            double[] result = new double[100_000];
            world.Allreduce(new double[result.length], 0, result, 0, result.length, MPI.DOUBLE, length);
            assertThat(result[0]).isEqualTo(result.length);
        });
    }

    @Test
    void predefinedOpsComputeWhatTheirNamesSay() {
        Ranks.run(3, (world, rank) -> {
            int[] mine = ints(0, ints(6, 3, 10)[rank]);
            int[] result = new int[10];
            List<Op> ops = List.of(MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX, MPI.BAND, MPI.BOR, MPI.BXOR);
            for (int i = 0; i < ops.size(); i++) {
                world.Allreduce(mine, 1, result, i, 1, MPI.INT, ops.get(i));
            }
            world.Scan(mine, 1, result, 7, 1, MPI.INT, MPI.SUM);
            world.Reduce(mine, 1, result, 8, 1, MPI.INT, MPI.SUM, 0);
            world.Reduce_scatter(ints(0, 1, 2, 3), 1, result, 9, ints(1, 1, 1), MPI.INT, MPI.SUM);
            assertThat(result)
                    .containsExactly(
                            19, 180, 3, 10, 2, 15, 15, ints(6, 9, 19)[rank], ints(19, 3, 10)[rank], 3 * rank + 3);
            world.Allreduce(mine, 0, mine, 0, 1, MPI.INT2, MPI.SUM);
            assertThat(mine).containsExactly(0, 19);
            boolean[] truths = {rank > 0, rank > 0, rank > 0};
            world.Allreduce(truths, 0, truths, 0, 1, MPI.BOOLEAN, MPI.LAND);
            world.Allreduce(truths, 1, truths, 1, 1, MPI.BOOLEAN, MPI.LOR);
            world.Allreduce(truths, 2, truths, 2, 1, MPI.BOOLEAN, MPI.LXOR);
            assertThat(truths).containsExactly(false, true, false);
        });
    }

    @Test
    void minlocAndMaxlocTakeTheLeastIndexOfATieInEveryPairType() {
        Ranks.run(3, (world, rank) -> {
            for (Datatype type : List.of(MPI.SHORT2, MPI.INT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2)) {
                Object pairs = type.base.allocate(5);
                Object result = type.base.allocate(8);
                int[] values = ints(0, rank / 2, 9 - rank, -rank, rank);
                for (int i = 0; i < values.length; i++) {
                    Array.setShort(pairs, i, (short) values[i]);
                }
                world.Allreduce(pairs, 1, result, 0, 2, type, MPI.MINLOC);
                world.Allreduce(pairs, 1, result, 4, 2, type, MPI.MAXLOC);
                assertThat(IntStream.range(0, 8).map(i -> (int) Array.getDouble(result, i)))
                        .containsExactly(0, 8, -2, 2, 1, 7, 0, 0);
            }
            refused("needs pairs", () -> world.Allreduce(new int[2], 0, new int[2], 0, 2, MPI.INT, MPI.MAXLOC));
        });
    }

    @Test
    void columnsAreScatteredAndReducedByADerivedType() {
        onThreeRanks(r -> {
            Datatype column =
                    Datatype.Struct(ints(1, 1), ints(0, 1), new Datatype[] {Datatype.Vector(2, 1, 3, r.type), MPI.UB});
            Object mine = r.of(0, 0);
            r.world.Scatter(r.of(1, 2, 3, 4, 5, 6), 0, 1, column, mine, 0, 2, r.type, 0);
            r.holds(mine, r.number + 1, r.number + 4);
            Object result = r.of(9, 9, 9);
            r.world.Allreduce(
                    r.of(0, r.number + 1),
                    0,
                    result,
                    1,
                    1,
                    Datatype.Indexed(ints(1), ints(1), r.type),
                    new Op(
                            new User_function() {
                                @Override
                                public void Call(
                                        Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
                                    Array.set(
                                            inOut,
                                            inOutAt + 1,
                                            (int) Array.get(in, inAt + 1) + (int) Array.get(inOut, inOutAt + 1));
                                }
                            },
                            true));
            r.holds(result, 9, 9, 6);
        });
    }

    @Test
    void badCollectivesAreRefused() {
        Ranks.run(1, (world, _) -> {
            refused("root", () -> world.Bcast(ints(1), 0, 1, MPI.INT, 1));
            refused(
                    "needs a count",
                    () -> world.Gatherv(ints(1), 0, 1, MPI.INT, ints(1), 0, ints(), ints(), MPI.INT, 0));
            refused("not negative", () -> world.Reduce_scatter(ints(1), 0, ints(1), 0, ints(-1), MPI.INT, MPI.SUM));
            refused("not defined", () -> world.Allreduce(new double[1], 0, new double[1], 0, 1, MPI.DOUBLE, MPI.BAND));
        });
    }
}
