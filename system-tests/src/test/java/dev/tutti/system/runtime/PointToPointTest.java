package dev.tutti.system.runtime;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static dev.tutti.Communicator.NULL_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Message;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TruncationException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PointToPointTest {
    private static final int[] LENGTHS = {0, 1, 31, 33, 4096, 16_385, 65_536, 65_537, 300_000, 3_000_001};

    static byte[] pattern(int length, long seed) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    @BothTransports
    void messagesOfEveryLengthGoRoundARingFromAndToEitherKindOfMemory(String transport) {
        for (int size : new int[] {1, 3}) {
            Jobs.over(transport).execute(size, world -> {
                int next = (world.rank() + 1) % size;
                int previous = (world.rank() + size - 1) % size;
                for (int length : LENGTHS) {
                    for (int kinds = 0; kinds < 4; kinds++) {
                        try (Arena arena = Arena.ofConfined()) {
                            MemorySegment out = memory(arena, (kinds & 1) == 0, length);
                            MemorySegment in = memory(arena, (kinds & 2) == 0, length);
                            out.copyFrom(MemorySegment.ofArray(pattern(length, world.rank())));
                            Status status = world.sendrecv(Data.of(out), next, 7, Data.of(in), previous, 7);
                            assertThat(status).isEqualTo(new Status(previous, 7, length));
                            assertThat(in.mismatch(MemorySegment.ofArray(pattern(length, previous))))
                                    .isEqualTo(-1);
                        }
                    }
                }
            });
        }
    }

    @BothTransports
    void shortAndLongMessagesOfOneSenderNeverOvertakeEachOther(String transport) {
        Jobs.over(transport).execute(2, world -> {
            int[] lengths = new Random(1)
                    .ints(200, 0, LENGTHS.length - 1)
                    .map(i -> LENGTHS[i])
                    .toArray();
            if (world.rank() == 0) {
                Request.awaitAll(IntStream.range(0, lengths.length)
                        .mapToObj(i -> world.isend(Data.of(pattern(lengths[i], i)), 1, i))
                        .toList());
                return;
            }
            byte[] buffer = new byte[300_000];
            for (int i = 0; i < lengths.length; i++) {
                assertThat(world.recv(Data.of(buffer), ANY_SOURCE, ANY_TAG)).isEqualTo(new Status(0, i, lengths[i]));
                assertThat(Arrays.equals(Arrays.copyOf(buffer, lengths[i]), pattern(lengths[i], i)))
                        .isTrue();
            }
        });
    }

    @BothTransports
    void aReceiverCanTakeTheLastMessageFirstThoughTheCreditIsSpent(String transport) {
        int count = 3_000;
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                Request.awaitAll(IntStream.range(0, count)
                        .mapToObj(i -> world.isend(Data.of(pattern(1000, i)), 1, i))
                        .toList());
                return;
            }
            byte[] buffer = new byte[1000];
            for (int i = count - 1; i >= 0; i--) {
                world.recv(Data.of(buffer), 0, i);
                assertThat(Arrays.equals(buffer, pattern(1000, i))).isTrue();
            }
        });
    }

    @BothTransports
    void aFastSenderIsHeldBackWhileCollectivesGoOn(String transport) {
        // Or the receiver would take more while it waits in a barrier.
        Jobs.over(transport).set("job_backlog_limit", "1KiB").execute(2, world -> {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; world.rank() == 0 && i < 4_000; i++) {
                sends.add(world.isend(Data.of(new byte[1024]), 1, 0));
            }
            world.barrier();
            assertThat(sends.stream().filter(Request::test).count()).isLessThanOrEqualTo(1024);
            world.barrier();
            for (int i = 0; world.rank() == 1 && i < 4_000; i++) {
                world.recv(Data.of(new byte[1024]), 0, 0);
            }
            Request.awaitAll(sends);
        });
    }

    @Test
    void theEarliestFittingReceiveGetsAMessageAndCollectivesMatchNone() {
        Jobs.standard().execute(2, world -> {
            int[][] got = new int[3][1];
            List<Request> receives = world.rank() == 0
                    ? List.of()
                    : List.of(
                            world.irecv(Data.of(got[0]), 0, 5),
                            world.irecv(Data.of(got[1]), ANY_SOURCE, ANY_TAG),
                            world.irecv(Data.of(got[2]), 0, 6));
            world.allreduce(Data.of(new int[] {9}), Op.SUM);
            if (world.rank() == 0) {
                world.send(Data.of(new int[] {1}), 1, 6);
                world.send(Data.of(new int[] {2}), 1, 6);
                world.send(Data.of(new int[] {3}), 1, 5);
            } else {
                Request.awaitAll(receives);
                assertThat(got).isDeepEqualTo(new int[][] {{3}, {1}, {2}});
            }
        });
    }

    @BothTransports
    void aProbeDescribesAMessageAndAMatchedProbeHidesIt(String transport) {
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                world.barrier();
                world.send(Data.of(new double[100_000]), 1, 3);
                return;
            }
            assertThat(world.iprobe(ANY_SOURCE, ANY_TAG)).isEmpty();
            world.barrier();
            assertThat(world.probe(ANY_SOURCE, ANY_TAG).count(Datatype.DOUBLE)).isEqualTo(100_000);
            assertThat(world.primitivesOf(world.probe(0, 3))).isEqualTo(Datatype.DOUBLE.primitives());
            Message message = world.mprobe(0, 3);
            assertThat(world.primitivesOf(message.status())).isZero();
            assertThat(world.iprobe(0, 3)).isEmpty();
            assertThat(message.recv(Data.of(new double[100_000]))).isEqualTo(new Status(0, 3, 800_000));
            assertThatThrownBy(() -> message.recv(Data.empty())).hasMessageContaining("received already");
        });
    }

    @Test
    void theNullRankMovesNothing() {
        Jobs.standard().execute(1, world -> {
            int[] data = {4};
            world.send(Data.of(data), NULL_RANK, 0);
            assertThat(world.recv(Data.of(data), NULL_RANK, 0)).isEqualTo(Status.EMPTY);
            assertThat(world.irecv(Data.of(data), NULL_RANK, 0).test()).isTrue();
            assertThat(world.probe(NULL_RANK, 0)).isEqualTo(Status.EMPTY);
            assertThat(world.mprobe(NULL_RANK, 0).recv(Data.of(data))).isEqualTo(Status.EMPTY);
            assertThat(data).containsExactly(4);
        });
    }

    @BothTransports
    void aTruncatedReceiveNamesItsArgumentAndBothSizesAndTheNextMessageArrives(String transport) {
        Jobs.over(transport).execute(2, world -> {
            for (int count : new int[] {10, 10_000, 1_000_000}) {
                if (world.rank() == 0) {
                    world.send(Data.of(new int[count]), 1, 0);
                    world.send(Data.of(new int[] {count}), 1, 0);
                } else {
                    int[] buffer = new int[5];
                    assertThatThrownBy(() -> world.recv(Data.of(buffer), 0, 0))
                            .isInstanceOf(TruncationException.class)
                            .hasMessageStartingWith("data: has room for 20 B")
                            .hasMessageContaining(count * 4 + " B");
                    world.recv(Data.of(buffer), 0, 0);
                    assertThat(buffer).containsExactly(count, 0, 0, 0, 0);
                }
            }
        });
    }

    @Test
    void intsNeverArriveAsFloatsButMayAsBytes() {
        Jobs.standard().execute(1, world -> {
            world.send(Data.of(new int[] {1}), 0, 0);
            world.send(Data.of(new int[] {1}), 0, 0);
            assertThatThrownBy(() -> world.recv(Data.of(new float[1]), 0, 0))
                    .hasMessageContainingAll("data: holds FLOAT", "holds int");
            byte[] bytes = new byte[4];
            world.recv(Data.of(bytes), 0, 0);
            assertThat(bytes).containsExactly(1, 0, 0, 0);
        });
    }

    @Test
    void aSynchronousSendEndsOnlyOnceItIsMatched() {
        Jobs.standard().execute(2, world -> {
            if (world.rank() == 0) {
                Request send = world.issend(Data.empty(), 1, 0);
                world.barrier();
                assertThat(send.test()).isFalse();
                world.barrier();
                send.await();
            } else {
                world.barrier();
                world.barrier();
                world.recv(Data.empty(), 0, 0);
            }
        });
    }

    @Test
    void awaitAnyReportsEachRequestOnceInTheOrderThatTheyEnd() {
        Jobs.standard().execute(1, world -> {
            List<Request> receives = IntStream.range(0, 3)
                    .mapToObj(tag -> world.irecv(Data.empty(), 0, tag))
                    .toList();
            for (int tag : new int[] {2, 0, 1}) {
                world.send(Data.empty(), 0, tag);
                assertThat(Request.awaitAny(receives)).isEqualTo(tag);
            }
            assertThat(Request.awaitAny(receives)).isEqualTo(Request.NONE);
        });
    }

    @Test
    void awaitAllThrowsAsSoonAsOneRequestFails() {
        Jobs.standard().execute(1, world -> {
            Request never = world.irecv(Data.empty(), 0, 0);
            Request truncated = world.irecv(Data.empty(), 0, 1);
            Request send = world.isend(Data.of(new byte[1]), 0, 1);
            assertThatThrownBy(() -> Request.awaitAll(never, truncated, send)).isInstanceOf(TruncationException.class);
        });
    }

    @Test
    void aCancelledReceiveLeavesItsMessageToTheNext() {
        Jobs.standard().execute(1, world -> {
            Request first = world.irecv(Data.of(new int[1]), 0, 0);
            Request second = world.irecv(Data.of(new int[1]), 0, 0);
            assertThat(first.cancel()).isTrue();
            world.send(Data.of(new int[1]), 0, 0);
            assertThat(first.await()).isEqualTo(Status.EMPTY);
            assertThat(second.await().bytes()).isEqualTo(4);
            assertThat(second.cancel()).isFalse();
        });
    }

    @BothTransports
    void oneCallMovesMoreThanTwoGibibytes(String transport) {
        long count = (1L << 28) + 5;
        // One column repeated: the sender needs no large buffer, and the stream is packed piece by piece.
        double[] source = new Random(2).doubles(1 << 16).toArray();
        Datatype repeated = Datatype.struct(
                new int[] {1, 5},
                new long[] {0, 0},
                Datatype.vector(1 << 12, 1 << 16, 0, Datatype.DOUBLE),
                Datatype.DOUBLE);
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                world.bcast(Data.of(source).as(1, repeated), 0);
                return;
            }
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment target = arena.allocate(ValueLayout.JAVA_DOUBLE, count);
                world.bcast(Data.of(target, Datatype.DOUBLE), 0);
                MemorySegment expected = MemorySegment.ofArray(source);
                for (long at = 0; at < target.byteSize(); at += expected.byteSize()) {
                    long length = Math.min(expected.byteSize(), target.byteSize() - at);
                    assertThat(MemorySegment.mismatch(target, at, at + length, expected, 0, length))
                            .isEqualTo(-1);
                }
            }
        });
    }

    private static MemorySegment memory(Arena arena, boolean heap, int length) {
        return heap ? MemorySegment.ofArray(new byte[length]) : arena.allocate(length);
    }
}
