package mpi;

import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Method;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each call runs in both forms: by its name with arrays, and by its non-blocking name with direct buffers. */
class CollectivesTest extends Ranked {
    private static final int ROOT = 2;
    private static final int[] COUNTS = {1, 0, 2, 1, 99};
    private static final int[] PLACES = {4, 0, 0, 2, 99};

    /** What {@link #COUNTS} and {@link #PLACES} make of blocks that hold 10 + the rank. */
    private static final int[] PLACED = {12, 12, 13, -1, 10};

    private final boolean root = rank == ROOT;

    /** Marks an argument as a buffer, with what it must hold after the call. */
    private static final class Memory {
        final int[] before;
        final int[] after;

        Memory(int[] before, int[] after) {
            this.before = before;
            this.after = after;
        }
    }

    private static Memory out(int... values) {
        return new Memory(values, values);
    }

    private static Memory in(int... after) {
        return new Memory(ints(after.length, _ -> -1), after);
    }

    private Memory own() {
        return out(ints(COUNTS[rank], _ -> 10 + rank));
    }

    private static void check(Comm comm, String name, Object... arguments) throws Exception {
        for (boolean blocking : new boolean[] {true, false}) {
            Object[] given = Arrays.stream(arguments)
                    .map(each -> each instanceof Memory memory
                            ? (blocking ? memory.before.clone() : direct(memory.before))
                            : each)
                    .toArray();
            String full = blocking ? name : "i" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
            Method method = Arrays.stream(comm.getClass().getMethods())
                    .filter(each -> each.getName().equals(full) && fits(each, given))
                    .findFirst()
                    .orElseThrow();
            if (method.invoke(comm, given) instanceof Request request) {
                assertThat(request.waitStatus().isCancelled()).isFalse();
            }
            for (int i = 0; i < given.length; i++) {
                if (arguments[i] instanceof Memory memory) {
                    int[] held = blocking ? (int[]) given[i] : contents((IntBuffer) given[i]);
                    assertThat(Arrays.copyOf(held, memory.after.length))
                            .as("argument %d of %s", i, full)
                            .isEqualTo(memory.after);
                }
            }
        }
    }

    private static boolean fits(Method method, Object[] given) {
        Class<?>[] types = method.getParameterTypes();
        return types.length == given.length
                && IntStream.range(0, types.length)
                        .allMatch(i -> (types[i] == int.class) == (given[i] instanceof Integer));
    }

    @Test
    void ranksThatGiveDifferentOpsGetAnErrorThatNamesBoth() throws Exception {
        Comm copy = world.dup();
        assertThatThrownBy(() -> copy.allReduce(new int[1], 1, MPI.INT, rank == 1 ? MPI.MAX : MPI.SUM))
                .isInstanceOf(MPIException.class)
                .hasMessageContainingAll("MAX", "SUM");
    }

    @Test
    void barrierAndBcast() throws Exception {
        check(world, "barrier");
        check(world, "bcast", root ? out(5, 6) : in(5, 6), 2, INT, ROOT);
        check(world, "bcast", null, 0, INT, ROOT);
    }

    @Test
    void gathersReadTheRootsArgumentsOnlyThere() throws Exception {
        check(
                world,
                "gather",
                out(rank),
                1,
                INT,
                root ? in(0, 1, 2, 3, -1) : null,
                root ? 1 : -5,
                root ? INT : null,
                ROOT);
        check(
                world,
                "gather",
                root ? new Memory(new int[] {-1, -1, 2, -1}, new int[] {0, 1, 2, 3}) : out(rank),
                1,
                INT,
                ROOT);
        check(
                world,
                "gatherv",
                own(),
                COUNTS[rank],
                INT,
                root ? in(PLACED) : null,
                root ? COUNTS : null,
                root ? PLACES : null,
                INT,
                ROOT);
        if (root) {
            check(world, "gatherv", new Memory(new int[] {12, 12, -1, -1, -1}, PLACED), COUNTS, PLACES, INT, ROOT);
        } else {
            check(world, "gatherv", own(), COUNTS[rank], INT, ROOT);
        }
    }

    @Test
    void scattersReadTheRootsArgumentsOnlyThere() throws Exception {
        check(world, "scatter", root ? out(0, 1, 2, 3) : null, 1, INT, in(rank, -1), 1, INT, ROOT);
        check(world, "scatter", root ? out(0, 1, 2, 3) : in(rank), 1, INT, ROOT);
        check(
                world,
                "scatterv",
                root ? out(PLACED) : null,
                root ? COUNTS : null,
                root ? PLACES : null,
                INT,
                in(own().after),
                COUNTS[rank],
                INT,
                ROOT);
        if (root) {
            check(world, "scatterv", out(PLACED), COUNTS, PLACES, INT, ROOT);
        } else {
            check(world, "scatterv", in(own().after), COUNTS[rank], INT, ROOT);
        }
    }

