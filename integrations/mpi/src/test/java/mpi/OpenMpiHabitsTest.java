package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static mpi.MPI.BYTE;
import static mpi.MPI.CHAR;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What programs do because Open MPI lets them, and where that ends. */
class OpenMpiHabitsTest extends Ranked {
    @Test
    void textIsBroadcastIntoLongerBuffers() throws Exception {
        for (int length : new int[] {0, 5, 16, 17, 32, 33, 100_000}) {
            String text = "x".repeat(length);
            String room = "-".repeat(length + rank);
            String expected = rank == 1 ? text : text + "-".repeat(rank);
            byte[] bytes = (rank == 1 ? text : room).getBytes(UTF_8);
            world.bcast(bytes, bytes.length, BYTE, 1);
            assertThat(new String(bytes, UTF_8)).isEqualTo(expected);
            char[] chars = (rank == 1 ? text : room).toCharArray();
            world.bcast(chars, chars.length, CHAR, 1);
            assertThat(new String(chars)).isEqualTo(expected);
            char[] line = (rank == 1 ? text : room).toCharArray();
            world.bcast(line, 1, committed(Datatype.createContiguous(line.length, CHAR)), 1);
            assertThat(new String(line)).isEqualTo(expected);
        }
    }

    @Test
    void packedBytesAndNumbersMatchInABcastOfAnyLength() throws Exception {
        for (int count : new int[] {2, 100}) {
            for (int root = 0; root < 2; root++) {
                int[] numbers = rank == root ? ints(count, i -> i + 1) : new int[count];
                world.bcast(numbers, rank == 0 ? 4 * count : count, rank == 0 ? MPI.PACKED : INT, root);
                assertThat(numbers).isEqualTo(ints(count, i -> i + 1));
            }
        }
    }

    @Test
    void aBcastThatWouldLeaveWrongNumbersOrCutTextIsRefused() throws Exception {
        refusedOnRankOne(MPI.ERR_TRUNCATE, new int[2], INT, new int[3], INT);
        refusedOnRankOne(MPI.ERR_OTHER, new int[2], INT, new float[2], MPI.FLOAT);
        refusedOnRankOne(MPI.ERR_TRUNCATE, new byte[5], BYTE, new byte[4], BYTE);
        refusedOnRankOne(MPI.ERR_TRUNCATE, new int[20], INT, new int[30], INT);
        refusedOnRankOne(MPI.ERR_TRUNCATE, new byte[50], BYTE, new byte[40], BYTE);
    }

    @Test
    void dataOfAHeadersLengthIsNotTakenForOne() throws Exception {
        Intracomm pair = world.split(rank / 2, 0);
        if (pair.getRank() == 0) {
            ignoringFailure(
                    () -> pair.iBcast(MPI.newByteBuffer(48), 48, BYTE, 0).waitFor());
        } else {
            fails(MPI.ERR_OTHER, () -> pair.bcast(new byte[48], 48, BYTE, 0));
        }
    }

    /** Whatever its length, the mistake also fails the root's communicator. */
    private void refusedOnRankOne(int errorClass, Object sent, Datatype sendType, Object room, Datatype roomType)
            throws MPIException {
        Intracomm pair = world.split(rank / 2, 0);
        if (pair.getRank() == 0) {
            ignoringFailure(() -> pair.bcast(sent, Array.getLength(sent), sendType, 0));
        } else {
            fails(errorClass, () -> pair.bcast(room, Array.getLength(room), roomType, 0));
        }
        assertThatThrownBy(pair::barrier).isInstanceOf(MPIException.class);
    }

    /** A rank that only sends may or may not hear of the mistake before it returns. */
    private static void ignoringFailure(ThrowingCallable call) {
        var _ = catchThrowable(call);
    }

    @Test
    void receiversOfScattervAndGathervMayHaveRoomForMore() throws Exception {
        int[] own = {-1, -1, -1, -1};
        world.scatterv(ints(6, i -> i), new int[] {0, 1, 2, 3}, new int[] {0, 0, 1, 3}, INT, own, 100, INT, 2);
        assertThat(own).isEqualTo(ints(4, i -> i < rank ? rank * (rank - 1) / 2 + i : -1));
        int[] all = ints(12, _ -> -1);
        world.gatherv(own, rank, INT, all, new int[] {3, 3, 3, 3}, new int[] {0, 3, 6, 9}, INT, 2);
        if (rank == 2) {
            assertThat(all).containsExactly(-1, -1, -1, 0, -1, -1, 1, 2, -1, 3, 4, 5);
        }
    }

