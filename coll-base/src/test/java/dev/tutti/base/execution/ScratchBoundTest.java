package dev.tutti.base.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ScratchBoundTest {
    private static final long BLOCK = 8 * 5040;

    /** A message is the call's largest buffer. What the executor stages counts too. */
    @Test
    void scratchStaysWithinOneMessageButForTheManualsExceptions() {
        Map<String, Double> beyond = new TreeMap<>();
        for (Kind kind : Kind.values()) {
            for (Algorithm algorithm :
                    kind.name().startsWith("NEIGHBOR") ? List.<Algorithm>of() : AlgorithmCatalogue.of(kind)) {
                for (int size : new int[] {2, 3, 6, 8, 9}) {
                    for (boolean inPlace : new boolean[] {false, true}) {
                        Shape shape = Shape.of(kind, size, BLOCK).withInPlace(inPlace);
                        double messages = algorithm.obstacle(shape).isPresent() ? 0 : messages(algorithm, shape);
                        if (messages > 1) {
                            beyond.merge(
                                    kind + " " + algorithm.name() + (inPlace ? " in place" : ""), messages, Math::max);
                        }
                    }
                }
            }
        }
        beyond.keySet().removeIf(name -> name.startsWith("allreduce allgather_reduce"));
        assertThat(beyond.remove("allreduce recursive_multiplying")).isEqualTo(3);
        assertThat(beyond.remove("allreduce recursive_multiplying in place")).isEqualTo(3);
        assertThat(beyond.values()).allMatch(messages -> messages <= 2);
        assertThat(beyond.keySet())
                .allMatch(name ->
                        name.matches("alltoall modified_bruck in place|reduce_scatter.*(in place|recursive_doubling)"));
    }

    private static double messages(Algorithm algorithm, Shape shape) {
        boolean oneBlock = List.of(Kind.BCAST, Kind.REDUCE, Kind.ALLREDUCE, Kind.SCAN, Kind.EXSCAN)
                .contains(shape.kind());
        long most = 0;
        for (int rank = 0; rank < shape.size(); rank++) {
            most = Math.max(
                    most,
                    new Plan(Schedule.of(algorithm, shape.withRank(rank)), algorithm.name(), false)
                            .scratchAndStagingBytes);
        }
        return (double) most / (double) (oneBlock ? BLOCK : BLOCK * shape.size());
    }
}
