package dev.tutti.transport.contract;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tutti.mca.Component;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every transport must do. {@link Rank} checks each frame that these tests deliver, and each sleep. */
public abstract class TransportContract {
    protected abstract TransportComponent component();

    /** Returns the settings with the smallest buffers, which fill and wrap around soonest. */
    protected abstract Settings cramped();

    /** Returns settings that soon give up on a peer which never answers. */
    protected Settings impatient() {
        return Settings.DEFAULTS;
    }

    /** Returns how often to repeat what is usually repeated so often: less in an emulated machine. */
    protected int repeats(int usual) {
        return usual;
    }

    /** Returns how many threads of its own an open transport has. */
    protected int ownThreads() {
        return 0;
    }

    /** Returns how many bytes a frame may allocate in code that is not the transport's own, such as the JDK's TLS. */
    protected int garbagePerFrame() {
        return 0;
    }

    protected final Ranks ranks(Settings settings, int size) throws IOException {
        return new Ranks(component(), settings, size);
    }

    @Test
    void isFoundOnTheClassPath() {
        assertThat(ServiceLoader.load(Component.class))
                .hasAtLeastOneElementOfType(component().getClass());
    }

    @Test
    void everyLengthArrivesIntact() throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            int max = ranks.get(0).endpoint(1).maxPayload();
            IntStream.concat(IntStream.range(0, 300), IntStream.rangeClosed(max - 70, max))
                    .forEach(length -> ranks.pass(0, 1, length));

