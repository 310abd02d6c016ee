package org.example.diagnostics;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.example.diagnostics.Ranks.checked;
import static org.example.diagnostics.Ranks.failures;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With check on, the ranks of a call on whole values compare what their codecs move. */
class CheckedValuesTest {
    private static final Codec<int[]> INTS = Codec.array(int[].class);

    enum Call {
        BCAST,
        SCATTER,
        GATHER,
        ALLGATHER,
        ALLTOALL,
        REDUCE,
        ALLREDUCE;

        <T> Object make(Communicator world, Codec<T> codec, T value) {
            return switch (this) {
                case BCAST -> world.bcast(codec, value, 0);
                case SCATTER -> world.scatter(codec, nCopies(world.size(), value), 0);
                case GATHER -> world.gather(codec, value, 0);
                case ALLGATHER -> world.allgather(codec, value);
                case ALLTOALL -> world.alltoall(codec, nCopies(world.size(), value));
                case REDUCE -> world.reduce(codec, value, (left, _) -> left, 0);
                case ALLREDUCE -> world.allreduce(codec, value, (left, _) -> left);
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void anotherPrimitiveFailsEveryRank(Call call) {
        assertEveryRankNames("double[]", call, 2, Codec.array(double[].class), new double[1]);
    }

    @ParameterizedTest
    @EnumSource
    void aStringAmongArraysFailsEveryRank(Call call) {
        assertEveryRankNames("byte[]", call, 0, Codec.STRING, "8 bytes.");
    }

    @ParameterizedTest
    @EnumSource
    void lengthsMayDiffer(Call call) {
        assertThat(checked().run(3, world -> call.make(world, INTS, new int[world.rank()])))
                .hasSize(3);
    }

    @Test
    void aCallOnValuesIsToldFromOneOnALong() {
        assertThat(failures(checked(), 2, world -> {
                    if (world.rank() == 0) {
                        world.bcast(7L, 0);
                    } else {
                        world.bcast(INTS, null, 0);
                    }
                }))
                .allSatisfy(failure ->
                        assertThat(failure).contains("rank 1 expects 1 x length of int[]", "rank 0 sends 1 x LONG"));
    }

    private static <T> void assertEveryRankNames(String type, Call call, int odd, Codec<T> codec, T value) {
        assertThat(failures(checked(), 3, world -> {
                    if (world.rank() == odd) {
                        call.make(world, codec, value);
                    } else {
                        call.make(world, INTS, new int[2]);
                    }
                }))
                .hasSize(3)
                .allSatisfy(failure -> assertThat(failure)
                        .contains("The ranks disagree", "length of int[]")
                        .containsPattern(odd + " +\\w+\\(1 x length of \\Q" + type + "\\E.* CheckedValuesTest.java:"));
    }
}
