package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Job;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a test that runs on four ranks knows. Errors are thrown. */
@ExtendWith(FourRanks.class)
class Ranked {
    static final int SIZE = FourRanks.SIZE;

    /** Ints, far above any eager limit. */
    static final int LONG = 200_000;

    final Intracomm world = MPI.COMM_WORLD;

    /** JUnit's own instance is outside any job. */
    final int rank = ProcessState.isRunning() ? ProcessState.current().rank() : 0;

    final int next = (rank + 1) % SIZE;
    final int previous = (rank + SIZE - 1) % SIZE;

    static void join(Job job) throws MPIException {
        ProcessState.begin(() -> job, new String[] {"a", "b"}, MPI.THREAD_MULTIPLE);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    }

    void leavesNoMessageBehind() throws MPIException {
        world.barrier();
        assertThat(world.iProbe(ANY_SOURCE, ANY_TAG)).isNull();
    }

    void leave() throws MPIException {
        MPI.Finalize();
        assertThat(MPI.isFinalized()).isTrue();
        assertThatThrownBy(world::getRank).hasMessageContaining("finalized");
    }

    static void fails(int errorClass, ThrowingCallable call) {
        assertThatExceptionOfType(MPIException.class)
                .isThrownBy(call)
                .satisfies(error ->
                        assertThat(error.getErrorClass()).as(error.getMessage()).isEqualTo(errorClass));
    }

    static int[] ints(int length, IntUnaryOperator element) {
        return IntStream.range(0, length).map(element).toArray();
    }

    static IntBuffer direct(int... values) {
        return MPI.newIntBuffer(values.length).put(values);
    }

    static int[] contents(IntBuffer buffer) {
        return ints(buffer.capacity(), buffer.duplicate().clear()::get);
    }

    static Datatype committed(Datatype type) throws MPIException {
        type.commit();
        return type;
    }

    static int sum(Comm comm, int value) throws MPIException {
        int[] sum = {0};
        comm.allReduce(new int[] {value}, sum, 1, INT, SUM);
        return sum[0];
    }
}