            assertThat(ranks.get(1).received[0]).isEqualTo(371);
        }
    }

    @Test
    void aClaimOutOfRangeIsRefused() throws IOException {
        try (Ranks ranks = ranks(cramped(), 2)) {
            Endpoint endpoint = ranks.get(0).endpoint(1);

            assertThat(endpoint.maxPayload()).isEqualTo(1024);
            assertThatThrownBy(() -> endpoint.claim(1025)).isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> endpoint.claim(-1)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    @Test
    void aClaimThatIsNotCommittedHasNoEffect() throws IOException {
        try (Ranks ranks = ranks(cramped(), 2)) {
            Endpoint endpoint = ranks.get(0).endpoint(1);
            for (int length = 0; length < 1000; length += 7) {
                ranks.pass(0, 1, length);
                int abandoned = 1000 - length;
                ranks.pollUntil(() -> endpoint.claim(abandoned) != Endpoint.FULL);
                long offset = endpoint.claim(abandoned);
                endpoint.memory().asSlice(offset, abandoned).fill((byte) 1);
                assertThat(ranks.get(1).poll()).isFalse();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomTrafficAmongAllRanksArrivesInOrder(boolean cramped) throws IOException {
        int size = 4;
        int frames = repeats(cramped ? 10_000 : 2000);
        try (Ranks ranks = ranks(cramped ? cramped() : Settings.DEFAULTS, size)) {
            ranks.run(rank -> {
                Random random = new Random(rank.number);
                for (int frame = 0; frame < frames * size; frame++) {
                    int peer = frame % size;
                    if (peer != rank.number) {
                        int max =
                                random.nextBoolean() ? 70 : rank.endpoint(peer).maxPayload();
                        rank.send(peer, random.nextInt(max + 1));
                    }
                }
                rank.await(() -> Arrays.stream(rank.received).sum() == frames * (size - 1L)
                        && IntStream.range(0, size)
                                .allMatch(peer -> peer == rank.number
                                        || rank.endpoint(peer).flushed()));
            });

            assertThat(ranks.get(0).received).containsExactly(0, frames, frames, frames);
        }
    }

    @Test
    void noWakeUpIsLostWhenAFrameRacesWithGoingToSleep() throws IOException {
        int rounds = repeats(20_000);
        try (Ranks ranks = ranks(cramped(), 2)) {
            ranks.run(rank -> {
                Random random = new Random(rank.number);
                int peer = 1 - rank.number;
                for (int round = 0; round < rounds; round++) {
                    int due = round + rank.number;
                    rank.await(() -> rank.received[peer] == due);
                    for (int spins = random.nextInt(100); spins > 0; spins--) {
                        Thread.onSpinWait();
                    }
                    rank.send(peer, 8);
                }
            });

            assertThat(ranks.get(1).received[0]).isEqualTo(rounds);
        }
    }

    @Test
    void aSenderWithNoRoomSleepsUntilTheReceiverMakesSome() throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            Rank sender = ranks.get(0);
            ranks.pass(0, 1, 0);
            int length = sender.endpoint(1).maxPayload();
            while (sender.offer(1, length) || sender.poll() || !sender.transport.arm() || wakes(sender, 200)) {
                sender.transport.disarm();
            }

            while (sender.selector.selectNow() == 0) {
                ranks.get(1).poll();
            }
            sender.transport.disarm();

            ranks.pass(0, 1, length);
            assertThat(ranks.get(1).received[0]).isEqualTo(sender.sent[1]).isGreaterThan(4);
        }
    }

    @Test
    void anIdleRankSleepsUntilAFrameComesAndThenSleepsAgain() throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            Rank sleeper = ranks.get(1);
            ranks.pass(0, 1, 8);
            for (int round = 0; round < 3; round++) {
                settle(sleeper);
                assertThat(sleeper.transport.arm()).isTrue();
                assertThat(wakes(sleeper, 20)).isFalse();

                assertThat(ranks.get(0).offer(1, 8)).isTrue();

                assertThat(wakes(sleeper, 30_000)).isTrue();
                sleeper.transport.disarm();
                assertThat(sleeper.poll()).isTrue();
                assertThat(sleeper.received[0]).isEqualTo(round + 2);
            }
        }
    }

    @Test
    void aRankDoesNotSleepOnAFrameThatHasCome() throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            Rank receiver = ranks.get(1);
            ranks.pollUntil(() -> ranks.get(0).offer(1, 8));
            ranks.get(0).send(1, 8);
            ranks.get(0).send(1, 8);
            receiver.await(() -> receiver.received[0] == 1);

            assertThat(!receiver.transport.arm() || wakes(receiver, 30_000)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 200})
    void framesFlushedBeforeCloseArriveThoughThePeerIsStillSending(int frames) throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            ranks.run(rank -> {
                if (rank.number == 0) {
                    for (int frame = 0; frame < frames; frame++) {
                        rank.send(1, rank.endpoint(1).maxPayload());
                    }
                    rank.flush(1);
                    rank.close();
                } else {
                    rank.await(() -> {
                        rank.offer(0, 100);
                        return rank.received[0] == frames;
                    });
                    rank.close();
                }
            });

            assertThat(ranks.get(1).received[0]).isEqualTo(frames);
        }
    }

    @Test
    void aPeerThatClosedBeforeFirstUseIsLostOnceAndStaysFull() throws IOException {
        try (Ranks ranks = ranks(impatient(), 2)) {
            Rank rank = ranks.get(0);
            ranks.get(1).close();

            assertThat(rank.offer(1, 8)).isFalse();
            rank.await(() -> rank.losses.containsKey(1));

            assertThat(rank.offer(1, 8)).isFalse();
            assertThat(rank.poll()).isFalse();
            settle(rank);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void interruptsBreakNothingAndAreKept(boolean virtual) throws IOException {
        Thread.currentThread().interrupt();
        Ranks ranks = ranks(cramped(), 2);
        assertThat(Thread.interrupted()).isTrue();

        ranks.run(virtual ? Thread.ofVirtual() : Thread.ofPlatform().daemon(), rank -> {
            int peer = 1 - rank.number;
            Thread.currentThread().interrupt();
            for (int frame = 0; frame < 100; frame++) {
                rank.await(() -> yielding(rank.offer(peer, 1000)));
            }
            rank.await(() ->
                    yielding(rank.received[peer] == 100 && rank.endpoint(peer).flushed()));
            rank.close();
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    /** An interrupted thread cannot sleep, and a virtual one would keep its carrier from its peer. */
    @SuppressWarnings("ThreadPriorityCheck")
    private static boolean yielding(boolean done) {
        Thread.yield();
        return done;
    }

    @Test
    void anAddressOfGarbageIsNotReached() throws IOException {
        try (Ranks ranks = ranks(Settings.DEFAULTS, 2)) {
            Transport transport = ranks.get(0).transport;
            byte[] real = ranks.get(1).transport.address();
            Random random = new Random(7);
            for (int length = 0; length < real.length; length++) {
                byte[] garbage = new byte[length];
                random.nextBytes(garbage);
                assertThat(transport.reaches(1, garbage)).isFalse();
                assertThat(transport.reaches(1, Arrays.copyOf(real, length))).isFalse();
            }
        }
    }

    @Test
    void closeLeavesNoDescriptorMappingOrThread() throws IOException {
        useAndClose();
        int descriptors = openDescriptors();
        long threads = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

        useAndClose();

        assertThat(openDescriptors()).isLessThanOrEqualTo(descriptors);
        assertThat(Files.readAllLines(Path.of("/proc/self/maps"))).noneMatch(line -> line.contains("/dev/shm/tutti"));
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - threads)
                .as("the threads that Ranks starts to run and to close, and the transports' own")
                .isEqualTo(6 + 3L * ownThreads());
    }

    private void useAndClose() throws IOException {
        try (Ranks ranks = ranks(cramped(), 3)) {
            ranks.run(rank -> {
                for (int frame = 1; frame <= 100; frame++) {
                    int due = frame;
                    rank.send((rank.number + 1) % 3, 1000);
                    rank.await(() -> rank.received[(rank.number + 2) % 3] >= due);
                }
            });
        }
    }

    @Test
    void aFrameAllocatesNothing() throws IOException, InterruptedException {
        Sum sum = new Sum();
        Settings settings = Settings.DEFAULTS;
        try (Selector selector = Selector.open();
                Rank sender = new Rank(component(), settings, 0, 2, Ranks.SECRET)) {
            Transport receiver = component().open(new Context(settings, 1, 2, Ranks.SECRET, selector, sum));
            assertThat(receiver.reaches(0, sender.transport.address())).isTrue();
            assertThat(sender.transport.reaches(1, receiver.address())).isTrue();
            receiver.endpoint(0, sender.transport.address());
            sender.connect(1, receiver.address());
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            int frames = repeats(10_000);
            long limit = frames * (garbagePerFrame() + 1L);
            long least = Long.MAX_VALUE;
            // The JDK's own code allocates until it is compiled.
            for (int batch = 0; batch < 200 && least >= limit; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int frame = 0; frame < frames; frame++) {
                    passOne(sender, receiver, sum);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            Thread closer = Thread.ofPlatform().start(receiver::close);
            sender.transport.close();
            closer.join();

            assertThat(least).isLessThan(limit);
        }
    }

    private static void passOne(Rank sender, Transport receiver, Sum sum) {
        Endpoint endpoint = sender.endpoint(1);
        long offset;
        while ((offset = endpoint.claim(8)) == Endpoint.FULL) {
            sender.poll();
            receiver.poll();
        }
        endpoint.memory().set(JAVA_LONG, offset, 1);
        endpoint.commit(0, 0, 0);
        for (long before = sum.total; sum.total == before; ) {
            receiver.poll();
        }
    }

    private static final class Sum implements Receiver {
        long total;

        @Override
        public void deliver(int peer, long word0, long word1, long word2, MemorySegment memory, long at, int length) {
            total += memory.get(JAVA_LONG, at);
        }

        @Override
        public void lost(int peer, String reason) {
            throw new AssertionError(reason);
        }
    }

    /** Returns once a rank that has nothing to report can sleep: a device may first have work of its own to finish. */
    private static void settle(Rank rank) throws IOException {
        while (!rank.transport.arm() || wakes(rank, 100)) {
            rank.transport.disarm();
            assertThat(rank.poll()).isFalse();
            assertThat(Thread.interrupted()).as("the test has timed out").isFalse();
        }
        rank.transport.disarm();
    }

    protected static boolean wakes(Rank rank, long withinMillis) throws IOException {
        return rank.selector.select(key -> {}, withinMillis) > 0;
    }

    protected static int openDescriptors() {
        return new File("/proc/self/fd").list().length;
    }
}
