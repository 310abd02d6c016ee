package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class LifeCycleTest {
    /** One test, since a JVM has one life. */
    @Test
    void aProcessAloneIsAWorldOfOneAndBeginsAfreshWithEachInit() {
        Intracomm world = MPI.COMM_WORLD;
        assertThat(MPI.Initialized()).isFalse();
        refused("MPI.Init has not been called", world::Rank);
        double begun = MPI.Wtime();

        assertThat(MPI.Init(new String[] {"0", "1", "smpdev", "a"})).containsExactly("a");
        assertThat(MPI.initThread(MPI.THREAD_SINGLE, 3, new String[] {"a", "b", "c"}))
                .containsExactly("a", "b", "c");
        assertThat(List.of(MPI.Initialized(), MPI.isMainThread())).containsOnly(true);
        assertThat(MPI.queryThread()).isEqualTo(MPI.THREAD_MULTIPLE);
        assertThat(MPI.Get_processor_name()).isNotBlank();
        assertThat(MPI.Wtime()).isGreaterThan(begun);
        assertThat(MPI.Wtick()).isStrictlyBetween(0.0, 1e-6);
        assertThat(Comm.Compare(world, MPI.COMM_SELF)).isEqualTo(MPI.CONGRUENT);
        MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
        assertThat(MPI.Errorhandler_get()).isSameAs(MPI.ERRORS_ARE_FATAL);
        refused("is null", MPI.COMM_NULL::Size);
        refused("cannot be deleted", () -> world.Attr_delete(MPI.TAG_UB));
        refused("none of the keys", () -> world.Attr_get(77));
        assertThat(world.Attr_get(MPI.HOST)).isEqualTo(MPI.PROC_NULL);

        world.Free();
        int tag = (Integer) world.Attr_get(MPI.TAG_UB);
        MPI.Buffer_attach(ByteBuffer.allocate(4));
        refused("has 4 B", () -> world.Bsend(new int[2], 0, 2, MPI.INT, 0, tag));
        MPI.Buffer_attach(new byte[8]);
        world.Bsend(new int[2], 0, 2, MPI.INT, 0, tag);
        MPI.Buffer_detach();
        refused("none is attached", () -> world.Bsend(new int[2], 0, 2, MPI.INT, 0, tag));
        assertThat(world.Recv(new int[2], 0, 2, MPI.INT, 0, MPI.ANY_TAG).tag).isEqualTo(tag);

        world.Send(ints(1), 0, 1, MPI.INT, 0, 0);
        MPI.COMM_SELF.Send(ints(1), 0, 1, MPI.INT, 0, 0);
        String host = MPI.Get_processor_name();
        MPI.Finalize();
        MPI.Finalize();
        assertThat(MPI.Initialized()).isFalse();
        assertThat(ints(world.Rank(), world.Size())).containsExactly(0, 1);
        assertThat(MPI.Get_processor_name()).isEqualTo(host);

        for (int round = 2; round < 5; round++) {
            assertThat(MPI.Init(null)).isEmpty();
            assertThat(MPI.Initialized()).isTrue();
            for (Comm comm : List.of(world, MPI.COMM_SELF)) {
                int[] value = {round};
                comm.Sendrecv_replace(value, 0, 1, MPI.INT, 0, 0, 0, 0);
                assertThat(value).as("no message from before Finalize").containsExactly(round);
                comm.Send(value, 0, 1, MPI.INT, 0, 0);
            }
            MPI.Finalize();
        }
    }
}
