package mpi;

import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Waits and tests on arrays that are long enough to be watched. The one rank sends to itself. */
class LongArraysTest {
    private static final int MANY = 100_000;

    /** Reading the whole array at each call takes minutes. */
    private static final Duration PROCESSOR_TIME = Duration.ofSeconds(40);

    private static Request[] receives(Intracomm world, int count) {
        Request[] requests = new Request[count];
        Arrays.setAll(requests, tag -> world.Irecv(new int[1], 0, 1, MPI.INT, 0, tag));
        return requests;
    }

    private static void deliver(Intracomm world, int tag) {
        world.Ssend(new int[1], 0, 1, MPI.INT, 0, tag);
    }

    private static Duration processorTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    @Test
    void drainingDoesNotReadTheArrayForEachRequest() {
        List<Integer> tags = IntStream.range(0, MANY).boxed().collect(Collectors.toList());
        Collections.shuffle(tags, new Random(1));
        Duration before = processorTime();
        Ranks.run(1, (world, _) -> {
            Request[] requests = receives(world, MANY);
            for (int tag : tags) {
                deliver(world, tag);
                assertThat(Request.Waitany(requests).index).isEqualTo(tag);
            }
            assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);

            requests = receives(world, MANY);
            tags.forEach(tag -> deliver(world, tag));
            for (int i = 0; i < MANY; i++) {
                requests[Request.Testany(requests).index] = null;
            }
            assertThat(requests).containsOnlyNulls();
            assertThat(Request.Testany(requests)).isNull();
        });
        assertThat(processorTime().minus(before)).isLessThan(PROCESSOR_TIME);
    }

    @Test
    void eachFailedRequestIsReportedOnceAndTheOthersGoOn() {
        Ranks.run(1, (world, _) -> {
            Request[] requests = receives(world, 100);
            world.Send(new int[2], 0, 2, MPI.INT, 0, 70);
            world.Send(new int[2], 0, 2, MPI.INT, 0, 30);
            refused("truncated", () -> Request.Waitany(requests));
            refused("truncated", () -> Request.Waitany(requests));
            assertThat(IntStream.range(0, 100).filter(index -> requests[index].Is_null()))
                    .containsExactly(30, 70);
            deliver(world, 5);
            deliver(world, 99);
            assertThat(Request.Waitsome(requests))
                    .extracting(status -> status.index)
                    .containsExactly(5, 99);
        });
    }
}
