package dev.tutti.system.runtime;

import static dev.tutti.Datatype.BYTE;
import static dev.tutti.Datatype.DOUBLE;
import static dev.tutti.Datatype.FLOAT;
import static dev.tutti.Datatype.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.SendMode;
import dev.tutti.TuttiException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The order of a datatype's primitives is compared in messages, and in calls whose ranks know only their own blocks. */
class PrimitiveOrderTest {
    private static final Datatype INT_DOUBLE = struct(INT, DOUBLE);
    private static final Datatype DOUBLE_INT = struct(DOUBLE, INT);
    private static final Datatype TWO_INT_DOUBLES = struct(INT, DOUBLE_INT, DOUBLE);

    /** Whole elements of each datatype here. */
    private static final int BLOCK = 24;

    /** Long enough that its send waits for the receiver. */
    private static final int LONG_BLOCK = BLOCK * 20_000;

    private static final Op FIRST = Op.of((_, _, _, _) -> {});

    /** Each is called by four ranks, of which the last has a datatype of its own. */
    private static final Map<String, BiConsumer<Communicator, Datatype>> CALLS = Map.ofEntries(
            call("gatherv", (world, type) -> world.gatherv(data(type, BLOCK), blocks(type, 4, BLOCK), 0)),
            call("scatterv", (world, type) -> world.scatterv(blocks(type, 4, BLOCK), data(type, BLOCK), 0)),
            call("alltoallv", (world, type) -> world.alltoallv(blocks(type, 4, BLOCK), blocks(type, 4, BLOCK))),
            call("alltoallw", (world, type) -> world.alltoallw(varied(type, BLOCK), varied(type, BLOCK))),
            call("alltoallw in place", (world, type) -> world.alltoallw(varied(type, BLOCK))),
            call(
                    "neighbor_allgather",
                    (world, type) -> ring(world).neighborAllgather(data(type, BLOCK), data(type, 2 * BLOCK))),
            call(
                    "neighbor_alltoall over two edges",
                    (world, type) -> ring(world.split(world.rank() / 2, 0))
                            .neighborAlltoall(data(type, 2 * BLOCK), data(type, 2 * BLOCK))),
            call("inter bcast", (world, type) -> halves(world).bcast(data(type, BLOCK), root(world))),
            call(
                    "inter gather",
                    (world, type) -> halves(world).gather(data(type, BLOCK), data(type, 2 * BLOCK), root(world))),
            call("inter allgather", (world, type) -> halves(world).allgather(data(type, BLOCK), data(type, 2 * BLOCK))),
            call(
                    "inter alltoall",
                    (world, type) -> halves(world).alltoall(data(type, 2 * BLOCK), data(type, 2 * BLOCK))),
            call(
                    "inter reduce",
                    (world, type) -> halves(world).reduce(data(type, BLOCK), data(type, BLOCK), FIRST, root(world))),
            call(
                    "inter allreduce",
                    (world, type) -> halves(world).allreduce(data(type, BLOCK), data(type, BLOCK), FIRST)));

    private static Map.Entry<String, BiConsumer<Communicator, Datatype>> call(
            String name, BiConsumer<Communicator, Datatype> call) {
        return Map.entry(name, call);
    }

    private static Datatype struct(Datatype... fields) {
        int[] ones = new int[fields.length];
        Arrays.fill(ones, 1);
        long[] places = new long[fields.length];
        long end = 0;
        for (int i = 0; i < fields.length; i++) {
            places[i] = end;
            end += fields[i].size();
        }
        return Datatype.resized(Datatype.struct(ones, places, fields), 0, end);
    }

    private static Data data(Datatype type, int bytes) {
        return Data.of(new byte[bytes]).as(type);
    }

    private static Blocks blocks(Datatype type, int count, int bytes) {
        long[] counts = new long[count];
        Arrays.fill(counts, bytes / type.size());
        return Blocks.of(data(type, count * bytes), counts);
    }

    /** Returns four blocks with one order of primitives and no datatype in common. */
    private static Blocks varied(Datatype type, int bytes) {
        Data[] blocks = new Data[4];
        Arrays.setAll(blocks, _ -> data(Datatype.contiguous(1, type), bytes));
        return Blocks.of(blocks);
    }

    private static Communicator ring(Communicator world) {
        return world.cartesian(new int[] {world.size()}, new boolean[] {true});
    }

    private static Intercommunicator halves(Communicator world) {
        return world.split(world.rank() / 2, 0).intercommunicator(0, world, world.rank() < 2 ? 2 : 0, 0);
    }

    private static int root(Communicator world) {
        return world.rank() == 0 ? Intercommunicator.ROOT : world.rank() == 1 ? Communicator.NULL_RANK : 0;
    }

    private static void assertRefused(String transport, int ranks, String what, Consumer<Communicator> mistake) {
        assertThatThrownBy(() -> Jobs.over(transport).execute(ranks, mistake::accept), what)
                .isInstanceOf(TuttiException.class)
                .hasMessageContaining("different order");
    }

