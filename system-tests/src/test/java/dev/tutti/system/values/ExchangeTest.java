package dev.tutti.system.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.JobStatus;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
@SuppressWarnings("StreamToIterable") // A shuffle promises to read its items once.
class ExchangeTest {
    private record Row(int key, int source, int index) {}

    private static final Codec<Row> ROWS = Codec.record(Row.class);

    @ParameterizedTest
    @CsvSource({"shm, 1", "shm, 2", "shm, 7", "tcp, 4"})
    void eachExchangeGivesJustItsOwnMessagesAndTakesNoneOfThePrograms(String transport, int ranks) {
        job().set("transport", transport).execute(ranks, world -> {
            int rank = world.rank();
            Request wildcard = world.irecv(Data.empty(), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            for (int round = 0; round < 40; round++) {
                Map<Integer, String> expected = new TreeMap<>();
                for (int source = 0; source < ranks; source++) {
                    String text = messages(round, source, ranks).get(rank);
                    if (text != null) {
                        expected.put(source, text);
                    }
                }
                assertThat(world.exchange(Codec.STRING, messages(round, rank, ranks)))
                        .containsExactlyEntriesOf(expected);
            }
            assertThat(wildcard.cancel()).isTrue();
            world.barrier();

            world.send("before", (rank + 1) % ranks, 0);
            assertThat(world.exchange(Codec.STRING, Map.of(Communicator.NULL_RANK, "lost")))
                    .isEmpty();
            assertThat(world.recvString(Communicator.ANY_SOURCE, 0)).isEqualTo("before");
        });
    }

    @Test
    void aRankSendsOnlyToItsNeighboursAndInTheBarrier() {
        job().set("transport", "shm").execute(16, world -> {
            world.exchange(Codec.LONG, Map.of((world.rank() + 1) % 16, 1L));
            long before = world.job().metrics().bytesSent().get("shm");
            world.exchange(Codec.LONG, Map.of((world.rank() + 1) % 16, 1L));
            // One value, and a vote in each of the barrier's four rounds.
            assertThat(world.job().metrics().bytesSent().get("shm") - before).isEqualTo(5 * Long.BYTES);
            assertThat(world.job().metrics().operations().get("exchange").calls())
                    .isEqualTo(2);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void shuffledItemsMeetByKeyInTheOrderOfTheirSources(int ranks) {
        job().execute(ranks, world -> {
            List<Row> expected = IntStream.range(0, ranks)
                    .boxed()
                    .flatMap(ExchangeTest::rows)
                    .filter(row -> Math.floorMod(row.key(), ranks) == world.rank())
                    .toList();
            Stream<Row> own = rows(world.rank());
            assertThat(world.shuffle(ROWS, own::iterator, Row::key).equals(expected))
                    .isTrue();
            assertThat(world.shuffle(Codec.STRING, List.of("", "a"), _ -> 0))
                    .hasSize(world.rank() == 0 ? 2 * ranks : 0);
        });
    }

    @Test
    void aShuffleReadsItemsNoFasterThanTheyAreReceived() {
        AtomicInteger made = new AtomicInteger();
        AtomicInteger decoded = new AtomicInteger();
        AtomicInteger mostUnderWay = new AtomicInteger();
        Codec<byte[]> counting = Codec.array(byte[].class).convert(item -> item, item -> {
            mostUnderWay.accumulateAndGet(made.get() - decoded.getAndIncrement(), Math::max);
            return new byte[0];
        });
        job().execute(2, world -> {
            Stream<byte[]> kibibytes = Stream.generate(() -> {
                        made.incrementAndGet();
                        return new byte[1024];
                    })
                    .limit(world.rank() == 0 ? 10_000 : 0);
            assertThat(world.shuffle(counting, kibibytes::iterator, _ -> 1)).hasSize(world.rank() * 10_000);
        });
        assertThat(mostUnderWay.get()).isBetween(1, 1024);
    }

    @Test
    void aRankThatCannotSendFailsAllAndNoLaterCall() {
        Codec<String> fussy = Codec.STRING.convert(text -> text.substring(1), text -> text);
        job().execute(3, world -> {
            boolean odd = world.rank() == 1;
            assertAllThrow(
                    world, "the key 3 is not from 0 to 2", () -> world.exchange(Codec.INT, Map.of(odd ? 3 : 0, 1)));
            assertAllThrow(world, "could not encode", () -> world.exchange(fussy, Map.of(0, odd ? "" : "a")));
            assertAllThrow(world, "is null", () -> world.shuffle(ROWS, odd ? null : List.of(), Row::key));
            // The other ranks run out of items long before.
            assertAllThrow(
                    world,
                    "by zero",
                    () -> world.shuffle(ROWS, rows(world.rank()).toList(), row -> 0 / (row.index() - 100_000)));
            assertThat(world.exchange(Codec.INT, Map.of(world.rank(), 1))).isEqualTo(Map.of(world.rank(), 1));
        });
    }

    @Test
    void aReceiverWithAnotherCodecNamesBoth() {
        record Line(int key, int source, int index) {}
        job().execute(2, world -> {
            boolean first = world.rank() == 0;
            assertThatThrownBy(() -> {
                        var _ = first
                                ? world.exchange(Codec.LONG, Map.of(1, 1L))
                                : world.exchange(Codec.DOUBLE, Map.of(0, 1.0));
                    })
                    .hasMessageContainingAll("Codec.LONG", "Codec.DOUBLE");
            assertThatThrownBy(() -> {
                        var _ = first
                                ? world.shuffle(ROWS, List.of(new Row(1, 0, 0)), Row::key)
                                : world.shuffle(Codec.record(Line.class), List.of(new Line(0, 0, 0)), Line::key);
                    })
                    .hasMessageContainingAll("Row", "Line");
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        });
    }

    @Test
    void exchangeAgainstShuffleNamesBothCalls() {
        assertThatThrownBy(() -> job().execute(2, world -> {
                    var _ = world.rank() == 0
                            ? world.exchange(Codec.INT, Map.of(1, 1))
                            : world.shuffle(Codec.INT, List.of(0), item -> item);
                }))
                .hasMessageContainingAll("called exchange", "called shuffle");
    }

    @Test
    void aRankThatIsGoneEndsTheExchangeOfAllOthers() {
        job().execute(4, world -> {
            if (world.rank() < 3) {
                assertThatThrownBy(() -> world.exchange(Codec.INT, Map.of(0, 1)))
                        .isInstanceOfSatisfying(
                                RankFailedException.class,
                                e -> assertThat(e.rank()).isEqualTo(3));
            }
        });
    }

    @Test
    void theStatusNamesTheRankThatAnExchangeWaitsFor() {
        job().execute(2, world -> {
            if (world.rank() == 1) {
                JobStatus status;
                do {
                    status = world.job().status();
                } while (status.ranks().getFirst().state() != JobStatus.State.WAITING);
                assertThat(status.toString())
                        .contains("rank 1 in exchange", "call of exchange", "has not been made by rank 1");
            }
            world.exchange(Codec.INT, Map.of(1, 1));
        });
    }

    private static void assertAllThrow(Communicator world, String cause, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOf(TuttiException.class)
                .hasMessageContaining(world.rank() == 1 ? cause : "Rank 1 could not take part");
    }

    /** Some ranks send nothing. Some messages are empty, and some beyond the eager limits. */
    private static Map<Integer, String> messages(int round, int source, int ranks) {
        Random random = new Random(1000L * round + source);
        Map<Integer, String> messages = new TreeMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            int copies = List.of(0, 1, 1, 30_000).get(random.nextInt(4));
            messages.put(random.nextInt(ranks), (round + ":" + source).repeat(copies));
        }
        return messages;
    }

    /** Rank 1 has enough for several batches, and rank 2 has none. */
    private static Stream<Row> rows(int source) {
        Random random = new Random(source);
        return IntStream.range(0, List.of(1_000, 150_000, 0).get(source))
                .mapToObj(i -> new Row(random.nextInt(), source, i));
    }

    private static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }
}
