package dev.tutti.system.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that other libraries have had, with outcomes worked out on paper. */
class FieldCasesTest {
    @ParameterizedTest
    @EnumSource
    void inPlaceAlltoallvEndsWhenARankHasNothingForItself(CallForm form) {
        List<int[]> slots = Tutti.builder().run(3, world -> {
            int r = world.rank();
            int[] data = {10 * r, 10 * r + 1, 10 * r + 2};
            int[] counts = {1, 1, 1};
            counts[r] = 0;
            form.run(world, Collective.alltoallv(Blocks.of(Data.of(data), counts, new int[] {0, 1, 2})));
            return data;
        });
        assertThat(slots).containsExactly(new int[] {0, 10, 20}, new int[] {1, 11, 21}, new int[] {2, 12, 22});
    }

    @ParameterizedTest
    @EnumSource
    void inPlaceAlltoallwIsRightInEveryForm(CallForm form) {
        List<int[][]> blocks = Tutti.builder().run(3, world -> {
            int[][] data = new int[3][];
            Arrays.setAll(
                    data,
                    p -> IntStream.generate(world::rank)
                            .limit(world.rank() + p + 1)
                            .toArray());
            form.run(world, Collective.alltoallw(Blocks.of(Data.of(data[0]), Data.of(data[1]), Data.of(data[2]))));
            return data;
        });
        assertThat(blocks.get(1)).isDeepEqualTo(new int[][] {{0, 0}, {1, 1, 1}, {2, 2, 2, 2}});
    }

    @ParameterizedTest
    @EnumSource
    void halosAreNotSwappedWhenBothNeighboursAreOneRank(CallForm form) {
        List<BiFunction<Data, Data, Collective>> calls = List.of(
                Collective::neighborAlltoall,
                (send, receive) -> Collective.neighborAlltoallv(
                        Blocks.of(send, new int[] {1, 1}), Blocks.of(receive, new int[] {1, 1})),
                (send, receive) -> Collective.neighborAlltoallw(
                        Blocks.of(send.slice(0, 1), send.slice(1, 1)),
                        Blocks.of(receive.slice(0, 1), receive.slice(1, 1))));
        for (var call : calls) {
            Tutti.RankFunction<int[]> exchange = world -> {
                Communicator line = world.cartesian(new int[] {world.size()}, new boolean[] {true});
                int[] halos = new int[2];
                form.run(
                        line,
                        call.apply(Data.of(new int[] {10 * line.rank() + 1, 10 * line.rank() + 2}), Data.of(halos)));
                return halos;
            };
            assertThat(Tutti.builder().run(2, exchange)).containsExactly(new int[] {12, 11}, new int[] {2, 1});
            assertThat(Tutti.builder().run(1, exchange)).containsExactly(new int[] {2, 1});
        }
    }

    @Test
    void aPendingCallNoLongerReadsItsCountsAndDisplacements() {
        List<int[]> results = Tutti.builder().run(3, world -> {
            int r = world.rank();
            int[] counts = {1, 1, 1};
            int[] displacements = {0, 1, 2};
            int[] received = new int[3];
            Request pending = world.start(Collective.alltoallv(
                    Blocks.of(Data.of(new int[] {10 * r, 10 * r + 1, 10 * r + 2}), counts, displacements),
                    Blocks.of(Data.of(received), counts, displacements)));
            Arrays.fill(counts, -1);
            Arrays.fill(displacements, -1);
            pending.await();
            return received;
        });
        assertThat(results).containsExactly(new int[] {0, 10, 20}, new int[] {1, 11, 21}, new int[] {2, 12, 22});
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 67})
    void nanAndNegativeZeroWinOnWhicheverRankTheyAre(int count) {
        Tutti.builder().execute(3, world -> {
            for (CallForm form : CallForm.values()) {
                for (int shift = 0; shift < 3; shift++) {
                    int place = (world.rank() + shift) % 3;
                    double[] greatest = new double[count];
                    double[] least = new double[count];
                    Arrays.fill(greatest, new double[] {1, Double.NaN, 3}[place]);
                    Arrays.fill(least, new double[] {0.0, -0.0, 0.0}[place]);
                    form.run(world, Collective.allreduce(Data.of(greatest), Op.MAX));
                    form.run(world, Collective.allreduce(Data.of(least), Op.MIN));
                    assertThat(Arrays.stream(greatest).mapToObj(Double::toString))
                            .containsOnly("NaN");
                    assertThat(Arrays.stream(least).mapToObj(Double::toString)).containsOnly("-0.0");
                }
            }
        });
    }
}
