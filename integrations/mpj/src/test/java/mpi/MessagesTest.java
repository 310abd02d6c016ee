package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MessagesTest {
    @Test
    void everyPrimitiveMovesBetweenOffsets() {
        Map<Datatype, Object> samples = Map.of(
                MPI.BYTE, new byte[] {1, 2, 3},
                MPI.CHAR, new char[] {1, 2, 3},
                MPI.SHORT, new short[] {1, 2, 3},
                MPI.BOOLEAN, new boolean[] {false, true, true},
                MPI.INT, ints(1, 2, 3),
                MPI.LONG, new long[] {1, 2, 3},
                MPI.FLOAT, new float[] {1, 2, 3},
                MPI.DOUBLE, new double[] {1, 2, 3});
        Ranks.run(
                1,
                (world, _) -> samples.forEach((type, sent) -> {
                    Object received = Array.newInstance(sent.getClass().getComponentType(), 5);
                    Object expected = Array.newInstance(sent.getClass().getComponentType(), 5);
                    System.arraycopy(sent, 1, expected, 2, 2);
                    Status status =
                            world.Sendrecv(sent, 1, 2, type, 0, 7, received, 2, 3, type, MPI.ANY_SOURCE, MPI.ANY_TAG);
                    assertThat(received).isEqualTo(expected);
                    assertThat(ints(status.source, status.tag, status.count, status.Get_count(type)))
                            .containsExactly(0, 7, 2, 2);
                }));
    }

    @Test
    void allSendModesArriveInOrder() {
        Ranks.run(2, (world, rank) -> {
            int[] values = rank == 0 ? IntStream.range(0, 12).toArray() : new int[12];
            if (rank == 1) {
                Request[] all = new Request[12];
                Arrays.setAll(all, i -> world.Irecv(values, i, 1, MPI.INT, 0, 0));
                world.Barrier();
                assertThat(Request.Waitall(all)).hasSize(12).allMatch(status -> status.count == 1);
                assertThat(values).isEqualTo(IntStream.range(0, 12).toArray());
                return;
            }
            world.delegate().resources.attach(4);
            world.Barrier();
            world.Send(values, 0, 1, MPI.INT, 1, 0);
            world.Ssend(values, 1, 1, MPI.INT, 1, 0);
            world.Bsend(values, 2, 1, MPI.INT, 1, 0);
            world.Rsend(values, 3, 1, MPI.INT, 1, 0);
            world.Isend(values, 4, 1, MPI.INT, 1, 0).Wait();
            world.Issend(values, 5, 1, MPI.INT, 1, 0).Wait();
            world.Ibsend(values, 6, 1, MPI.INT, 1, 0).Wait();
            world.Irsend(values, 7, 1, MPI.INT, 1, 0).Free();
            Prequest[] prepared = {
                world.Send_init(values, 8, 1, MPI.INT, 1, 0),
                world.Ssend_init(values, 9, 1, MPI.INT, 1, 0),
                world.Bsend_init(values, 10, 1, MPI.INT, 1, 0),
                world.Rsend_init(values, 11, 1, MPI.INT, 1, 0)
            };
            Prequest.Startall(prepared);
            Request.Waitall(prepared);
        });
    }

    @Test
    void aSynchronousSendEndsOnlyOnceItIsMatched() {
        Ranks.run(1, (world, _) -> {
            Request send = world.Issend(ints(1), 0, 1, MPI.INT, 0, 0);
            assertThat(send.Test()).isNull();
            world.Recv(ints(0), 0, 1, MPI.INT, 0, 0);
            send.Wait();
            assertThat(send.Is_null()).isTrue();
        });
    }

    @Test
    void aProbeCountsItemsAndElements() {
        Ranks.run(1, (world, _) -> {
            assertThat(world.Iprobe(MPI.ANY_SOURCE, MPI.ANY_TAG)).isNull();
            world.Send(ints(1, 2, 3), 0, 3, MPI.INT, 0, -7);
            Status status = world.Probe(0, MPI.ANY_TAG);
            assertThat(ints(
                            status.tag,
                            status.Get_count(MPI.INT),
                            status.Get_count(MPI.INT2),
                            status.Get_elements(MPI.INT2)))
                    .containsExactly(-7, 3, MPI.UNDEFINED, 3);
            assertThat(world.Iprobe(0, -7)).isNotNull();
            assertThat(world.Recv(new int[3], 0, 100, MPI.INT, 0, -7).numEls).isEqualTo(3);
        });
    }

    @Test
    void aProbesFieldsCountTheElementsOfWhateverWasSent() {
        Map<Datatype, Object> samples = Map.of(
                MPI.BYTE, new byte[20],
                MPI.CHAR, new char[20],
                MPI.SHORT, new short[20],
                MPI.BOOLEAN, new boolean[20],
                MPI.INT, new int[20],
                MPI.LONG, new long[20],
                MPI.FLOAT, new float[20],
                MPI.DOUBLE, new double[20],
                MPI.OBJECT, new String[20]);
        Ranks.run(
                2,
                (world, rank) -> samples.forEach((type, array) -> {
                    for (int count : ints(0, 1, 20)) {
                        if (rank == 0) {
                            world.Send(array, 0, count, type, 1, -count - 3);
                            continue;
                        }
                        Status probed = world.Probe(MPI.ANY_SOURCE, MPI.ANY_TAG);
                        assertThat(probed.Get_count(type)).isEqualTo(count);
                        var _ = probed.Get_count(MPI.LONG2);
                        assertThat(ints(probed.count, probed.numEls, world.Iprobe(0, probed.tag).count))
                                .containsOnly(count);
                        world.Recv(array, 0, probed.count, type, 0, probed.tag);
                    }
                }));
    }

    @Test
    void aBufferMayBeChangedAsSoonAsItsSendHasStarted() {
        Ranks.run(1, (world, _) -> {
            int[] values = new int[100_000];
            Prequest prepared = world.Send_init(values, 0, values.length, MPI.INT, 0, 0);
            Arrays.fill(values, 1);
            Request standard = world.Isend(values, 0, values.length, MPI.INT, 0, 0);
            Arrays.fill(values, 2);
            Request synchronous = world.Issend(values, 0, 1, Datatype.Vector(2, 1, 2, MPI.INT), 0, 0);
            Arrays.fill(values, 3);
            Prequest.Startall(new Prequest[] {null, prepared});
            for (int expected = 1; expected <= 3; expected++) {
                Arrays.fill(values, 0);
                int count = world.Recv(values, 0, values.length, MPI.INT, 0, 0).count;
                assertThat(Arrays.stream(values, 0, count).distinct()).containsExactly(expected);
            }
            Request.Waitall(new Request[] {standard, synchronous, prepared});
        });
    }

    @Test
    void itemsWithoutElementsGoWithAnyBufferAndOffset() {
        Datatype nothing = Datatype.Struct(ints(), ints(), new Datatype[0]);
        Ranks.run(2, (world, rank) -> {
            Status status =
                    world.Sendrecv(ints(2), 0, 100, nothing, 1 - rank, 0, ints(0), 0, 100, nothing, 1 - rank, 0);
            assertThat(ints(status.Get_count(nothing), status.Get_elements(nothing)))
                    .containsExactly(100, MPI.UNDEFINED);
            world.Bcast(new double[1], 0, 3, MPI.UB, 0);
            assertThat(world.Sendrecv(ints(), 5, 0, MPI.INT, rank, 0, ints(), 5, 0, MPI.INT, rank, 0).count)
                    .isZero();
        });
    }

    @Test
    void aFailureIsCaughtAsEachOfMpjExpresssSuperclasses() {
        Ranks.run(
                1,
                (world, _) -> assertThatThrownBy(() -> world.Bcast(ints(1), 0, 1, MPI.INT, 5))
                        .isInstanceOf(mpjdev.MPJDevException.class)
                        .isInstanceOf(xdev.XDevException.class)
                        .hasMessageStartingWith("root")
                        .hasCauseInstanceOf(dev.tutti.BadArgumentException.class));
    }

    @Test
    void theFieldGroupHoldsTheCommunicatorsRanks() {
        Ranks.run(2, (world, rank) -> {
            Intracomm reversed = world.Split(0, -rank);
            assertThat(ints(world.group.Rank(), reversed.group.Rank())).containsExactly(rank, 1 - rank);
        });
    }

    @Test
    void theNullRankMovesNothingAndNeedsNoBuffer() {
        Ranks.run(1, (world, _) -> {
            for (Datatype type : List.of(MPI.INT, MPI.OBJECT)) {
                world.Send(null, -5, 1, type, MPI.PROC_NULL, 0);
                assertThat(List.of(
                                world.Recv(null, -5, 1, type, MPI.PROC_NULL, 0),
                                world.Irecv(null, -5, 1, type, MPI.PROC_NULL, 0).Wait(),
                                world.Sendrecv_replace(null, -5, 1, type, MPI.PROC_NULL, 0, MPI.PROC_NULL, 0)))
                        .allMatch(status ->
                                status.source == MPI.PROC_NULL && status.tag == MPI.ANY_TAG && status.count == 0);
                assertThat(world.Sendrecv_replace(null, 0, 0, type, 0, 0, 0, 0).count)
                        .isZero();
            }
        });
    }

    @Test
    void oneArrayIsSentAndReplacedRoundARing() {
        Ranks.run(3, (world, rank) -> {
            int[] values = new int[100_000];
            Arrays.fill(values, rank);
            String[] name = {"r" + rank};
            int before = (rank + 2) % 3;
            world.Sendrecv_replace(values, 0, values.length, MPI.INT, (rank + 1) % 3, 0, before, 0);
            world.Sendrecv_replace(name, 0, 1, MPI.OBJECT, (rank + 1) % 3, 0, before, 0);
            assertThat(Arrays.stream(values).distinct()).containsExactly(before);
            assertThat(name).containsExactly("r" + before);
        });
    }

    @Test
    void anyAndSomeGiveTheIndexAndSkipNullRequests() {
        Ranks.run(1, (world, _) -> {
            Request[] requests = new Request[6];
            Arrays.setAll(requests, i -> i == 0 ? MPI.REQUEST_NULL : world.Irecv(ints(0), 0, 1, MPI.INT, 0, i));
            assertThat(Request.Testany(requests)).isNull();
            assertThat(Request.Testsome(requests)).isEmpty();
            world.Ssend(ints(0), 0, 1, MPI.INT, 0, 3);
            assertThat(Request.Testall(requests)).isNull();
            assertThat(Request.Waitany(requests).index).isEqualTo(3);
            assertThat(requests[3].Is_null()).isTrue();
            world.Ssend(ints(0), 0, 1, MPI.INT, 0, 4);
            world.Ssend(ints(0), 0, 1, MPI.INT, 0, 1);
            assertThat(Request.Waitsome(requests))
                    .extracting(status -> status.index)
                    .containsExactly(1, 4);
            world.Ssend(ints(0), 0, 1, MPI.INT, 0, 5);
            assertThat(Request.Testany(requests)).extracting("index", "tag").containsExactly(5, 5);
            world.Ssend(ints(0), 0, 1, MPI.INT, 0, 2);
            assertThat(Request.Testall(requests))
                    .extracting(status -> status.tag)
                    .containsExactly(-2, -2, 2, -2, -2, -2);
            assertThat(Request.Waitany(requests).index).isEqualTo(MPI.UNDEFINED);
            assertThat(Request.Waitsome(requests)).isEmpty();
            assertThat(requests[2].Test()).extracting("source", "count").containsExactly(MPI.ANY_SOURCE, 0);
        });
    }

    @Test
    void aCancelledReceiveTakesNoMessage() {
        Ranks.run(1, (world, _) -> {
            Request receive = world.Irecv(new Object[1], 0, 1, MPI.OBJECT, 0, 0);
            receive.Cancel();
            assertThat(receive.Wait().Test_cancelled()).isTrue();
            world.Send(ints(1), 0, 1, MPI.INT, 0, 0);
            assertThat(world.Recv(ints(0), 0, 1, MPI.INT, 0, 0).Test_cancelled())
                    .isFalse();
        });
    }

    @Test
    void aReceiveCancelledFromAnotherThreadSaysSo() {
        Ranks.run(1, (world, _) -> {
            for (int round = 0; round < 100; round++) {
                Request receive = world.Irecv(ints(0), 0, 1, MPI.INT, 0, 0);
                CompletableFuture<Void> cancel = CompletableFuture.runAsync(
                        receive::Cancel, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS));
                assertThat(receive.Wait().Test_cancelled()).isTrue();
                cancel.join();
            }
        });
    }

    @Test
    void aPersistentRequestTakesWhatItsBufferHoldsAtEachStart() {
        Ranks.run(1, (world, _) -> {
            String[] names = new String[2];
            Prequest send = world.Send_init(names, 0, 1, MPI.OBJECT, 0, 0);
            Prequest receive = world.Recv_init(names, 1, 1, MPI.OBJECT, 0, 0);
            assertThat(receive.Is_null()).isFalse();
            for (String name : List.of("a", "b")) {
                names[0] = name;
                receive.Start();
                refused("still under way", receive::Start);
                send.Start();
                Request.Waitall(new Request[] {send, receive});
                assertThat(names[1]).isEqualTo(name);
                assertThat(receive.Is_null()).isTrue();
            }
            send.Free();
            refused("freed", send::Start);
        });
    }

    @Test
    void badMessagesAreRefusedWithTheirCause() {
        Ranks.run(1, (world, _) -> {
            refused("double[], but MPI.INT needs int[]", () -> world.Send(new double[1], 0, 1, MPI.INT, 0, 0));
            refused("rows go as MPI.OBJECT", () -> world.Send(new int[1][1], 0, 1, MPI.INT, 0, 0));
            refused("is null", () -> world.Send(null, 0, 1, MPI.INT, 0, 0));
            refused("do not lie within", () -> world.Send(ints(1), 1, 1, MPI.INT, 0, 0));
            refused("destination 1", () -> world.Send(ints(1), 0, 1, MPI.INT, 1, 0));
            refused("-9 is no rank", () -> world.Recv(ints(1), 0, 1, MPI.INT, -9, 0));
            refused("The tag", () -> world.Send(ints(1), 0, 1, MPI.INT, 0, Integer.MIN_VALUE));
            refused("none is attached", () -> world.Bsend(ints(1), 0, 1, MPI.INT, 0, 0));
            world.Send(ints(1, 2), 0, 2, MPI.INT, 0, 0);
            assertThatThrownBy(() -> world.Recv(new int[2], 0, 1, MPI.INT, 0, 0))
                    .isInstanceOf(MPIException.class)
                    .hasCauseInstanceOf(dev.tutti.TruncationException.class);
        });
    }
}