    @BothTransports
    void aMessageInAnotherOrderIsRefusedHoweverItIsSent(String transport) {
        List<BiConsumer<Communicator, Data>> sends = List.of(
                (world, data) -> world.send(data, 1, 0),
                (world, data) -> world.issend(data, 1, 0).await(),
                (world, data) -> world.send(data, 1, 0, SendMode.BUFFERED),
                (world, data) -> {
                    var request = world.persistentSend(data, 1, 0, SendMode.STANDARD);
                    request.start();
                    request.await();
                },
                (world, data) -> world.sendrecvReplace(data, 1, 0, Communicator.NULL_RANK, 0));
        Jobs.over(transport).execute(2, world -> {
            for (BiConsumer<Communicator, Data> send : sends) {
                for (int bytes : new int[] {BLOCK, LONG_BLOCK}) {
                    if (world.rank() == 0) {
                        send.accept(world, data(INT_DOUBLE, bytes));
                    } else {
                        assertThat(world.primitivesOf(world.probe(0, 0))).isEqualTo(INT_DOUBLE.primitives());
                        assertThatThrownBy(() -> world.recv(data(DOUBLE_INT, 2 * bytes), 0, 0))
                                .hasMessageContainingAll("rank 0", "int and double in a different order");
                    }
                }
            }
        });
    }

    @Test
    void aReceiveTakesExactlyTheMessagesThatItsBufferBeginsWith() {
        List<Datatype> sequence = List.of(INT, INT, DOUBLE, FLOAT, INT, INT, DOUBLE, FLOAT, INT, INT);
        Datatype element = struct(Datatype.contiguous(2, INT), struct(DOUBLE, FLOAT));
        Jobs.standard().execute(1, world -> {
            for (int length = 1; length <= sequence.size(); length++) {
                Datatype[] fields = sequence.subList(0, length).toArray(Datatype[]::new);
                int bytes = (int) struct(fields).size();
                for (Datatype type : List.of(struct(fields), BYTE)) {
                    world.send(data(type, bytes), 0, 0);
                    assertThat(world.recv(data(element, 60), 0, 0).bytes()).isEqualTo(bytes);
                }
                world.send(data(struct(fields), bytes), 0, 0);
                assertThat(world.recv(data(BYTE, 60), 0, 0).bytes()).isEqualTo(bytes);

                fields[length - 1] = fields[length - 1] == INT ? FLOAT : INT;
                world.send(data(struct(fields), (int) struct(fields).size()), 0, 0);
                assertThatThrownBy(() -> world.recv(data(element, 60), 0, 0)).hasMessageContaining("same order");
            }
        });
    }

    @BothTransports
    void aBlockInAnotherOrderIsRefused(String transport) {
        CALLS.forEach((name, call) -> assertRefused(
                transport, 4, name, world -> call.accept(world, world.rank() == 3 ? DOUBLE_INT : INT_DOUBLE)));
    }

    @BothTransports
    void aBlockOfOnlyOneOfThePrimitivesIsRefused(String transport) {
        assertRefused(
                transport,
                4,
                "gatherv",
                world -> CALLS.get("gatherv").accept(world, world.rank() == 3 ? INT : INT_DOUBLE));
    }

    @BothTransports
    void theSameOrderByAnotherDatatypeOrAsBytesIsAccepted(String transport) {
        List<String> names = CALLS.keySet().stream().sorted().toList();
        assertThat(Jobs.over(transport).run(4, world -> {
                    for (Datatype last : List.of(TWO_INT_DOUBLES, BYTE)) {
                        for (String name : names) {
                            CALLS.get(name).accept(world, world.rank() == 3 ? last : INT_DOUBLE);
                        }
                    }
                    return world.allreduce(1, Op.SUM);
                }))
                .containsOnly(4);
    }

    @BothTransports
    void blocksThatCutAnElementAreComparedByWhatTheyHold(String transport) {
        // On a ring of two, the first block that a rank sends is the second that its neighbour receives.
        BiConsumer<Communicator, Datatype> swap =
                (world, type) -> ring(world).neighborAlltoall(data(struct(INT, FLOAT), 8), data(type, 8));
        for (int ranks : new int[] {1, 2}) {
            Jobs.over(transport).execute(ranks, world -> swap.accept(world, struct(FLOAT, INT)));
            assertRefused(transport, ranks, "cut", world -> swap.accept(world, struct(INT, FLOAT)));
        }
    }

    @BothTransports
    void oneOfTwoBlocksForAPeerMayBePlainBytes(String transport) {
        assertThat(Jobs.over(transport).run(2, world -> {
                    int[] received = new int[1];
                    ring(world)
                            .neighborAlltoallw(
                                    Blocks.of(data(BYTE, BLOCK), Data.of(new int[] {7})),
                                    Blocks.of(Data.of(received), data(INT_DOUBLE, BLOCK)));
                    return received[0];
                }))
                .containsOnly(7);
    }

    @Test
    void aRanksOwnBlockIsComparedToo() {
        Jobs.standard().execute(2, world -> {
            assertThatThrownBy(() -> world.allgather(data(INT_DOUBLE, BLOCK), data(DOUBLE_INT, 2 * BLOCK)))
                    .hasMessageContainingAll("receive", "but the other buffer");
            world.allgather(data(world.rank() == 0 ? INT : FLOAT, 4), data(struct(INT, FLOAT), 8));
        });
    }
}
