package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Window;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which buffers a call may receive into. */
class ReceiveBufferTest {
    private static final Datatype TWICE = Datatype.indexedBlock(1, new int[] {0, 0}, Datatype.INT);

    @ParameterizedTest
    @ValueSource(ints = {1, 1000, 1_000_000})
    void tiedRowsAreRefusedAtEverySize(int length) {
        Jobs.standard().execute(3, world -> {
            float[] tied = new float[length];
            Data rows = Data.of(new float[][] {tied, new float[10], tied});
            refused(() -> world.allreduce(rows, Op.SUM));
            refused(() -> world.start(Collective.allreduce(rows, Op.SUM)));
            refused(() -> world.persistent(Collective.allreduce(rows, Op.SUM)));
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(3);
        });
    }

    @Test
    void blocksAndDatatypesThatOverlapAreRefused() {
        Jobs.standard().execute(2, world -> {
            int peer = 1 - world.rank();
            Data two = Data.of(new int[2]);
            Blocks blocks = Blocks.of(Data.of(new int[3]), new int[] {2, 2}, new int[] {0, 1});
            refused(() -> world.allgatherv(two, blocks));
            refused(() -> world.gatherv(two, blocks, world.rank()));
            refused(() -> world.alltoallv(Blocks.of(two, two), blocks));

            Data within = Data.of(new int[1]).as(1, TWICE);
            Data across = Data.of(new int[2]).as(2, Datatype.resized(Datatype.INT, 0, 2));
            for (Data data : new Data[] {within, across}) {
                refused(() -> world.recv(data, peer, 0));
                refused(() -> world.irecv(data, peer, 0));
                refused(() -> world.persistentRecv(data, peer, 0));
                refused(() -> world.sendrecv(two, peer, 0, data, peer, 0));
                refused(() -> world.sendrecvReplace(data, peer, 0, peer, 0));
                refused(() -> world.bcast(data, peer));
                refused(() -> world.scan(two, data, Op.SUM));
            }
        });
    }

    @Test
    void aBufferThatOverlapsItselfCanBeSent() {
        Jobs.standard().execute(2, world -> {
            int[] own = {world.rank() + 1};
            int peer = 1 - world.rank();
            for (Data send :
                    new Data[] {Data.of(new int[][] {own, own}), Data.of(own).as(1, TWICE)}) {
                int[] two = new int[2];
                world.allreduce(send, Data.of(two), Op.SUM);
                assertThat(two).containsExactly(3, 3);
                int[] four = new int[4];
                world.allgather(send, Data.of(four));
                assertThat(four).containsExactly(1, 1, 2, 2);
                world.bcast(world.rank() == 0 ? send : Data.of(two), 0);
                assertThat(two).containsOnly(world.rank() == 0 ? 3 : 1);
                world.sendrecv(send, peer, 0, Data.of(two), peer, 0);
                assertThat(two).containsExactly(peer + 1, peer + 1);
            }
        });
    }

    @Test
    void columnsThatInterleaveCanReceive() {
        Datatype column = Datatype.resized(Datatype.vector(2, 1, 2, Datatype.INT), 0, Integer.BYTES);
        Jobs.standard().execute(2, world -> {
            Data own = Data.of(new int[] {world.rank(), 10 + world.rank()});
            int[] matrix = new int[4];
            Data columns = Data.of(matrix).as(2, column);
            world.allgather(own, columns);
            assertThat(matrix).containsExactly(0, 1, 10, 11);
            world.allgatherv(own, Blocks.of(columns, new int[] {1, 1}, new int[] {1, 0}));
            assertThat(matrix).containsExactly(1, 0, 11, 10);
        });
    }

    @Test
    void aWindowReadsElementsThatOverlapButWritesNone() {
        Jobs.standard().execute(1, world -> {
            int[] two = new int[2];
            try (Window window = world.createWindow(Data.of(new int[] {7, 8}))) {
                window.fence();
                refused(() -> window.get(Data.of(two).as(1, TWICE), 0, 0, 2, Datatype.INT));
                refused(() -> window.put(Data.of(two), 0, 0, 1, TWICE));
                refused(() -> window.accumulate(Data.of(two), 0, 0, 1, TWICE, Op.SUM));
                window.get(Data.of(two), 0, 0, 1, TWICE);
                window.fence();
            }
            assertThat(two).containsExactly(7, 7);
        });
    }

    @Test
    void oneSmallDerivedElementHoldsTheBlocksOfAllRanks() {
        Jobs.standard().execute(2, world -> {
            float[] floats = new float[4];
            world.allgather(
                    Data.of(new float[] {world.rank() + 1}),
                    Data.of(floats).as(1, Datatype.vector(2, 1, 2, Datatype.FLOAT)));
            assertThat(floats).containsExactly(1, 0, 2, 0);

            short[] shorts = {(short) world.rank(), -1, (short) (10 + world.rank())};
            world.alltoall(Data.of(shorts).as(1, Datatype.vector(2, 1, 2, Datatype.SHORT)));
            assertThat(shorts).containsExactly(10 * world.rank(), -1, 10 * world.rank() + 1);
        });
    }

    private static void refused(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(BadArgumentException.class).hasMessageContaining("overlaps itself");
    }
}
