package dev.tutti.system.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrongCodecTest {
    record Sample<T>(String name, Codec<T> codec, T value) {
        void send(Communicator world, int destination) {
            world.send(codec, value, destination, 0);
        }
    }

    record Point(int x, int y) {}

    /** Some are empty, and some beyond the eager limits. */
    private static final List<Sample<?>> SAMPLES = List.of(
            new Sample<>("Codec.LONG", Codec.LONG, 42L),
            new Sample<>("Codec.DOUBLE", Codec.DOUBLE, 0.5),
            new Sample<>("Codec.FLOAT", Codec.FLOAT, 0.5f),
            new Sample<>("Codec.record", Codec.record(Point.class), new Point(1, 2)),
            new Sample<>("Codec.INT", Codec.INT, 42),
            new Sample<>("Codec.STRING", Codec.STRING, "12345678".repeat(40_000)),
            new Sample<>("Codec.array(int[])", Codec.array(int[].class), new int[] {65, 66}),
            new Sample<>("Codec.array(double[])", Codec.array(double[].class), new double[0]),
            new Sample<>("Codec.array(byte[])", Codec.array(byte[].class), new byte[8]),
            new Sample<>("Codec.list(STRING)", Codec.list(Codec.STRING), List.of()),
            new Sample<>("Codec.list(LONG)", Codec.list(Codec.LONG), List.of(1L, 2L)),
            new Sample<>("Codec.map(STRING, INT)", Codec.map(Codec.STRING, Codec.INT), Map.of("a", 1)));

    private static final Codec<String> OWN = new Codec<>() {
        @Override
        public byte[] encode(String value) {
            return value.getBytes(UTF_8);
        }

        @Override
        public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
        }
    };

    enum Call {
        BCAST,
        SCATTER,
        GATHER,
        ALLGATHER,
        ALLTOALL,
        REDUCE,
        ALLREDUCE;

        <T> Object make(Communicator world, Sample<T> sample) {
            Codec<T> codec = sample.codec;
            T value = sample.value;
            return switch (this) {
                case BCAST -> world.bcast(codec, world.rank() == 0 ? value : null, 0);
                case SCATTER -> world.scatter(codec, nCopies(world.size(), value), 0);
                case GATHER -> world.gather(codec, value, 0);
                case ALLGATHER -> world.allgather(codec, value);
                case ALLTOALL -> world.alltoall(codec, nCopies(world.size(), value));
                case REDUCE -> world.reduce(codec, value, (left, _) -> left, 0);
                case ALLREDUCE -> world.allreduce(codec, value, (left, _) -> left);
            };
        }

        /** Of four ranks, if the last has another codec. In a merge it is rank 2 that receives its value. */
        Set<Integer> refusing() {
            return switch (this) {
                case BCAST, SCATTER -> Set.of(3);
                case GATHER -> Set.of(0);
                case REDUCE -> Set.of(0, 2);
                case ALLGATHER, ALLTOALL, ALLREDUCE -> Set.of(0, 1, 2, 3);
            };
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aMessageIsReceivedOnlyWithItsOwnCodec(String transport) {
        job().set("transport", transport).execute(2, world -> {
            for (Sample<?> sent : SAMPLES) {
                for (Sample<?> expected : SAMPLES) {
                    if (world.rank() == 0) {
                        sent.send(world, 1);
                    } else if (sent.name.equals(expected.name)) {
                        assertThat(world.recv(expected.codec, 0, 0)).isEqualTo(sent.value);
                    } else {
                        assertThatThrownBy(() -> world.recv(expected.codec, world.mprobe(0, 0)))
                                .isInstanceOf(TuttiException.class)
                                .hasMessageContainingAll(
                                        "from rank 0", "sent with " + sent.name, "received with " + expected.name);
                    }
                }
            }
        });
    }

    @Test
    void aMessageToOneselfIsCheckedToo() {
        job().execute(1, world -> {
            world.send(Codec.LONG, 42L, 0, 0);
            assertThatThrownBy(() -> world.recv(Codec.DOUBLE, 0, 0))
                    .hasMessageContainingAll("Codec.LONG", "Codec.DOUBLE");
        });
    }

    @ParameterizedTest
    @EnumSource
    void aCollectiveNamesBothCodecsOnEachRankThatNeedsTheValue(Call call) {
        job().execute(4, world -> {
            for (Sample<?> most : SAMPLES) {
                for (Sample<?> odd : SAMPLES) {
                    Sample<?> own = world.rank() == 3 ? odd : most;
                    Throwable thrown = catchThrowable(() -> call.make(world, own));
                    if (!most.name.equals(odd.name) && call.refusing().contains(world.rank())) {
                        assertThat(thrown)
                                .isInstanceOf(TuttiException.class)
                                .hasMessageContainingAll(most.name, odd.name);
                    } else {
                        assertThat(thrown).isNull();
                    }
                }
            }
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @Test
    void aRefusedBcastLeavesTheCallersArray() {
        job().execute(2, world -> {
            if (world.rank() == 0) {
                world.bcast("ab", 0);
            } else {
                byte[] own = new byte[2];
                assertThatThrownBy(() -> world.bcast(Codec.array(byte[].class), own, 0))
                        .hasMessageContaining("Codec.STRING");
                assertThat(own).containsOnly(0);
            }
        });
    }

    @Test
    void anOwnCodecPairsWithTheBuiltInOneOfItsFormat() {
        job().execute(2, world -> {
            Codec<String> codec = world.rank() == 0 ? OWN : Codec.STRING;
            int peer = 1 - world.rank();
            world.send(codec, "a", peer, 0);
            assertThat(world.recv(codec, peer, 0)).isEqualTo("a");
            assertThat(world.allgather(Codec.list(codec), List.of("b"))).containsOnly(List.of("b"));
            assertThat(world.allreduce(codec, "c", String::concat)).isEqualTo("cc");
        });
    }

    @Test
    void aValuesMessageHoldsItsBytesAlone() {
        job().execute(1, world -> {
            byte[] bytes = new byte[2];
            world.send("hi", 0, 0);
            assertThat(world.recv(Data.of(bytes), 0, 0).bytes()).isEqualTo(2);
            world.send(Data.of(bytes), 0, 0);
            assertThat(world.recvString(0, 0)).isEqualTo("hi");

            double[] doubles = new double[1];
            world.send(Codec.array(double[].class).convert((Double x) -> new double[] {x}, xs -> xs[0]), 0.5, 0, 0);
            world.recv(Data.of(doubles), 0, 0);
            world.send(doubles, 0, 0);
            assertThat(world.primitivesOf(world.probe(0, 0)))
                    .isEqualTo(Data.of(doubles).type().primitives());
            doubles[0] = 0;
            world.recv(Data.of(doubles), 0, 0);
            assertThat(doubles).containsExactly(0.5);
        });
    }

    @Test
    void anEncodedValueDoesNotPairWithABufferOfPrimitives() {
        job().execute(1, world -> {
            Data longs = Data.of(new long[] {42});
            world.send(longs, 0, 0);
            assertThatThrownBy(() -> world.recv(Codec.LONG, 0, 0)).hasMessageContainingAll("buffer", "Codec.LONG");
            world.send(Codec.LONG, 42L, 0, 0);
            assertThatThrownBy(() -> world.recv(longs, 0, 0)).hasMessageContainingAll("Codec.LONG", "as LONG");
        });
    }

    private static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }
}
