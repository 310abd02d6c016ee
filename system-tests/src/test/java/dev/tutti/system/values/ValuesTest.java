package dev.tutti.system.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @Test
    void scalarsAreCombinedAndShared() {
        Tutti.builder().execute(4, world -> {
            int r = world.rank();
            assertThat(world.allreduce(r + 1, Op.PROD)).isEqualTo(24);
            assertThat(world.allreduce(1L << (40 + r), Op.BOR)).isEqualTo(15L << 40);
            assertThat(world.allreduce(r / 2.0, Op.MAX)).isEqualTo(1.5);
            assertThat(world.allreduce(r == 2, Op.LOR)).isTrue();
            assertThat(world.reduce(r + 1, Op.SUM, 3)).isEqualTo(r == 3 ? 10 : 0);
            assertThat(world.reduce(r + 1L, Op.SUM, 0)).isEqualTo(r == 0 ? 10 : 0);
            assertThat(world.reduce(r + 0.5, Op.MIN, 1)).isEqualTo(r == 1 ? 0.5 : 0);
            assertThat(world.scan(r + 1, Op.SUM)).isEqualTo(List.of(1, 3, 6, 10).get(r));
            assertThat(world.scan(2L, Op.PROD)).isEqualTo(2L << r);
            assertThat(world.scan(0.5, Op.SUM)).isEqualTo((r + 1) / 2.0);
            assertThat(world.exscan(r + 1, Op.SUM))
                    .isEqualTo(List.of(0, 1, 3, 6).get(r));
            assertThat(world.exscan(5L, Op.SUM)).isEqualTo(5L * r);
            assertThat(world.exscan(0.5, Op.SUM)).isEqualTo(r / 2.0);
            assertThat(world.bcast(r, 2)).isEqualTo(2);
            assertThat(world.bcast(-1L - r, 1)).isEqualTo(-2);
            assertThat(world.bcast(r / 4.0, 3)).isEqualTo(0.75);
            assertThat(world.allgather(r * r)).containsExactly(0, 1, 4, 9);
            assertThat(world.allgather((long) -r)).containsExactly(0, -1, -2, -3);
            assertThat(world.allgather(r / 2.0)).containsExactly(0, 0.5, 1, 1.5);
        });
    }

    @Test
    void floatsAndBooleansGoWhereDoublesDo() {
        Tutti.builder().execute(2, world -> {
            int r = world.rank();
            float[] scalars = {
                world.allreduce(0.5f, Op.SUM),
                world.reduce(1.5f, Op.SUM, 1),
                world.scan(2f, Op.SUM),
                world.exscan(5f, Op.SUM),
                world.bcast(r + 0.25f, 1)
            };
            assertThat(scalars).containsExactly(1, 3 * r, 2 + 2 * r, 5 * r, 1.25f);
            boolean[] flags = {
                world.reduce(r == 0, Op.LOR, 1),
                world.scan(r == 0, Op.LAND),
                world.exscan(true, Op.LOR),
                world.bcast(r == 1, 1)
            };
            assertThat(flags).containsExactly(r == 1, r == 0, r == 1, true);
            assertThat(world.allgather(r / 2f)).containsExactly(0, 0.5f);
            assertThat(world.allgather(r == 1)).containsExactly(false, true);

            float[][] rows = {{1}, {2, 3}};
            assertThat(world.allgather(rows[r])).isEqualTo(rows);
            assertThat(world.gather(rows[r], 0)).isEqualTo(r == 0 ? rows : new float[0][]);
            assertThat(world.scatter(rows, 0)).isEqualTo(rows[r]);
            assertThat(world.alltoall(rows)).isEqualTo(new float[][] {rows[r], rows[r]});
            assertThat(world.bcast(rows[r], 1)).isEqualTo(rows[1]);
            world.send(rows[r], 1 - r, 0);
            assertThat(world.recvFloats(1 - r, 0)).isEqualTo(rows[1 - r]);
        });
    }

    /** It takes the way of a value over 2 GiB, which only has more pieces. */
    @Test
    void aValueOfSeveralPiecesPassesThroughEveryCall() {
        Codec<List<long[]>> codec = Codec.list(Codec.array(long[].class));
        List<long[]> value =
                List.of(new long[] {1}, new Random(1).longs(600_000).toArray());
        Tutti.builder().execute(2, world -> {
            int peer = 1 - world.rank();
            List<List<long[]>> copies = new ArrayList<>();
            Request sent = world.isend(codec, value, peer, 0);
            copies.add(world.recv(codec, peer, 0));
            sent.await();
            copies.add(world.bcast(codec, world.rank() == 0 ? value : null, 0));
            copies.add(world.scatter(codec, List.of(value, value), 0));
            copies.addAll(world.gather(codec, value, 0));
            copies.addAll(world.allgather(codec, value));
            copies.addAll(world.alltoall(codec, List.of(value, value)));
            copies.add(world.allreduce(codec, value, (_, right) -> right));
            copies.add(world.exchange(codec, Map.of(peer, value)).get(peer));
            assertThat(copies).allMatch(copy -> Arrays.deepEquals(copy.toArray(), value.toArray()));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void arraysOfAnyLengthArriveWhole(int ranks) {
        Tutti.builder().execute(ranks, world -> {
            int r = world.rank();
            int root = ranks - 1;
            long[][] fromMe =
                    IntStream.range(0, ranks).mapToObj(p -> part(r, p)).toArray(long[][]::new);
            long[][] toMe = IntStream.range(0, ranks).mapToObj(p -> part(p, r)).toArray(long[][]::new);
            long[][] toOne = IntStream.range(0, ranks).mapToObj(p -> part(p, 1)).toArray(long[][]::new);
            assertThat(world.alltoall(fromMe)).isEqualTo(toMe);
            assertThat(world.allgather(part(r, 1))).isEqualTo(toOne);
            assertThat(world.gather(part(r, 1), root)).isEqualTo(r == root ? toOne : new long[0][]);
            assertThat(world.scatter(r == root ? fromMe : null, root)).isEqualTo(part(root, r));
            assertThat(world.bcast(r == root ? part(r, 1) : null, root)).isEqualTo(part(root, 1));
        });
    }

    @Test
    void stringsKeepEveryCharacter() {
        String[] words = {"", "größer", "合奏 🎻"};
        Tutti.builder().execute(3, world -> {
            String own = words[world.rank()];
            assertThat(world.allgather(own)).isEqualTo(words);
            assertThat(world.scatter(world.rank() == 0 ? words : null, 0)).isEqualTo(own);
            assertThat(world.alltoall(words)).containsExactly(own, own, own);
            assertThat(world.bcast(own, 2)).isEqualTo(words[2]);
        });
    }

    @Test
    void bcastFillsAnArrayThatHasTheRightLength() {
        Tutti.builder().execute(2, world -> {
            float[] weights = world.rank() == 0 ? new float[] {1, 2} : new float[2];
            assertThat(world.bcast(Codec.array(float[].class), weights, 0))
                    .isSameAs(weights)
                    .containsExactly(1, 2);
        });
    }

    @Test
    void aMessageOfUnknownLengthPairsWithOneOnBuffers() {
        Tutti.builder().execute(2, world -> {
            if (world.rank() == 0) {
                world.send(Data.of(new int[] {1, 2, 3}), 1, 0);
                world.send(new double[] {0.5}, 1, 1);
                world.send("hello", 1, 7);
                world.send(Data.of(new int[3]), 1, 2);
                world.send(new long[] {9}, 1, 2);
            } else {
                assertThat(world.recvInts(0, 0)).containsExactly(1, 2, 3);
                assertThat(world.recvDoubles(0, 1)).containsExactly(0.5);
                Message message = world.mprobe(Communicator.ANY_SOURCE, Communicator.ANY_TAG);
                assertThat(world.recv(Codec.STRING, message) + message.status().tag())
                        .isEqualTo("hello7");
                assertThatThrownBy(() -> world.recvLongs(0, 2))
                        .hasMessageContaining("12 bytes, but this rank expects longs");
                assertThat(world.recvLongs(0, 2)).containsExactly(9);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 8})
    void valuesAreMergedInRankOrderAtEveryRoot(int ranks) {
        String digits = "01234567".substring(0, ranks);
        Tutti.builder().execute(ranks, world -> {
            String own = Integer.toString(world.rank());
            Request wildcard = world.irecv(Data.of(new byte[64]), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            assertThat(world.allreduce(Codec.STRING, own, String::concat)).isEqualTo(digits);
            for (int root = 0; root < ranks; root++) {
                assertThat(world.reduce(Codec.STRING, own, String::concat, root))
                        .isEqualTo(world.rank() == root ? Optional.of(digits) : Optional.empty());
            }
            assertThat(wildcard.cancel())
                    .as("the program's receive is still unmatched")
                    .isTrue();
            world.barrier();
        });
    }

    @Test
    void mergesFormATreeOfLogarithmicDepth() {
        assertThat(Tutti.builder().run(13, world -> world.allreduce(Codec.INT, 0, (a, b) -> Math.max(a, b) + 1)))
                .containsOnly(4);
    }

    @Test
    void aMergeThatChangesItsArgumentsLeavesTheCallersValue() {
        Tutti.builder().execute(3, world -> {
            int[] own = {1};
            int[] sum = world.allreduce(Codec.array(int[].class), own, (a, b) -> {
                a[0] += b[0];
                b[0] = -1;
                return a;
            });
            assertThat(sum).containsExactly(3);
            assertThat(own).containsExactly(1);
        });
    }

    @Test
    void aCodecThatThrowsOnOneRankFailsThoseThatNeedItAndNoLaterCall() {
        Codec<String> fussy = Codec.STRING.convert(text -> text.equals("2") ? text.substring(9) : text, text -> text);
        Tutti.builder().execute(4, world -> {
            String own = Integer.toString(world.rank());
            List<String> parts = List.of(own, own, own, own);
            List<Runnable> calls = new ArrayList<>(List.of(
                    () -> world.bcast(fussy, own, 2),
                    () -> world.scatter(fussy, parts, 2),
                    () -> world.allgather(fussy, own),
                    () -> world.alltoall(fussy, parts),
                    () -> world.allreduce(fussy, own, String::concat)));
            if (world.rank() == 1 || world.rank() == 2) {
                calls.addAll(
                        List.of(() -> world.gather(fussy, own, 1), () -> world.reduce(fussy, own, String::concat, 1)));
            }
            for (Runnable call : calls) {
                assertThatThrownBy(call::run)
                        .isInstanceOf(TuttiException.class)
                        .hasMessageContaining(world.rank() == 2 ? "StringIndexOutOfBounds" : "Rank 2 could not give");
            }
            if (world.rank() == 0 || world.rank() == 3) {
                assertThat(world.gather(fussy, own, 1)).isEmpty();
                assertThat(world.reduce(fussy, own, String::concat, 1)).isEmpty();
            }
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @Test
    void aMergeThatThrowsFailsEveryRank() {
        Tutti.builder().execute(5, world -> {
            assertThatThrownBy(() -> world.allreduce(Codec.INT, world.rank(), (a, b) -> a + 1 / (b - 3)))
                    .hasMessageContaining(world.rank() == 2 ? "The merge function threw" : "Rank 2 could not give");
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(5);
        });
    }

    @Test
    void theWrongNumberOfPartsAtTheRootFailsEveryRank() {
        Tutti.builder()
                .execute(
                        3,
                        world -> assertThatThrownBy(() -> world.scatter(new int[2][1], 0))
                                .isInstanceOf(world.rank() == 0 ? BadArgumentException.class : TuttiException.class)
                                .hasMessageContaining(
                                        world.rank() == 0 ? "parts: has 2 entries" : "Rank 0 could not give"));
    }

    @Test
    void ranksThatDisagreeOnTheTypeAreTold() {
        Tutti.builder().execute(2, world -> {
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.allgather(new long[1]))
                        .hasMessageContaining("rank 1 was sent with Codec.array(int[])");
            } else {
                assertThatThrownBy(() -> world.allgather(new int[3]))
                        .hasMessageContaining("rank 0 was sent with Codec.array(long[])");
            }
        });
    }

    @Test
    void bytesThatAreNoLengthSizeNoArray() {
        Tutti.builder().execute(2, world -> {
            if (world.rank() == 0) {
                world.bcast(Data.of(new long[] {Integer.MAX_VALUE - 100, 0}), 0);
            } else {
                assertThatThrownBy(() -> world.bcast(new double[0], 0)).hasMessageContaining("Rank 0 sent no length");
            }
        });
    }

    @Test
    void aLiteralNullStillMeansTheFormOnBuffers() {
        Tutti.builder().execute(2, world -> {
            int[] one = {world.rank() + 1};
            int[] two = new int[2];
            if (world.rank() == 0) {
                world.gather(Data.of(one), Data.of(two), 0);
                world.scatter(Data.of(two), Data.of(one), 0);
                world.reduce(Data.of(one), Data.of(two, 0, 1), Op.SUM, 0);
                assertThat(two).containsExactly(3, 2);
            } else {
                world.gather(Data.of(one), null, 0);
                world.scatter(null, Data.of(one), 0);
                world.reduce(Data.of(one), null, Op.SUM, 0);
            }
        });
    }

    /** Some are empty, and some beyond the eager limits. */
    private static long[] part(int from, int to) {
        int length = (from + to) % 3 * (from == 1 ? 20_000 : from + 1);
        return LongStream.range(0, length).map(i -> i * 100 + from * 10L + to).toArray();
    }
}
