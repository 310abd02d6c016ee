package dev.tutti.transport.shm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShmTransportTest {
    private final ShmComponent shm = new ShmComponent();

    @Test
    void noFileHasANameWhileTheJobRuns(@TempDir Path directory) throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS.with(ShmComponent.DIRECTORY, directory.toString()), 2)) {
            ranks.pass(0, 1, 100);

            assertThat(addressOf(ranks.get(1)).file().descriptor().target()).startsWith(directory + "/");
            assertThat(directory).isEmptyDirectory();
        }
    }

    @Test
    void declinesWithoutItsDirectory(@TempDir Path directory) {
        Settings settings = Settings.DEFAULTS.with(ShmComponent.DIRECTORY, directory + "/missing");

        assertThatThrownBy(() -> new Ranks(shm, settings, 1))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("missing is no directory");
        assertThat(shm.capabilities(settings).isAvailable()).isFalse();
        assertThat(shm.capabilities(settings).describe().get("available")).startsWith("no: ");
    }

    @Test
    void reachesOnlyTheMemoryThatHoldsThePeersTokenOnThisHost() throws IOException {
        try (Rank rank = new Rank(shm, Settings.DEFAULTS, 0, 2, Ranks.SECRET);
                Rank peer = new Rank(shm, Settings.DEFAULTS, 1, 2, Ranks.SECRET)) {
            ShmAddress real = addressOf(peer);
            MailboxFile otherToken =
                    new MailboxFile(real.file().descriptor(), real.file().token() + 1);

            assertThat(rank.transport.reaches(1, altered(real, "elsewhere", real.file())))
                    .isFalse();
            assertThat(rank.transport.reaches(1, altered(real, real.host(), otherToken)))
                    .isFalse();
            assertThat(rank.transport.reaches(1, altered(real, real.host(), real.file())))
                    .isTrue();
        }
    }

    private static byte[] altered(ShmAddress real, String host, MailboxFile file) throws IOException {
        return new ShmAddress(host, file, real.doorbell(), real.maxCapacity(), real.tokenAddress()).encode();
    }

    @Test
    void aDescriptorWhoseNumberNowMeansAnotherFileIsNotOpened(@TempDir Path directory) throws IOException {
        String name = directory.resolve("results.txt").toString();
        try (RandomAccessFile _ = new RandomAccessFile(name, "rw")) {
            Descriptor now = Descriptor.find(candidate -> candidate.target().equals(name));

            assertThatThrownBy(new Descriptor(now.pid(), now.number(), "pipe:[1]")::open)
                    .hasMessageContaining("has closed its shared memory");
        }
    }

    @Test
    void doorbellsThatAreMadeAtOnceEachFindTheirOwnPipe() throws Exception {
        List<Doorbell> doorbells = Collections.synchronizedList(new ArrayList<>());
        Callable<String> locate = () -> {
            Doorbell doorbell = new Doorbell();
            doorbells.add(doorbell);
            return doorbell.locate().target();
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(16)) {
            assertThat(threads.invokeAll(Collections.nCopies(128, locate)))
                    .extracting(Future::resultNow)
                    .doesNotHaveDuplicates();
        } finally {
            for (Doorbell doorbell : doorbells) {
                doorbell.close();
            }
        }
    }

    @Test
    void aPeerThatIsAwakeIsNotSignalled() throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, 2)) {
            Rank receiver = ranks.get(1);
            receiver.transport.arm();
            receiver.transport.disarm();

            ranks.pass(0, 1, 8);

            assertThat(receiver.selector.keys()).hasSize(1);
            assertThat(receiver.selector.selectNow()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-4096, 64, 5000, 1 << 30})
    void aPeerThatAnnouncesAnImpossibleRingIsLost(int capacity) throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, 2);
                Arena arena = Arena.ofConfined()) {
            addressOf(ranks.get(1)).file().map(arena).announce(0, capacity);

            ranks.get(1).poll();

            assertThat(ranks.get(1).losses.get(0)).contains("a ring of " + capacity + " bytes");
        }
    }

    @Test
    void aRankOfSixtyFourHoldsUnderFiveMebibytesAndNothingBeforeFirstUse() throws IOException {
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, 64)) {
            assertThat(backedBytes(ranks.get(0))).isLessThanOrEqualTo(64 << 10);

            for (int sender = 1; sender < 64; sender++) {
                ranks.pass(sender, 0, 8);
            }

            assertThat(backedBytes(ranks.get(0))).isBetween(256L << 10, 5L << 20);
        }
    }

    private static long backedBytes(Rank rank) throws IOException {
        Descriptor file = addressOf(rank).file().descriptor();
        Process du = new ProcessBuilder("du", "-LB1", "/proc/" + file.pid() + "/fd/" + file.number()).start();
        return Long.parseLong(du.inputReader().readLine().replaceAll("\t.*", ""));
    }

    @Test
    void aRankAmong512InOneJvmTalksToAllWithinItsShareOfMappings() throws IOException {
        int size = 512;
        try (Ranks ranks = new Ranks(shm, Settings.DEFAULTS, size)) {
            ranks.run(rank -> {
                for (int round = 1; round <= 3; round++) {
                    int due = round;
                    if (rank.number == 0) {
                        for (int peer = 1; peer < size; peer++) {
                            rank.send(peer, 1000);
                        }
                    } else {
                        rank.await(() -> rank.received[0] >= due);
                    }
                }
            });

            assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                    .filteredOn(line -> line.contains("/dev/shm/tutti"))
                    .hasSizeBetween(size + 1, size + 65_530 / size / 2 + 1);
        }
    }

    private static ShmAddress addressOf(Rank rank) throws IOException {
        return ShmAddress.decode(rank.transport.address());
    }
}