    @Test
    void textIsAllgatheredIntoLongerBlocks() throws Exception {
        char[] name = "abc".substring(0, rank).toCharArray();
        char[] all = "-".repeat(12).toCharArray();
        world.allGather(name, rank, CHAR, all, 3, CHAR);
        assertThat(new String(all)).isEqualTo("---a--ab-abc");
        all = "-".repeat(12).toCharArray();
        world.allGatherv(name, rank, CHAR, all, new int[] {3, 3, 3, 3}, new int[] {9, 6, 3, 0}, CHAR);
        assertThat(new String(all)).isEqualTo("abcab-a-----");
        fails(MPI.ERR_BUFFER, () -> world.allGather(new int[1], 1, INT, new int[8], 2, INT));
    }

    @Test
    void roomAndOpenMpisNumberForRootWorkBetweenTwoGroups() throws Exception {
        Intracomm half = world.split(rank / 2, 0);
        Intercomm both = world.createIntercomm(half, 0, rank < 2 ? 2 : 0, 0);
        int root = new int[] {PROC_NULL, -4, 1, 1}[rank];
        byte[] text = (rank == 1 ? "hi" : "----").getBytes(UTF_8);
        both.bcast(text, text.length, BYTE, root);
        assertThat(new String(text, UTF_8))
                .isEqualTo(List.of("----", "hi", "hi--", "hi--").get(rank));
        int[] own = {0, 0};
        both.scatterv(new int[] {7, 8}, new int[] {1, 1}, new int[] {0, 1}, INT, own, 2, INT, root);
        int[] all = new int[4];
        both.gatherv(own, 1, INT, all, new int[] {2, 2}, new int[] {0, 2}, INT, root);
        assertThat(all).isEqualTo(rank == 1 ? new int[] {7, 0, 8, 0} : new int[4]);
        both.free();
        half.free();
    }

    @Test
    void aDatatypeReachesBelowASliceButNotBelowItsMemory() throws Exception {
        Datatype backwards = committed(Datatype.createVector(3, 1, -1, INT));
        ByteBuffer foreign = ByteBuffer.allocateDirect(12).order(ByteOrder.nativeOrder());
        for (IntBuffer all : List.of(MPI.newIntBuffer(3), IntBuffer.wrap(new int[3]), foreign.asIntBuffer())) {
            all.put(new int[] {10, 20, 30});
            int[] got = new int[3];
            world.sendRecv(MPI.slice(MPI.slice(all, 1), 1), 1, backwards, next, 0, got, 3, INT, previous, 0);
            assertThat(got).containsExactly(30, 20, 10);
            world.sendRecv(new int[] {1, 2, 3}, 3, INT, next, 0, MPI.slice(all, 2), 1, backwards, previous, 0);
            fails(MPI.ERR_COUNT, () -> world.send(MPI.slice(all, 1), 1, backwards, next, 0));
            assertThat(contents(all)).containsExactly(3, 2, 1);
        }
        fails(MPI.ERR_COUNT, () -> world.send(new int[3], 1, backwards, next, 0));
        fails(
                MPI.ERR_BUFFER,
                () -> world.recv(MPI.slice(direct(1, 2, 3).asReadOnlyBuffer(), 2), 1, backwards, next, 0));
        IntBuffer swapped = ByteBuffer.allocateDirect(12)
                .order(ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)
                .asIntBuffer();
        fails(MPI.ERR_COUNT, () -> world.send(MPI.slice(swapped, 2), 1, backwards, next, 0));
    }

    @Test
    void displacementsReachBelowASlice() throws Exception {
        int[] ones = {1, 1, 1, 1};
        int[] all = new int[SIZE];
        world.allGatherv(new int[] {rank}, 1, INT, MPI.slice(all, 2), ones, new int[] {1, 0, -1, -2}, INT);
        assertThat(all).containsExactly(3, 2, 1, 0);
        Datatype[] types = {INT, INT, INT, INT};
        IntBuffer got = MPI.newIntBuffer(SIZE);
        int[] downwards = {0, -4, -8, -12};
        world.allToAllw(
                ints(SIZE, i -> 10 * rank + i),
                ones,
                ints(SIZE, i -> 4 * i),
                types,
                MPI.slice(got, 3),
                ones,
                downwards,
                types);
        assertThat(contents(got)).isEqualTo(ints(SIZE, i -> 10 * (3 - i) + rank));
        fails(MPI.ERR_COUNT, () -> world.allGatherv(MPI.slice(all, 1), ones, new int[] {1, 0, -1, -2}, INT));
    }

