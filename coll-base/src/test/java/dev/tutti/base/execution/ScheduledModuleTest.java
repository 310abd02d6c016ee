package dev.tutti.base.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ScheduledModuleTest {
    private static final int SIZE = 5;
    private static final Op JOIN_DIGITS = Op.ofInts((left, right) -> Integer.parseInt(left + "" + right));

    static List<Algorithm> allreduces() {
        return AlgorithmCatalogue.of(Kind.ALLREDUCE);
    }

    @ParameterizedTest
    @MethodSource("allreduces")
    void aTaskGivesTheSequentialResultOnEveryStartWhetherOrNotSendsAreBuffered(Algorithm algorithm) {
        boolean ordered = algorithm
                .obstacle(Shape.of(Kind.ALLREDUCE, SIZE, 100).withOp(4, false))
                .isEmpty();
        for (int variant = 0; variant < 8; variant++) {
            FakeNetwork network = new FakeNetwork(SIZE, (variant & 1) != 0);
            Decision decision = new Decision(algorithm, Options.DEFAULT.withSegmentSize((variant & 2) != 0 ? 9 : 0));
            int[][] inputs = new int[SIZE][23];
            int[][] outputs = (variant & 4) != 0 ? inputs : new int[SIZE][23];
            List<Task> tasks = new ArrayList<>();
            for (int rank = 0; rank < SIZE; rank++) {
                Data input = Data.of(inputs[rank]);
                Data output = outputs == inputs ? input : Data.of(outputs[rank]);
                tasks.add(new ScheduledModule(network.context(rank), _ -> decision)
                        .prepare(Collective.allreduce(input, output, ordered ? JOIN_DIGITS : Op.SUM)));
            }
            for (int start = 0; start < 2; start++) {
                int[] expected = new int[23];
                for (int rank = 0; rank < SIZE; rank++) {
                    for (int index = 0; index < expected.length; index++) {
                        inputs[rank][index] = 1 + (rank + index + start) % 9;
                        expected[index] = expected[index] * (ordered ? 10 : 1) + inputs[rank][index];
                    }
                }
                FakeNetwork.run(tasks);
                assertThat(Arrays.asList(outputs))
                        .as("variant %d", variant)
                        .allSatisfy(output -> assertThat(output).isEqualTo(expected));
            }
        }
    }

    @Test
    void lengthsThatDifferByWholeSegmentsAreNoticed() {
        FakeNetwork network = new FakeNetwork(2, true);
        Decision pipeline = new Decision(AlgorithmCatalogue.of(Kind.REDUCE).get(2), Options.DEFAULT.withSegmentSize(8));
        List<Task> tasks = IntStream.range(0, 2)
                .mapToObj(rank -> new ScheduledModule(network.context(rank), _ -> pipeline)
                        .prepare(Collective.reduce(Data.of(new int[4 + 2 * rank]), Op.SUM, 0)))
                .toList();
        assertThatThrownBy(() -> FakeNetwork.run(tasks)).hasMessage("8 bytes came, not 0");
    }

    @Test
    void aDecisionIsAskedForOnlyWhenTheShapeIsNew() {
        List<Shape> asked = new ArrayList<>();
        CollModule module = counting(asked);
        Data four = Data.of(new int[4]);
        List<Collective> calls = List.of(
                Collective.allreduce(four, Op.SUM),
                Collective.allreduce(four, JOIN_DIGITS),
                Collective.allreduce(Data.of(new long[2]), Op.SUM),
                Collective.allreduce(four, Data.of(new int[4]), Op.SUM),
                Collective.bcast(four, 0),
                Collective.bcast(four, 1),
                Collective.allgatherv(Blocks.of(four, new int[] {1, 3})),
                Collective.allgatherv(Blocks.of(four, new int[] {3, 1})));
        for (int pass = 0; pass < 2; pass++) {
            calls.forEach(call -> module.prepare(call).close());
            assertThat(asked).hasSameSizeAs(calls);
        }
    }

    @Test
    void theCacheForgetsOldShapes() {
        List<Shape> asked = new ArrayList<>();
        CollModule module = counting(asked);
        for (int call = 0; call <= 100; call++) {
            module.prepare(Collective.bcast(Data.of(new byte[call % 100]), 0)).close();
        }
        assertThat(asked).hasSize(101);
    }

    private static CollModule counting(List<Shape> asked) {
        return ScheduledModule.of(new FakeNetwork(2, true).context(0), shape -> {
            asked.add(shape);
            return AlgorithmCatalogue.of(shape.kind()).getFirst();
        });
    }
}