    @Test
    void allGathers() throws Exception {
        check(world, "allGather", out(rank), 1, INT, in(0, 1, 2, 3), 1, INT);
        check(world, "allGather", new Memory(ints(SIZE, i -> i == rank ? i : -1), new int[] {0, 1, 2, 3}), 1, INT);
        check(world, "allGather", null, 0, INT, null, 0, INT);
        check(world, "allGatherv", own(), COUNTS[rank], INT, in(PLACED), COUNTS, PLACES, INT);
        check(
                world,
                "allGatherv",
                new Memory(ints(5, i -> PLACED[i] == 10 + rank ? PLACED[i] : -1), PLACED),
                COUNTS,
                PLACES,
                INT);
    }

    @Test
    void aResizedColumnGathersRowsIntoColumns() throws Exception {
        Datatype column = committed(Datatype.createResized(Datatype.createVector(2, 1, SIZE, INT), 0, 4));
        check(world, "allGather", out(rank, 10 + rank), 2, INT, in(0, 1, 2, 3, 10, 11, 12, 13), 1, column);
        check(world, "scatter", out(0, 1, 2, 3, 10, 11, 12, 13), 1, column, in(rank, 10 + rank), 2, INT, ROOT);
    }

    @Test
    void allToAlls() throws Exception {
        Memory sent = out(ints(SIZE, to -> 10 * rank + to));
        int[] ones = {1, 1, 1, 1};
        Datatype[] types = {INT, INT, INT, committed(Datatype.createContiguous(1, INT))};
        check(world, "allToAll", sent, 1, INT, in(ints(SIZE, from -> 10 * from + rank)), 1, INT);
        Memory reversed = in(ints(SIZE, at -> 10 * (3 - at) + rank));
        check(world, "allToAllv", sent, ones, new int[] {0, 1, 2, 3}, INT, reversed, ones, new int[] {3, 2, 1, 0}, INT);
        check(
                world,
                "allToAllw",
                sent,
                ones,
                new int[] {0, 4, 8, 12},
                types,
                reversed,
                ones,
                new int[] {12, 8, 4, 0},
                types);
    }

    @Test
    void reductions() throws Exception {
        int[] mine = {rank, 1};
        check(world, "reduce", out(mine), root ? in(6, 4) : null, 2, INT, SUM, ROOT);
        check(world, "reduce", root ? new Memory(mine, new int[] {6, 4}) : out(mine), 2, INT, SUM, ROOT);
        check(world, "allReduce", out(mine), in(3, 1), 2, INT, MPI.MAX);
        check(world, "allReduce", new Memory(mine, new int[] {0, 1}), 2, INT, MPI.PROD);
        check(world, "allReduce", null, null, 0, MPI.INT2, MPI.MAXLOC);
        check(world, "allReduce", out(rank / 2, rank), in(1, 2), 1, MPI.INT2, MPI.MAXLOC);
    }

    @Test
    void reduceScatters() throws Exception {
        int[] mine = ints(SIZE, i -> i + rank);
        int[] block = new int[][] {{6}, {}, {10, 14}, {18}}[rank];
        check(world, "reduceScatter", out(mine), in(block), COUNTS, INT, SUM);
        check(world, "reduceScatter", new Memory(mine, block), COUNTS, INT, SUM);
        check(world, "reduceScatterBlock", out(mine), in(6 + 4 * rank), 1, INT, SUM);
        check(world, "reduceScatterBlock", new Memory(mine, new int[] {6 + 4 * rank}), 1, INT, SUM);
    }

    @Test
    void scans() throws Exception {
        int[] upTo = {1, 3, 6, 10};
        check(world, "scan", out(rank + 1), in(upTo[rank]), 1, INT, SUM);
        check(world, "scan", new Memory(new int[] {rank + 1}, new int[] {upTo[rank]}), 1, INT, SUM);
        check(world, "exScan", out(rank + 1), rank == 0 ? null : in(upTo[previous]), 1, INT, SUM);
        check(
                world,
                "exScan",
                new Memory(new int[] {rank + 1}, new int[] {rank == 0 ? 1 : upTo[previous]}),
                1,
                INT,
                SUM);
    }

    @Test
    void neighboursOnALineLeaveTheEdgesAlone() throws Exception {
        CartComm line = world.createCart(new int[] {SIZE}, new boolean[] {false}, false);
        int left = rank == 0 ? -1 : 10 * previous;
        int right = rank == 3 ? -1 : 10 * next;
        int fromLeft = rank == 0 ? -1 : left + 1;
        int[] ones = {1, 1};
        check(line, "neighborAllGather", out(10 * rank), 1, INT, in(left, right), 1, INT);
        check(line, "neighborAllGatherv", out(10 * rank), 1, INT, in(right, left), ones, new int[] {1, 0}, INT);
        check(line, "neighborAllToAll", out(10 * rank, 10 * rank + 1), 1, INT, in(fromLeft, right), 1, INT);
        check(
                line,
                "neighborAllToAllv",
                out(10 * rank, 10 * rank + 1),
                ones,
                new int[] {0, 1},
                INT,
                in(right, fromLeft),
                ones,
                new int[] {1, 0},
                INT);
    }

