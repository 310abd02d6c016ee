package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Window;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

class AtomicsTest {
    @EverySetup
    void aFetchWithNoOpAndNoOriginNeverSeesHalfAValue(Setup setup) {
        int rounds = setup.scaled(10_000);
        setup.run(3, 8, (world, exposed) -> {
            Window window = exposed.window();
            Data[] values = {Data.of(new long[] {0}), Data.of(new long[] {-1})};
            long[] read = new long[rounds];
            Arrays.fill(read, 1);
            window.lockAll();
            for (int i = 0; i < rounds; i++) {
                if (world.rank() == 1) {
                    window.accumulate(values[i % 2], 0, exposed.at(0, 0), Op.REPLACE);
                } else if (world.rank() == 2) {
                    window.getAccumulate(Data.empty(), Data.of(read, i, 1), 0, exposed.at(0, 0), Op.NO_OP);
                }
            }
            window.unlockAll();
            if (world.rank() == 2) {
                assertThat(LongStream.of(read).distinct().boxed()).isSubsetOf(0L, -1L);
            }
        });
    }

    @EveryPath
    void concurrentUpdatesLoseNothing(Setup setup) {
        setup.run(3, CONTESTED, (world, exposed) -> contend(setup, world, exposed.window()));
    }

    static final int CONTESTED = 4096;

    /** All ranks update the same elements of rank 0, by every means that an element can be updated by. */
    static void contend(Setup setup, Communicator world, Window window) {
        int rounds = setup.scaled(300);
        int total = rounds * world.size();
        double[] ones = new double[300];
        Arrays.fill(ones, 1);
        long[] tickets = new long[rounds];
        window.lockAll();
        world.barrier();
        for (int i = 0; i < rounds; i++) {
            if (i % 2 == 0) {
                tickets[i] = window.fetchAndOp(1, 0, 0, Op.SUM);
            } else {
                window.fetchAndOp(Data.of(new long[] {1}), Data.of(tickets, i, 1), 0, 0, Op.SUM);
            }
            long seen = 0;
            for (long expected = -1; seen != expected; seen = window.compareAndSwap(expected + 1, expected, 0, 8)) {
                expected = seen;
            }
            window.accumulate(Data.of(new long[] {1, 1}), 0, 16, Op.SUM);
            window.accumulate(Data.of(new long[] {1}), 0, 24, Op.SUM);
            window.accumulate(Data.of(new int[] {1}), 0, 32, Op.SUM);
            window.accumulate(Data.of(new short[] {1}), 0, 36, Op.SUM);
            window.accumulate(Data.of(new long[] {1}), 0, 38, Op.SUM);
            window.accumulate(Data.of(ones, 0, 2).as(Datatype.DOUBLE_COMPLEX), 0, 48, Op.SUM);
            window.accumulate(Data.of(ones), 0, 64, Op.SUM);
            window.flush(0);
        }
        world.barrier();
        MemorySegment sums = MemorySegment.ofArray(new byte[CONTESTED]);
        window.get(Data.of(sums), 0, 0);
        window.unlockAll();
        assertThat(LongStream.of(0, 8, 16, 38).map(at -> sums.get(ValueLayout.JAVA_LONG_UNALIGNED, at)))
                .containsOnly((long) total);
        assertThat(sums.get(ValueLayout.JAVA_LONG_UNALIGNED, 24)).isEqualTo(2L * total);
        assertThat(sums.get(ValueLayout.JAVA_INT_UNALIGNED, 32)).isEqualTo(total);
        assertThat(sums.get(ValueLayout.JAVA_SHORT_UNALIGNED, 36)).isEqualTo((short) total);
        assertThat(sums.asSlice(48, 8 * 302).toArray(ValueLayout.JAVA_DOUBLE_UNALIGNED))
                .containsOnly(total);
        long[] all = new long[total];
        world.allgather(Data.of(tickets), Data.of(all));
        Arrays.sort(all);
        assertThat(all).isEqualTo(LongStream.range(0, total).toArray());
    }

    @EveryPath
    void aSwapReplacesOnlyWhatItExpects(Setup setup) {
        setup.run(2, 8, (world, exposed) -> {
            Window window = exposed.window();
            int other = 1 - world.rank();
            short[] old = {-1, -1, -1};
            window.fence();
            window.compareAndSwap(Data.of(new short[] {5}), Data.of(new short[] {0}), Data.of(old, 0, 1), other, 2);
            window.compareAndSwap(Data.of(new short[] {6}), Data.of(new short[] {0}), Data.of(old, 1, 1), other, 2);
            window.fetchAndOp(Data.of(new short[] {3}), Data.of(old, 2, 1), other, 2, Op.PROD);
            window.fence();
            assertThat(old).containsExactly(0, 5, 5);
            assertThat(exposed.memory().toArray(ValueLayout.JAVA_SHORT)).containsExactly(0, 15, 0, 0);
        });
    }

    @EveryPath
    void oneRanksUpdatesApplyInOrderWhateverTheirAlignment(Setup setup) {
        Datatype alignedAndNot = Datatype.hindexedBlock(1, new long[] {0, 9}, Datatype.LONG);
        setup.run(2, 24, (world, exposed) -> {
            Window window = exposed.window();
            window.fence();
            for (long i = 1; i <= setup.scaled(100); i++) {
                window.accumulate(Data.of(new long[] {i, i}), 1 - world.rank(), 0, 1, alignedAndNot, Op.REPLACE);
                assertThat(window.fetchAndOp(0, 1 - world.rank(), 0, Op.REPLACE))
                        .isEqualTo(i);
            }
        });
    }

    @EveryPath
    void threadsOfOneRankShareAnEpoch(Setup setup) {
        int rounds = setup.scaled(200);
        setup.run(2, 16, (world, exposed) -> {
            Window window = exposed.window();
            window.fence();
            Setup.together(3, _ -> {
                for (int i = 0; i < rounds; i++) {
                    window.accumulate(Data.of(new long[] {1, 2}), 1 - world.rank(), 0, Op.SUM);
                    window.flush(1 - world.rank());
                }
            });
            window.fence();
            assertThat(List.of(exposed.word(0), exposed.word(1))).containsExactly(3L * rounds, 6L * rounds);
        });
    }
}
