package dev.tutti.transport.verbs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.transport.verbs.ibv.FakeFabric;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Whole jobs whose ranks have cards, which do not connect some of them. */
class FallbackTest {
    private static final int[] LENGTHS = {8, 0, 100_000, 8, 300_000, 40_000, 8};

    private final FakeFabric fabric = new FakeFabric();
    private final Tutti.Builder job = Tutti.builder()
            .component(new FakeVerbs(fabric))
            .set("transport", "^shm,verbs")
            .set("transport_card_fallback_after", "50ms");
    private final PrintStream standardError = System.err;
    private final ByteArrayOutputStream log = new ByteArrayOutputStream();

    @BeforeEach
    void captureLog() {
        System.setErr(new PrintStream(log, true, UTF_8));
    }

    @AfterEach
    void theRulesOfVerbsWereKept() {
        System.setErr(standardError);
        assertThat(fabric.mistakes()).isEmpty();
    }

    private List<String> warnings() {
        return log.toString(UTF_8).lines().filter(line -> line.contains("WARN")).toList();
    }

    private static MemorySegment message(int sender, int number) {
        byte[] bytes = new byte[LENGTHS[number]];
        new Random(31L * sender + number).nextBytes(bytes);
        return Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes);
    }

    /** Sends several messages with one tag to each rank before any is connected, and checks those that come. */
    private static void exchangeMessages(Communicator world) {
        List<Request> sends = new ArrayList<>();
        for (int peer = 0; peer < world.size(); peer++) {
            for (int number = 0; number < LENGTHS.length; number++) {
                sends.add(world.isend(Data.of(message(world.rank(), number)), peer, 0));
            }
        }
        for (int peer = 0; peer < world.size(); peer++) {
            for (int number = 0; number < LENGTHS.length; number++) {
                MemorySegment received = Arena.ofAuto().allocate(LENGTHS[number]);
                world.recv(Data.of(received), peer, 0);
                assertThat(received.mismatch(message(peer, number))).isEqualTo(-1);
            }
        }
        sends.forEach(Request::await);
    }

    private static void putToEachRank(Communicator world, Window window, int value) {
        window.fence();
        for (int peer = 0; peer < world.size(); peer++) {
            window.put(Data.of(new int[] {value + world.rank()}), peer, world.rank());
        }
        window.fence();
        for (int peer = 0; peer < world.size(); peer++) {
            assertThat(window.segment().getAtIndex(ValueLayout.JAVA_INT, peer)).isEqualTo(value + peer);
        }
    }

    /** Uses messages, the component rdma and a window, and returns the transports that the rank ends up with. */
    private static Set<String> useEverything(Communicator world) {
        exchangeMessages(world);
        assertThat(world.allreduce(world.rank() + 1, Op.SUM)).isEqualTo(world.size() * (world.size() + 1) / 2);
        Window window = world.allocateWindow((long) Integer.BYTES * world.size(), Integer.BYTES);
        for (int value = 10; value <= 30; value += 10) {
            putToEachRank(world, window, value);
        }
        window.free();
        return world.job().metrics().bytesSent().keySet();
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                fault("no cable", "no answer over mlx5_0", fabric -> fabric.drop((_, _, _, _) -> true)),
                fault("one way only", "no answer", fabric -> fabric.drop((from, _, _, _) -> from == 1)),
                fault("only datagrams", "no answer", fabric -> fabric.drop((_, _, reliable, _) -> reliable)),
                fault(
                        "no full packets from 0",
                        "no answer",
                        fabric -> fabric.drop((from, _, _, bytes) -> from == 0 && bytes > 1500)),
                fault(
                        "no full packets from 1",
                        "no answer",
                        fabric -> fabric.drop((from, _, _, bytes) -> from == 1 && bytes > 1500)),
                fault("no locked memory at 0", "ulimit -l", fabric -> fabric.limitQueuePairs(0, 0)),
                fault("no locked memory at 1", "ulimit -l", fabric -> fabric.limitQueuePairs(1, 0)));
    }

    private static Arguments fault(String name, String reason, Consumer<FakeFabric> fault) {
        return Arguments.argumentSet(name, reason, fault);
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aPairThatIsNotConnectedUsesTcpWithOneWarning(String reason, Consumer<FakeFabric> fault) {
        fault.accept(fabric);

        assertThat(job.run(2, FallbackTest::useEverything)).containsOnly(Set.of("self", "tcp"));

        assertThat(warnings()).singleElement().asString().contains("Ranks 0 and 1 use tcp", reason, "^card");
        assertThat(fabric.bytesWritten()).isZero();
    }

    @Test
    void pairsThatAreConnectedKeepVerbsAndWriteByRdma() {
        assertThat(job.set("transport_card_fallback_after", "60s")
                        .set("transport_card_pkey", "0x7fff")
                        .run(3, FallbackTest::useEverything))
                .containsOnly(Set.of("self", "card"));

        assertThat(warnings()).isEmpty();
        assertThat(fabric.bytesWritten()).isPositive();
    }

    /** The set-up of the slots goes through rank 0, so it does not meet the fault by itself. */
    @Test
    void collectivesAndWindowsAreRightWhenTheyAreTheFirstToNeedABrokenPair() {
        fabric.drop((from, to, _, _) -> from + to == 3);

        job.execute(3, world -> {
            assertThat(world.allreduce(world.rank() + 1, Op.SUM)).isEqualTo(6);
            assertThat(useEverything(world))
                    .contains("self")
                    .matches(used -> world.rank() == 0 || used.contains("tcp"));
        });
    }

    @Test
    void withAQueuePairForFramesAloneAllElseGoesAsFrames() {
        fabric.limitQueuePairs(1, 1);

        assertThat(job.set("transport", "card").run(2, FallbackTest::useEverything))
                .containsOnly(Set.of("self", "card"));

        assertThat(warnings()).singleElement().asString().contains("Rank 1", "no queue pair for rank", "ulimit -l");
        assertThat(fabric.bytesWritten()).isZero();
    }

    /** The receiver has no reason to connect by itself. */
    @Test
    void aSingleMessageArrivesThoughItsSenderLeavesAtOnce() {
        fabric.drop((_, _, _, _) -> true);

        job.execute(2, world -> {
            int[] value = {world.rank() == 1 ? 7 : 0};
            if (world.rank() == 1) {
                world.send(Data.of(value), 0, 0);
            } else {
                world.recv(Data.of(value), 1, 0);
            }
            assertThat(value).containsExactly(7);
        });

        assertThat(warnings()).hasSize(1);
    }

    @Test
    void aPeerThatLeftBeforeFirstUseIsGoneAndCausesNoWarning() {
        fabric.drop((_, _, _, _) -> true);

        job.set("transport_card_fallback_after", "60s").execute(2, world -> {
            if (world.rank() == 0) {
                assertThatThrownBy(() -> world.send(Data.of(new int[1]), 1, 0))
                        .isInstanceOf(RankFailedException.class)
                        .hasMessageContaining("has left");
            }
        });

        assertThat(warnings()).isEmpty();
    }

    /** Packets are so late that some pairs connect just as one end or the other gives up. */
    @Test
    void bothEndsChooseAlikeHoweverCloseTheRace() {
        Random random = new Random(1);
        fabric.drop((_, _, reliable, _) -> reliable && random.nextInt(12) > 0);

        try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
            var _ = timer.scheduleWithFixedDelay(fabric::retransmit, 0, 1, TimeUnit.MILLISECONDS);
            job.set("transport_card_fallback_after", "5ms").execute(5, FallbackTest::exchangeMessages);
        }
    }

    @Test
    void verbsThatWasAskedForByNameFailsInstead() {
        fabric.drop((_, _, _, _) -> true);

        assertThatThrownBy(() -> job.set("transport", "card,tcp").execute(2, FallbackTest::exchangeMessages))
                .isInstanceOf(TuttiException.class)
                .hasMessageContainingAll("no answer over mlx5_0", "asked for by name");
    }
}
