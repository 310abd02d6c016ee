package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessagesTest extends Ranked {
    @Test
    void everyPrimitiveTravelsInAnArray() throws Exception {
        Map<Datatype, Object> arrays = Map.of(
                BYTE,
                new byte[] {1, -2},
                MPI.BOOLEAN,
                new boolean[] {false, true},
                MPI.CHAR,
                new char[] {'a', 'é'},
                MPI.SHORT,
                new short[] {1, -2},
                INT,
                new int[] {1, -2},
                MPI.LONG,
                new long[] {1, -2},
                MPI.FLOAT,
                new float[] {1, -2},
                DOUBLE,
                new double[] {1, -2});
        for (Map.Entry<Datatype, Object> each : arrays.entrySet()) {
            Object received = Array.newInstance(each.getValue().getClass().componentType(), 2);
            Status status = world.sendRecv(
                    each.getValue(), 2, each.getKey(), rank, 3, received, 2, each.getKey(), ANY_SOURCE, ANY_TAG);
            assertThat(received).isEqualTo(each.getValue());
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(each.getKey()), status.getError()))
                    .containsExactly(rank, 3, 2, MPI.SUCCESS);
        }
    }

    @Test
    void aBufferStartsAtIndexZeroWhateverItsPositionAndLimit() throws Exception {
        IntBuffer out = direct(1, 2, 3).position(1).limit(2);
        IntBuffer in = IntBuffer.allocate(4).position(3);
        world.sendRecv(out, 3, INT, next, 0, in, 4, INT, previous, 0);
        assertThat(in.array()).containsExactly(1, 2, 3, 0);
        assertThat(List.of(out.position(), out.limit(), in.position())).containsExactly(1, 2, 3);
    }

    @Test
    void aSliceOfAnArrayServesInNonBlockingCalls() throws Exception {
        int[] array = {rank, 10 + rank, -1, -1};
        Request.waitAll(new Request[] {
            world.iRecv(MPI.slice(array, 3), 1, INT, previous, 0), world.iSend(MPI.slice(array, 1), 1, INT, next, 0)
        });
        assertThat(array).containsExactly(rank, 10 + rank, -1, 10 + previous);
    }

    @Test
    void memoryTakesAnyDatatypeAsInC() throws Exception {
        long[] longs = new long[1];
        world.sendRecv(new int[] {7, 7}, 8, BYTE, next, 0, longs, 2, INT, previous, 0);
        assertThat(longs).containsExactly(7L << 32 | 7);
        world.allReduce(longs, 2, INT, SUM);
        assertThat(longs).containsExactly(28L << 32 | 28);
    }

    @Test
    void blockingSendsOfEveryModeArriveInOrder() throws Exception {
        IntBuffer in = MPI.newIntBuffer(4);
        Request[] receives = new Request[4];
        for (int i = 0; i < 4; i++) {
            receives[i] = world.iRecv(MPI.slice(in, i), 1, INT, previous, 0);
        }
        world.barrier();
        world.send(new int[] {1}, 1, INT, next, 0);
        world.sSend(new int[] {2}, 1, INT, next, 0);
        world.bSend(new int[] {3}, 1, INT, next, 0);
        world.rSend(new int[] {4}, 1, INT, next, 0);
        Request.waitAll(receives);
        assertThat(contents(in)).containsExactly(1, 2, 3, 4);
    }

    @Test
    void onlyASynchronousSendWaitsForItsReceive() throws Exception {
        Request synchronous = world.isSend(direct(1), 1, INT, rank, 0);
        Request[] others = {
            world.iSend(direct(2), 1, INT, rank, 0),
            world.ibSend(direct(3), 1, INT, rank, 0),
            world.irSend(direct(4), 1, INT, rank, 0)
        };
        Request.waitAll(others);
        assertThat(synchronous.test()).isFalse();
        int[] in = new int[4];
        for (int i = 0; i < 4; i++) {
            world.recv(MPI.slice(in, i), 1, INT, rank, 0);
        }
        synchronous.waitFor();
        assertThat(in).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aLongBufferedSendNeedsAnAttachedBufferAndNoReceive() throws Exception {
        int[] data = ints(LONG, i -> i + rank);
        fails(MPI.ERR_BUFFER, () -> world.bSend(data, LONG, INT, next, 0));
        byte[] buffer = new byte[4 * LONG + MPI.BSEND_OVERHEAD];
        MPI.attachBuffer(buffer);
        fails(MPI.ERR_BUFFER, () -> MPI.attachBuffer(buffer));
        world.bSend(data, LONG, INT, next, 0);
        world.recv(data, LONG, INT, previous, 0);
        assertThat(Arrays.mismatch(data, ints(LONG, i -> i + previous))).isEqualTo(-1);
        assertThat(MPI.detachBuffer()).isSameAs(buffer);
        assertThat(MPI.detachBuffer()).isNull();
    }

    @Test
    void oneBufferMayBeSentAndReceived() throws Exception {
        int[] data = ints(LONG, i -> i + rank);
        assertThat(world.sendRecvReplace(data, LONG, INT, next, 1, previous, 1).getSource())
                .isEqualTo(previous);
        world.sendRecv(data, LONG, INT, next, 1, data, LONG, INT, previous, 1);
        assertThat(Arrays.mismatch(data, ints(LONG, i -> i + (rank + 2) % SIZE)))
                .isEqualTo(-1);
    }

    @Test
    void theNullRankAndEmptyMessagesNeedNoBuffer() throws Exception {
        world.send(null, 5, INT, PROC_NULL, 0);
        for (Status status : List.of(
                world.recv(null, 5, INT, PROC_NULL, 0),
                world.probe(PROC_NULL, 0),
                world.iRecv(null, 5, INT, PROC_NULL, 0).waitStatus())) {
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
                    .containsExactly(PROC_NULL, ANY_TAG, 0);
        }
        assertThat(world.sendRecv(null, 0, INT, next, 9, null, 0, DOUBLE, previous, ANY_TAG)
                        .getTag())
                .isEqualTo(9);
    }

    @Test
    void aProbeLeavesItsMessageAndAMatchedProbeTakesIt() throws Exception {
        assertThat(world.iProbe(rank, 0)).isNull();
        Message first = new Message();
        Message second = new Message();
        assertThat(first.imProbe(rank, 0, world)).isNull();
        assertThat(first.isNull()).isTrue();
        world.send(new int[] {1, 2}, 2, INT, rank, 0);
        world.send(new int[] {3}, 1, INT, rank, 0);
        assertThat(world.probe(rank, 0).getCount(INT)).isEqualTo(2);
        assertThat(first.mProbe(rank, 0, world).getCount(INT)).isEqualTo(2);
        assertThat(world.probe(rank, 0).getCount(INT)).isEqualTo(1);
        assertThat(world.iProbe(rank, 0).getCount(DOUBLE)).isEqualTo(UNDEFINED);
        assertThat(second.imProbe(rank, 0, world).getSource()).isEqualTo(rank);
        int[] in = new int[3];
        second.imRecv(MPI.slice(in, 2), 1, INT).waitFor();
        first.mRecv(in, 3, INT);
        assertThat(in).containsExactly(1, 2, 3);
        fails(MPI.ERR_REQUEST, () -> first.mRecv(in, 3, INT));
        first.mProbe(PROC_NULL, 0, world);
        assertThat(first.isNoProc()).isTrue();
        assertThat(first.mRecv(null, 0, INT).getSource()).isEqualTo(PROC_NULL);
    }

    @Test
    void packedElementsMatchTheirOwnTypes() throws Exception {
        Datatype column = committed(Datatype.createVector(2, 1, 2, INT));
        byte[] packed = new byte[world.packSize(1, column) + world.packSize(1, DOUBLE)];
        int end = world.pack(
                new double[] {0.5}, 1, DOUBLE, packed, world.pack(new int[] {1, 2, 3}, 1, column, packed, 0));
        assertThat(end).isEqualTo(16);
        byte[] received = new byte[end];
        world.sendRecv(packed, end, MPI.PACKED, next, 0, received, end, MPI.PACKED, previous, 0);
        int[] pair = new int[2];
        double[] half = new double[1];
        assertThat(world.unpack(received, world.unpack(received, 0, pair, 2, INT), half, 1, DOUBLE))
                .isEqualTo(16);
        assertThat(pair).containsExactly(1, 3);
        assertThat(half).containsExactly(0.5);
        fails(MPI.ERR_TRUNCATE, () -> world.pack(pair, 2, INT, packed, 9));
        fails(MPI.ERR_TRUNCATE, () -> world.unpack(packed, 9, pair, 2, INT));
    }

    @Test
    void eachBadArgumentHasItsErrorClass() throws Exception {
        int[] one = new int[1];
        fails(MPI.ERR_RANK, () -> world.send(one, 1, INT, SIZE, 0));
        fails(MPI.ERR_RANK, () -> world.recv(one, 1, INT, -7, 0));
        fails(MPI.ERR_TAG, () -> world.send(one, 1, INT, 0, ANY_TAG));
        fails(MPI.ERR_COUNT, () -> world.send(one, -1, INT, 0, 0));
        fails(MPI.ERR_COUNT, () -> world.send(one, 2, INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> world.send(null, 1, INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> world.send(new int[1][1], 1, INT, 0, 0));
        fails(MPI.ERR_BUFFER, () -> world.recv(direct(1).asReadOnlyBuffer(), 1, INT, 0, 0));
        fails(MPI.ERR_TYPE, () -> world.send(one, 1, MPI.DATATYPE_NULL, 0, 0));
        fails(MPI.ERR_TYPE, () -> world.send(one, 1, Datatype.createContiguous(1, INT), 0, 0));
        world.send(new int[2], 2, INT, rank, 0);
        fails(MPI.ERR_TRUNCATE, () -> world.recv(one, 1, INT, rank, 0));
    }

    @Test
    void aReceivesCountMayPassItsBufferButTheMessageMayNot() throws MPIException {
        Datatype everyOther = committed(Datatype.createVector(2, 1, 2, INT));
        int[] in = new int[5];
        Status status = world.sendRecv(new int[] {1, 2}, 2, INT, next, 0, in, 100, everyOther, previous, 0);
        assertThat(status.getCount(everyOther)).isEqualTo(1);
        assertThat(in).containsExactly(1, 0, 2, 0, 0);

        Request receive = world.iRecv(direct(0, 0), 100, INT, previous, 0);
        world.send(in, 2, INT, next, 0);
        world.send(in, 3, INT, next, 0);
        assertThat(receive.waitStatus().getCount(INT)).isEqualTo(2);
        fails(MPI.ERR_TRUNCATE, () -> world.recv(new int[2], 100, INT, previous, 0));
    }
}