    @Test
    void booleansAreReducedAsZeroAndOne() throws Exception {
        Map<Op, List<Boolean>> ofNoneOneTwoAndAll = Map.of(
                MPI.MAX, List.of(false, true, true, true),
                MPI.SUM, List.of(false, true, true, true),
                MPI.BOR, List.of(false, true, true, true),
                MPI.MIN, List.of(false, false, false, true),
                MPI.PROD, List.of(false, false, false, true),
                MPI.BAND, List.of(false, false, false, true),
                MPI.BXOR, List.of(false, true, false, false));
        for (Op op : List.of(MPI.MAX, MPI.SUM, MPI.BOR, MPI.MIN, MPI.PROD, MPI.BAND, MPI.BXOR)) {
            boolean[] votes = {false, rank < 1, rank < 2, true};
            world.allReduce(votes, 4, MPI.BOOLEAN, op);
            assertThat(List.of(votes[0], votes[1], votes[2], votes[3])).isEqualTo(ofNoneOneTwoAndAll.get(op));
        }
    }

    @Test
    void aUserFunctionGetsTheWholeVector() throws Exception {
        UserFunction bestByLastEntry = new UserFunction() {
            @Override
            public void call(Object in, Object inOut, int count, Datatype type) {
                if (((int[]) in)[count - 1] > ((int[]) inOut)[count - 1]) {
                    System.arraycopy(in, 0, inOut, 0, count);
                }
            }
        };
        for (int count : new int[] {16_000, LONG}) {
            Op op = new Op(bestByLastEntry, count < LONG);
            int[] own = ints(count, i -> i == count - 1 ? -rank : rank);
            int[] best = new int[count];
            world.allReduce(own, best, count, INT, op);
            assertThat(best).isEqualTo(new int[count]);
            Comm.reduceLocal(best, own, count, INT, op);
            assertThat(own).isEqualTo(new int[count]);
        }
    }

    @Test
    void aUserFunctionReducesAVectorBetweenTwoGroups() throws Exception {
        Op add = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        Arrays.setAll((int[]) inOut, i -> ((int[]) in)[i] + ((int[]) inOut)[i]);
                    }
                },
                true);
        Intercomm both = world.createIntercomm(world.split(rank / 2, 0), 0, rank < 2 ? 2 : 0, 0);
        int[] sums = new int[2];
        both.reduce(new int[] {rank, 1}, sums, 2, INT, add, new int[] {PROC_NULL, MPI.ROOT, 1, 1}[rank]);
        assertThat(sums).isEqualTo(rank == 1 ? new int[] {5, 2} : new int[2]);
    }

    @Test
    void aGroupMayNameARankTwice() throws Exception {
        Group all = world.getGroup();
        Group twice = all.incl(new int[] {3, 3, 1});
        assertThat(List.of(twice.getSize(), twice.excl(new int[] {2, 2}).getRank() == MPI.UNDEFINED))
                .containsExactly(3, rank != 3);
        assertThat(twice.getRank()).isEqualTo(new int[] {MPI.UNDEFINED, 2, MPI.UNDEFINED, 0}[rank]);
        assertThat(Group.translateRanks(twice, new int[] {0, 1, 2}, all)).containsExactly(3, 3, 1);
        IntBuffer memory = direct(-1);
        Win win = new Win(memory, 1, 1, MPI.INFO_NULL, world);
        Group neighbours = all.incl(new int[] {rank ^ 1, rank ^ 1});
        win.complete();
        win.post(neighbours, 0);
        win.start(neighbours, 0);
        win.put(direct(rank), 1, INT, rank ^ 1, 0, 1, INT);
        win.complete();
        win.waitFor();
        assertThat(memory.get(0)).isEqualTo(rank ^ 1);
        win.free();
    }

    @Test
    void anAttributeKeepsWhatItsArrayHeldWhenItWasSet() throws Exception {
        int key = Comm.createKeyval();
        int[][] value = {{1}};
        world.setAttr(key, value);
        value[0][0] = 2;
        ((int[][]) world.getAttr(key))[0][0] = 3;
        assertThat(world.getAttr(key)).isEqualTo(new int[][] {{1}});
        world.deleteAttr(key);
        fails(MPI.ERR_OTHER, () -> world.deleteAttr(key));
        fails(MPI.ERR_KEYVAL, () -> world.getAttr(MPI.KEYVAL_INVALID));
    }

    @Test
    void theEnvironmentHasOpenMpisKeys() throws Exception {
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < MPI.INFO_ENV.size(); i++) {
            keys.add(MPI.INFO_ENV.getKey(i));
        }
        assertThat(String.join(" ", keys))
                .isEqualTo(
                        "command argv maxprocs soft host arch wdir thread_level ompi_num_apps ompi_first_rank ompi_np");
        assertThat(List.of(MPI.INFO_ENV.get("argv"), MPI.INFO_ENV.get("ompi_np"), MPI.INFO_ENV.get("ompi_first_rank")))
                .containsExactly("a b", "4", "0");
    }
}
