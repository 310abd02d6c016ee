package mpi;

import static mpi.MPI.INT;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Waits and tests on arrays that are long enough to be watched. Each rank sends to itself. */
class LongArraysTest extends Ranked {
    private static final int MANY = 100_000;
    private static final int SOME = 100;

    /** Reading the whole array at each call takes minutes. */
    private static final Duration PROCESSOR_TIME = Duration.ofSeconds(40);

    private final IntBuffer in = MPI.newIntBuffer(1);

    private Request receive(int tag) throws MPIException {
        return world.iRecv(in, 1, INT, rank, tag);
    }

    private Request[] receives(int count) throws MPIException {
        Request[] requests = new Request[count];
        for (int tag = 0; tag < count; tag++) {
            requests[tag] = receive(tag);
        }
        return requests;
    }

    private void deliver(int tag) throws MPIException {
        world.sSend(new int[1], 1, INT, rank, tag);
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Test
    void drainingDoesNotReadTheArrayForEachRequest() throws Exception {
        if (rank != 0) {
            return;
        }
        List<Integer> tags = IntStream.range(0, MANY).boxed().collect(Collectors.toList());
        Collections.shuffle(tags, new Random(1));
        Duration before = processorTime();
        Request[] requests = receives(MANY);
        for (int tag : tags) {
            deliver(tag);
            assertThat(Request.waitAny(requests)).isEqualTo(tag);
        }
        assertThat(Request.waitAny(requests)).isEqualTo(UNDEFINED);

        requests = receives(MANY);
        for (int tag : tags) {
            deliver(tag);
        }
        for (int i = 0; i < MANY; i++) {
            requests[Request.testAny(requests)] = null;
        }
        assertThat(requests).containsOnlyNulls();
        assertThat(Request.testAnyStatus(requests).getIndex()).isEqualTo(UNDEFINED);
        assertThat(processorTime().minus(before)).isLessThan(PROCESSOR_TIME);
    }

    @Test
    void theProgramMayChangeTheArrayBetweenCalls() throws Exception {
        Request[] requests = receives(SOME);
        int[] tags = ints(SOME, tag -> tag);
        Random random = new Random(2);
        for (int step = 0; step < 2000; step++) {
            int one = random.nextInt(SOME);
            int other = random.nextInt(SOME);
            deliver(tags[one]);
            Collections.swap(Arrays.asList(requests), one, other);
            int tag = tags[one];
            tags[one] = tags[other];
            tags[other] = tag;
            switch (random.nextInt(3)) {
                case 0 -> assertThat(Request.waitAny(requests)).isEqualTo(other);
                case 1 -> assertThat(Request.testAny(requests)).isEqualTo(other);
                default -> assertThat(Request.waitSome(requests)).containsExactly(other);
            }
            assertThat(Request.testAnyStatus(requests)).isNull();
            requests[other] = receive(tag);
        }
        for (int tag : tags) {
            deliver(tag);
        }
        assertThat(Request.waitSome(requests)).hasSize(SOME);
        assertThat(Request.waitSome(requests)).isNull();
    }

    @Test
    void aPersistentRequestIsReportedOnceForEachStart() throws Exception {
        Prequest[] requests = new Prequest[SOME];
        for (int tag = 0; tag < SOME; tag++) {
            requests[tag] = world.recvInit(in, 1, INT, rank, tag);
        }
        for (int round = 0; round < 3; round++) {
            Prequest.startAll(requests);
            for (int tag = SOME - 1; tag >= 0; tag--) {
                deliver(tag);
                assertThat(Request.waitAny(requests)).isEqualTo(tag);
            }
            assertThat(Request.waitAny(requests)).isEqualTo(UNDEFINED);
        }
    }

    @Test
    void eachFailedRequestIsReportedOnceAndTheOthersGoOn() throws Exception {
        Request[] requests = receives(SOME);
        deliver(0);
        assertThat(Request.waitAny(requests)).isZero();
        world.send(new int[2], 2, INT, rank, 70);
        world.send(new int[2], 2, INT, rank, 30);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(requests));
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(requests));
        assertThat(IntStream.range(0, SOME).filter(index -> requests[index].isNull()))
                .containsExactly(0, 30, 70);
        for (int tag = 0; tag < SOME; tag++) {
            if (!requests[tag].isNull()) {
                deliver(tag);
                assertThat(Request.waitAny(requests)).isEqualTo(tag);
            }
        }
    }
}
