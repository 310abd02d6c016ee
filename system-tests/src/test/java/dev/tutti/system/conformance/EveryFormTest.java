package dev.tutti.system.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Blocking, non-blocking and persistent calls, side by side in shared memory. */
class EveryFormTest {
    private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(long[].class);

    private static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }

    @ParameterizedTest
    @CsvSource({
        "3, coll_shm_slot_size, 0",
        "5, coll_shm_slot_size, 8KiB",
        "4, coll_shm_memory_limit, 0",
        "4, transport, tcp",
        "7, coll_hierarchical_group_size, 3"
    })
    void aFloatingPointReductionGivesTheSameBitsInEveryForm(int size, String parameter, String value) {
        List<BiFunction<Data, Data, Collective>> reductions = List.of(
                (send, receive) -> Collective.allreduce(send, receive, Op.SUM),
                (send, receive) -> Collective.reduce(send, receive, Op.SUM, 1),
                (send, receive) -> Collective.scan(send, receive, Op.SUM),
                (send, receive) -> Collective.exscan(send, receive, Op.SUM),
                (send, receive) -> Collective.reduceScatterBlock(send, receive.slice(0, send.count() / size), Op.SUM),
                (send, receive) -> Collective.reduceScatter(
                        Blocks.of(
                                send,
                                IntStream.range(0, size)
                                        .mapToLong(_ -> send.count() / size)
                                        .toArray()),
                        receive.slice(0, send.count() / size),
                        Op.SUM));
        // With groups, hierarchical goes first, and pipelines the longest count.
        Tutti.Builder builder =
                job().set("coll_hierarchical_priority", "70").set("coll_hierarchical_segment_size", "64KiB");
        builder.set(parameter, value).execute(size, world -> {
            Random random = new Random(world.rank());
            for (int count : new int[] {size, 300 * size, 20_000 * size}) {
                double[] terms = random.doubles(count)
                        .map(term -> Math.scalb(term - 0.5, random.nextInt(40)))
                        .toArray();
                for (BiFunction<Data, Data, Collective> reduction : reductions) {
                    List<double[]> results = new ArrayList<>();
                    for (CallForm form : CallForm.values()) {
                        results.add(new double[count]);
                        form.run(world, reduction.apply(Data.of(terms), Data.of(results.getLast())));
                    }
                    assertThat(Arrays.mismatch(results.get(0), results.get(1))).isEqualTo(-1);
                    assertThat(Arrays.mismatch(results.get(0), results.get(2))).isEqualTo(-1);
                }
            }
        });
    }

    @Test
    void aRootedAndAnUnrootedPersistentCallMayStartInEitherOrder() {
        job().execute(2, world -> {
            world.barrier();
            long[] atRoot = new long[1];
            long[] everywhere = {2};
            List<PersistentRequest> requests = List.of(
                    world.persistent(Collective.reduce(Data.of(new long[] {1}), Data.of(atRoot), Op.SUM, 0)),
                    world.persistent(Collective.allreduce(Data.of(everywhere), Op.SUM)));
            (world.rank() == 0 ? requests : requests.reversed()).forEach(PersistentRequest::start);
            Request.awaitAll(requests);
            assertThat(everywhere).containsExactly(4);
            assertThat(atRoot).containsExactly(world.rank() == 0 ? 2 : 0);
        });
    }

    @Test
    void theFirstCallMayHaveOtherPrimitivesOnEachEdge() {
        job().execute(3, world -> {
            int[] ints = {world.rank() == 0 ? 7 : 0};
            double[] doubles = {world.rank() == 2 ? 0.5 : 0};
            Data[] out = {Data.empty(), Data.empty(), Data.empty()};
            Data[] in = out.clone();
            switch (world.rank()) {
                case 0 -> out[2] = Data.of(ints);
                case 1 -> in[2] = Data.of(doubles);
                default -> {
                    in[0] = Data.of(ints);
                    out[1] = Data.of(doubles);
                }
            }
            world.run(Collective.alltoallw(Blocks.of(out), Blocks.of(in)));
            assertThat(ints).containsExactly(world.rank() == 1 ? 0 : 7);
            assertThat(doubles).containsExactly(world.rank() == 0 ? 0 : 0.5);
        });
    }

    // The smallest slots hold 24 numbers, so that a vote on 100 calls takes several steps.
    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void persistentCallsMayStartInAnyOrderAndBetweenOtherCalls(int size) {
        job().set("coll_shm_slot_size", "1").execute(size, world -> {
            long[][] sums = new long[100][];
            List<PersistentRequest> requests = new ArrayList<>();
            for (int call = 0; call < sums.length; call++) {
                sums[call] = new long[1 + call];
                requests.add(world.persistent(Collective.allreduce(Data.of(sums[call]), Op.SUM)));
            }
            Random random = new Random(world.rank());
            for (long round = 0; round < 6; round++) {
                for (int call = 0; call < sums.length; call++) {
                    Arrays.fill(sums[call], round + call);
                }
                List<PersistentRequest> order = new ArrayList<>(requests);
                Collections.shuffle(order, random);
                // One rank waits for each before it starts the next, which the others must not stand in the way of.
                boolean oneByOne = world.rank() == round % size && round % 2 == 0;
                for (PersistentRequest request : order) {
                    request.start();
                    if (oneByOne) {
                        request.await();
                    }
                }
                assertThat(world.allreduce(round, Op.SUM)).isEqualTo(round * size);
                Request.awaitAll(requests);
                for (int call = 0; call < sums.length; call++) {
                    assertThat(sums[call]).containsOnly((round + call) * size);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "128MiB"})
    void callsThatComeWhileTheRegionIsSetUpKeepTheirOrder(String memoryLimit) {
        job().set("coll_shm_memory_limit", memoryLimit)
                .set("coll_tuned_bcast_algorithm", "binomial")
                .execute(3, world -> {
                    for (int round = 0; round < 10; round++) {
                        try (Communicator fresh = world.dup()) {
                            startManyAtOnce(fresh);
                        }
                    }
                });
    }

    /** Rank 0 ends the set-up before its second call, and the others only after their last. */
    private static void startManyAtOnce(Communicator fresh) {
        int[][] values = new int[12][];
        List<Request> requests = new ArrayList<>();
        for (int call = 0; call < values.length; call++) {
            values[call] = new int[] {call + fresh.rank()};
            Data data = Data.of(values[call]);
            Collective collective = call % 2 == 0 ? Collective.allreduce(data, Op.SUM) : Collective.bcast(data, 2);
            requests.add(call % 3 == 2 ? fresh.persistent(collective).start() : fresh.start(collective));
            if (fresh.rank() == 0 && call == 0) {
                requests.getFirst().await();
            }
        }
        Request.awaitAll(requests);
        assertThat(Arrays.stream(values).mapToInt(value -> value[0]))
                .containsExactlyElementsOf(IntStream.range(0, values.length)
                        .mapToObj(call -> call % 2 == 0 ? 3 * call + 3 : call + 2)
                        .toList());
    }

    @Test
    void aNonBlockingCallEndsWhileEveryRankIsAway() {
        job().execute(2, world -> {
            long[] sums = new long[1 << 19];
            Arrays.fill(sums, 1);
            Request request = world.start(Collective.allreduce(Data.of(sums), Op.SUM));
            // No call of the library: only the progress thread can write the last element.
            while ((long) ELEMENT.getAcquire(sums, sums.length - 1) != 2) {
                Thread.sleep(1);
            }
            request.await();
            assertThat(sums).containsOnly(2);
        });
    }
}