    @Test
    void anIntercommunicatorGivesEachGroupWhatTheOtherContributes() throws Exception {
        boolean alone = rank == 0;
        Intercomm both = world.createIntercomm(world.split(alone ? 0 : 1, 0), 0, alone ? 1 : 0, 5);
        int atZero = alone ? MPI.ROOT : 0;
        int atTwo = alone ? 1 : rank == 2 ? MPI.ROOT : PROC_NULL;
        check(both, "bcast", alone ? in(7) : rank == 2 ? out(7) : null, 1, INT, atTwo);
        check(both, "gather", alone ? null : out(rank), 1, INT, alone ? in(1, 2, 3) : null, 1, INT, atZero);
        check(both, "gather", alone ? out(7) : null, 1, INT, rank == 2 ? in(7) : null, 1, INT, atTwo);
        check(both, "scatter", alone ? out(1, 2, 3) : null, 1, INT, alone ? null : in(rank), 1, INT, atZero);
        check(both, "reduce", alone ? null : out(rank), alone ? in(6) : null, 1, INT, SUM, atZero);
        check(both, "reduce", alone ? out(7) : null, rank == 2 ? in(7) : null, 1, INT, SUM, atTwo);
        check(both, "allReduce", out(rank + 1), in(alone ? 9 : 1), 1, INT, SUM);
        check(both, "allGather", out(rank), 1, INT, alone ? in(1, 2, 3) : in(0), 1, INT);
    }

    @Test
    void oneArrayMayBeBothBuffers() throws Exception {
        int[] data = {rank, 0, 0, 0};
        world.allReduce(data, data, 1, INT, SUM);
        data[0] += rank;
        world.gather(data, 1, INT, data, 1, INT, ROOT);
        world.scatter(data, 1, INT, data, 1, INT, ROOT);
        world.allGather(data, 1, INT, data, 1, INT);
        world.allGather(MPI.slice(data, rank), 1, INT, data, 1, INT);
        assertThat(data).containsExactly(6, 7, 8, 9);
        int[] ones = {1, 1, 1, 1};
        int[] places = {0, 1, 2, 3};
        world.allToAllv(data, ones, places, INT, data, ones, places, INT);
        assertThat(data).containsOnly(6 + rank);
    }

    @Test
    void aRepeatedAllReduceReadsItsArgumentsAnew() throws Exception {
        int[] data = new int[3];
        IntBuffer overlapping = MPI.slice(data, 0);
        int[] result = new int[3];
        for (int round = 1; round <= 3; round++) {
            Arrays.fill(data, round);
            world.allReduce(data, result, round, INT, SUM);
            assertThat(result[round - 1]).isEqualTo(SIZE * round);
        }
        for (int round = 1; round <= 2; round++) {
            data[0] = round;
            world.allReduce(overlapping, data, 1, INT, SUM);
            assertThat(data[0]).isEqualTo(SIZE * round);
        }
        for (int round = 1; round <= 2; round++) {
            data[0] = round;
            world.allReduce(data, result, 1, INT, SUM);
            assertThat(result[0]).isEqualTo(SIZE * round);
        }
    }

    @Test
    void aBadArgumentHasItsErrorClassAndLeavesTheCommunicatorSound() throws Exception {
        int[] four = new int[SIZE];
        fails(MPI.ERR_ROOT, () -> world.bcast(four, 1, INT, SIZE));
        fails(MPI.ERR_ROOT, () -> world.reduce(four, four, 1, INT, SUM, -1));
        fails(MPI.ERR_COUNT, () -> world.allGather(four, -1, INT));
        fails(MPI.ERR_COUNT, () -> world.allGatherv(four, new int[] {1, -1, 1, 1}, new int[SIZE], INT));
        fails(MPI.ERR_ARG, () -> world.allGatherv(four, new int[1], new int[SIZE], INT));
        fails(MPI.ERR_OP, () -> world.allReduce(new float[1], 1, MPI.FLOAT, MPI.BAND));
        fails(MPI.ERR_OP, () -> world.allReduce(four, 1, INT, MPI.REPLACE));
        fails(MPI.ERR_OP, () -> world.allReduce(four, 1, INT, null));
        fails(MPI.ERR_TOPOLOGY, () -> world.neighborAllGather(four, 1, INT, new int[2], 1, INT));
        assertThat(sum(world, 1)).isEqualTo(SIZE);
    }
}
