package dev.tutti.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.testing.Ports;
import dev.tutti.testkit.Conformance;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The component {@code rdma}. */
class CollectivesOnDevice {
    private static final int BYTES = 5000;

    private final Probe probe = new Probe();
    private final Tutti.Builder job = Verbs.job().component(probe);

    /** Returns the kinds for which some rank wrote by RDMA; where data moves, at least one buffer's worth. */
    private List<Kind> writtenByRdma(Communicator world, Communicator communicator) {
        Data one = Data.of(new byte[BYTES]);
        Data both = Data.of(new byte[2 * BYTES]);
        List<Kind> kinds = new ArrayList<>();
        for (Collective call : List.of(
                Collective.barrier(),
                Collective.bcast(one, 0),
                Collective.reduce(one, Data.of(new byte[BYTES]), Op.SUM, 0),
                Collective.allreduce(one, Op.SUM),
                Collective.allgather(one, both),
                Collective.allgatherv(one, Blocks.of(both, new int[] {BYTES, BYTES})),
                Collective.alltoall(both))) {
            long before = probe.counters(world).bytesWritten();
            communicator.start(call).await();
            long[] written = {probe.counters(world).bytesWritten() - before};
            world.scan(Data.of(written), Op.MAX);
            if (written[0] > (call.kind() == Kind.BARRIER ? 0 : BYTES)) {
                kinds.add(call.kind());
            }
        }
        return kinds;
    }

    @ParameterizedTest
    @CsvSource({"BARRIER, 3", "BCAST, 5", "REDUCE, 4", "ALLREDUCE, 2", "ALLREDUCE, 5", "ALLGATHER, 3", "ALLGATHERV, 4"})
    void conforms(Kind kind, int ranks) {
        Conformance.ofStack()
                .set("transport", "verbs")
                .set("transport_verbs_fallback_after", "60s")
                .set("transport_verbs_frame_size", "4KiB")
                .set("coll", "rdma,basic,self")
                .set("coll_rdma_slot_size", "4KiB")
                .patience(Duration.ofMinutes(2))
                .sample(kind, ranks, 25);
    }

    @Test
    void theSixCollectivesGoByRdmaUnlessTheUserChoseAnAlgorithm() {
        Map<String, String> ring = Map.of("coll_tuned_allreduce_algorithm", "ring");
        Map<String, String> ringAndPriority =
                Map.of("coll_tuned_allreduce_algorithm", "ring", "coll_rdma_priority", "61");

        List<List<Kind>> kinds = job.run(
                        2,
                        world -> Stream.of(world, world.dup(ring), world.dup(ringAndPriority))
                                .map(communicator -> writtenByRdma(world, communicator))
                                .toList())
                .getLast();

        assertThat(kinds.get(0))
                .containsExactly(Kind.BARRIER, Kind.BCAST, Kind.REDUCE, Kind.ALLREDUCE, Kind.ALLGATHER, Kind.ALLGATHERV)
                .isEqualTo(kinds.get(2));
        assertThat(kinds.get(1))
                .containsExactly(Kind.BARRIER, Kind.BCAST, Kind.REDUCE, Kind.ALLGATHER, Kind.ALLGATHERV);
    }

    @Test
    void aCollectiveThatAnyRankMasksFallsToTheModuleBelow() throws Exception {
        List<String> masks = List.of("DAT_IB_COLL_BROADCAST", "dat_ib_coll_allgather, DAT_IB_ATTR_UD");
        String address = Ports.freeAddress();
        IntFunction<List<Kind>> rank = number -> {
            try (Job own = Verbs.job()
                    .component(probe)
                    .set("transport_verbs_mask", masks.get(number))
                    .rendezvous(new Rendezvous(number, 2, address, "secret"))
                    .join()) {
                return writtenByRdma(own.world(), own.world());
            }
        };
        CompletableFuture<List<Kind>> first =
                CompletableFuture.supplyAsync(() -> rank.apply(0), Thread.ofPlatform()::start);

        assertThat(rank.apply(1)).containsExactly(Kind.BARRIER, Kind.REDUCE, Kind.ALLREDUCE, Kind.ALLGATHERV);
        first.get();
    }

    @Test
    void ranksThatRunAheadOfASlowOneNeverOverwriteASlot() {
        job.set("coll_rdma_slot_size", "1KiB").execute(3, world -> {
            for (int call = 0; call < 300; call++) {
                if (world.rank() == 2 && call % 75 == 1) {
                    Thread.sleep(200);
                }
                int[] values = new int[call % 10 == 0 ? 1300 : 1];
                int[] expected = values.clone();
                if (call < 150) {
                    Arrays.fill(values, world.rank() == 0 ? call : -1);
                    Arrays.fill(expected, call);
                    world.bcast(Data.of(values), 0);
                } else {
                    Arrays.fill(values, call + world.rank());
                    Arrays.fill(expected, world.rank() == 2 ? 3 * call + 3 : call + world.rank());
                    world.reduce(Data.of(values), Op.SUM, 2);
                }
                assertThat(values).isEqualTo(expected);
            }
        });
    }

    @Test
    void callsInFlightOnTwoCommunicatorsKeepApart() {
        job.execute(3, world -> {
            List<Communicator> communicators = List.of(world, world.split(0, -world.rank()));
            long[][] sums = new long[24][1];
            List<Request> requests = new ArrayList<>();
            for (int i = 0; i < sums.length; i++) {
                sums[i][0] = (long) i * world.rank();
                requests.add(communicators.get(i % 2).start(Collective.allreduce(Data.of(sums[i]), Op.SUM)));
            }
            requests.reversed().forEach(Request::await);

            for (int i = 0; i < sums.length; i++) {
                assertThat(sums[i]).containsExactly(3L * i);
            }
        });
    }

    /** The last pair of sizes makes the ranks choose different algorithms. */
    @ParameterizedTest
    @CsvSource({"100, 90", "100, 110", "100000, 10"})
    void unequalSizesAreNamed(int most, int odd) {
        assertThatThrownBy(() -> job.execute(
                        3, world -> world.allreduce(Data.of(new int[world.rank() == 1 ? odd : most]), Op.SUM)))
                .isInstanceOf(TuttiException.class)
                .hasMessageContainingAll("(" + most + " x INT)", "(" + odd + " x INT)");
    }

    @Test
    void aRankThatLeavesEarlyFailsOnlyTheCallThatItMisses() {
        job.execute(2, world -> {
            int[] value = {world.rank() == 1 ? 7 : 0};
            world.bcast(Data.of(value), 1);
            assertThat(value).containsExactly(7);
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.bcast(Data.of(value), 1))
                        .isInstanceOf(RankFailedException.class)
                        .hasMessageContaining("Rank 1");
            }
        });
    }
}
