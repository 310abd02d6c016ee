package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.example.diagnostics.Ranks.checked;
import static org.example.diagnostics.Ranks.evenAndOdd;
import static org.example.diagnostics.Ranks.failures;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tutti.Codec;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.PendingCommunicator;
import dev.tutti.Request;
import java.util.stream.Stream;
import org.example.diagnostics.Ranks.Program;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With check on, calls that make communicators and windows take their turns among the collectives. */
class CheckedCreationTest {
    static Stream<Arguments> strays() {
        return Stream.of(0, 2)
                .flatMap(rank -> Stream.of(
                        stray(rank, "dup", Communicator::dup),
                        stray(rank, "idup", world -> world.idup().await()),
                        stray(rank, "split", world -> world.split(0, 0)),
                        stray(rank, "cartesian", world -> world.cartesian(new int[] {3}, new boolean[1])),
                        stray(rank, "allocateWindow", world -> world.allocateWindow(8, 1)),
                        stray(rank, "allreduce", world -> world.allreduce(Codec.STRING, "", String::concat))));
    }

    @ParameterizedTest
    @MethodSource("strays")
    void oneAmongBarriersFailsEveryRankWithItsNameAndLine(int rank, String method, Program call) {
        assertThat(failures(checked(), 3, world -> {
                    world.dup().close();
                    world.barrier();
                    (world.rank() == rank ? call : (Program) Communicator::barrier).run(world);
                }))
                .allSatisfy(failure -> assertThat(failure)
                        .contains("collective 2 on world: rank " + rank + " differs from", "in the operation")
                        .containsPattern(rank + " +" + method + "\\(\\.\\.\\.\\) +CheckedCreationTest.java:"));
    }

    @Test
    void mergesWithDifferentRootsFailEveryRank() {
        assertThat(failures(checked(), 3, world -> world.reduce(Codec.STRING, "", String::concat, world.rank() / 2)))
                .allSatisfy(failure -> assertThat(failure).contains("rank 2 differs from ranks 0-1 in the root"));
    }

    @Test
    void correctOnesPassAlsoBesidePendingCalls() {
        assertThat(checked().run(4, world -> {
                    Request earlier = world.start(Collective.barrier());
                    PendingCommunicator copy = world.idup();
                    world.allocateWindow(8, 1).close();
                    Communicator merged = evenAndOdd(world).merge(world.rank() % 2 == 1);
                    earlier.await();
                    return copy.await().allreduce(merged.rank(), Op.SUM);
                }))
                .containsOnly(6);
    }

    private static Arguments stray(int rank, String method, Program call) {
        return arguments(rank, method, call);
    }
}
