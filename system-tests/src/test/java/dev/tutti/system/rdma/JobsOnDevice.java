package dev.tutti.system.rdma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.transport.contract.Settings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Whole jobs over {@code verbs}, with the runtime's protocols. */
class JobsOnDevice {
    private static final int LONG = 300_001;

    private final Probe probe = new Probe();

    private static byte[] noise(int length, int seed) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private static MemorySegment nativeNoise(int seed) {
        return Arena.ofAuto().allocateFrom(JAVA_BYTE, noise(LONG, seed));
    }

    /** Sends long messages from rank 0 until rank 1 has fetched one by RDMA read; the first makes the connection. */
    private void sendUntilOneIsRead(Communicator world) {
        long before = probe.counters(world).bytesRead();
        boolean[] read = {false};
        for (int seed = 0; !read[0]; seed++) {
            MemorySegment message = nativeNoise(seed);
            if (world.rank() == 0) {
                world.send(Data.of(message), 1, 0);
                world.recv(Data.of(read), 1, 0);
            } else {
                MemorySegment copy = Arena.ofAuto().allocate(LONG);
                world.recv(Data.of(copy), 0, 0);
                assertThat(copy.mismatch(message)).isEqualTo(-1);
                read[0] = probe.counters(world).bytesRead() == before + LONG;
                world.send(Data.of(read), 0, 0);
            }
        }
    }

    @Test
    void heapArraysOfAnyLengthGoRoundARingThroughBounceBuffers() {
        Verbs.job().component(probe).execute(3, world -> {
            int previous = (world.rank() + 2) % 3;
            for (int length : new int[] {0, 1, 105, 32 << 10, (64 << 10) + 1, 700_000}) {
                byte[] received = new byte[length];
                world.sendrecv(
                        Data.of(noise(length, world.rank())),
                        (world.rank() + 1) % 3,
                        0,
                        Data.of(received),
                        previous,
                        0);
                assertThat(received).isEqualTo(noise(length, previous));
            }
            assertThat(probe.counters(world).bytesRead()).isZero();
        });
    }

    @Test
    void longNativeMessagesAreReadByRdmaAlsoAfterASendWasGivenUp() {
        Verbs.job().component(probe).execute(2, world -> {
            sendUntilOneIsRead(world);
            if (world.rank() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> world.send(Data.of(nativeNoise(0)), 1, 7))
                        .isInstanceOf(TuttiException.class);
                assertThat(Thread.interrupted()).isTrue();
            }
            sendUntilOneIsRead(world);
        });
    }

    @Test
    void verbsRanksAboveTcpAndBelowShm() {
        Tutti.Builder job = Tutti.builder().component(probe);
        job.execute(2, Communicator::barrier);
        assertThat(probe.reachedAny()).isFalse();

        job.set("transport", "^shm").execute(2, Communicator::barrier);
        assertThat(probe.reachedAny()).isTrue();
    }

    @Test
    void aDeviceThatIsNotThereIsAnErrorOnlyIfVerbsWasAskedFor() {
        Tutti.Builder job = Tutti.builder().set("transport_verbs_device", "mlx9_9");

        assertThat(job.set("transport", "^shm").run(2, Communicator::size)).containsExactly(2, 2);
        assertThatThrownBy(() -> job.set("transport", "verbs").execute(2, Communicator::barrier))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("no active port fits", "mlx9_9", "port 1 GID 1 (RoCE v2");
    }

    @Test
    void everyAttributeIsListed() {
        Map<String, String> attributes = Verbs.COMPONENT.attributes(Settings.DEFAULTS);

        assertThat(attributes).containsEntry("port", "rxe0 port 1 GID 1 (RoCE v2, MTU 1024)");
        assertThat(Stream.of(
                        "available",
                        "atomics",
                        "DAT_IB_COLL_BARRIER",
                        "DAT_IB_COLL_BROADCAST",
                        "DAT_IB_COLL_REDUCE",
                        "DAT_IB_COLL_ALLREDUCE",
                        "DAT_IB_COLL_ALLGATHER",
                        "DAT_IB_COLL_ALLGATHERV",
                        "DAT_IB_ATTR_IMMED_DATA",
                        "DAT_IB_ATTR_UD"))
                .allSatisfy(name -> assertThat(attributes).containsEntry(name, "yes"));
    }

    /** Prints why verbs declines, in a JVM that {@link #tooLittleLockedMemoryIsNamed} has limited. */
    public static final class Limited {
        public static void main(String[] arguments) {
            System.out.println(Verbs.COMPONENT.attributes(Settings.DEFAULTS).get("available"));
        }
    }

    @Test
    void tooLittleLockedMemoryIsNamed() {
        Result result = Command.of(
                        "setpriv",
                        "--bounding-set=-ipc_lock",
                        "prlimit",
                        "--memlock=65536",
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "@" + Verbs.JVM_OPTIONS,
                        "-cp",
                        System.getProperty("java.class.path"),
                        Limited.class.getName())
                .timeout(Duration.ofSeconds(200))
                .run()
                .succeeded();

        assertThat(result.out()).startsWith("no: cannot register").contains("ulimit -l");
    }
}
