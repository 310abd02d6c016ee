package dev.tutti.system.rdma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.system.Command;
import dev.tutti.testing.Ports;
import dev.tutti.transport.Rdma;
import dev.tutti.transport.contract.Rank;
import dev.tutti.transport.contract.Ranks;
import dev.tutti.transport.contract.Settings;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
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
    void aPairUsesVerbsIfItConnectsThemAndElseTcp() throws Exception {
        assertThat(transportsBetween("rxe0", "rxe0", "60s")).containsOnly("self", "verbs");

        shell("ip link add roce1 type dummy; ip address add 198.51.100.1/24 dev roce1; ip link set roce1 up;"
                + " rdma link add rxe1 type rxe netdev roce1");
        try {
            assertThat(transportsBetween("rxe0", "rxe1", "500ms")).containsOnly("self", "tcp");
        } finally {
            shell("rdma link delete rxe1; ip link delete roce1");
        }
    }

    private static void shell(String commands) {
        Command.of("sh", "-ec", commands).run().succeeded();
    }

    private static Set<String> transportsBetween(String device0, String device1, String patience) throws Exception {
        String address = Ports.freeAddress();
        IntFunction<Set<String>> rank = number -> {
            try (Job job = Tutti.builder()
                    .set("transport", "^shm")
                    .set("transport_verbs_device", number == 0 ? device0 : device1)
                    .set("transport_verbs_fallback_after", patience)
                    .rendezvous(new Rendezvous(number, 2, address, "secret"))
                    .join()) {
                assertThat(job.world().allreduce(number + 1, Op.SUM)).isEqualTo(3);
                return job.metrics().bytesSent().keySet();
            }
        };
        CompletableFuture<Set<String>> first =
                CompletableFuture.supplyAsync(() -> rank.apply(0), Thread.ofPlatform()::start);
        Set<String> second = rank.apply(1);
        assertThat(first.get()).isEqualTo(second);
        return second;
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
        Map<String, String> attributes =
                Verbs.COMPONENT.capabilities(Settings.DEFAULTS).describe();

        assertThat(attributes.get("port")).matches("rxe0 port 1 GID 1 .RoCE v2, [1-9]\\d* Gbit/s, MTU 1024.");
        assertThat(attributes).containsEntry("partition", "0xffff");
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

    @Test
    void tooLittleLockedMemoryIsNamedAndIsAnErrorOnlyIfVerbsWasAskedFor() {
        try (LockedMemory _ = LockedMemory.limit(64 << 10)) {
            assertThat(Verbs.COMPONENT
                            .capabilities(Settings.DEFAULTS)
                            .describe()
                            .get("available"))
                    .startsWith("no: rxe0 port 1: cannot register")
                    .contains("ulimit -l");
            assertThat(Tutti.builder().component(probe).set("transport", "^shm").run(2, Communicator::size))
                    .containsExactly(2, 2);
            assertThat(probe.reachedAny()).isFalse();
            assertThatThrownBy(() -> Verbs.job().execute(2, Communicator::barrier))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining("ulimit -l");
        }
    }

    @Test
    void whatCannotBeRegisteredGoesByMessages() {
        Verbs.job().component(probe).execute(2, world -> {
            sendUntilOneIsRead(world);
            Rdma.Counters before = probe.counters(world);
            int other = 1 - world.rank();
            MemorySegment theirs = nativeNoise(other);
            try (LockedMemory _ = world.rank() == 0 ? LockedMemory.limit(64 << 10) : null) {
                world.alltoall(Data.of(new int[2]));
                MemorySegment copy = Arena.ofAuto().allocate(LONG);
                world.sendrecv(Data.of(nativeNoise(world.rank())), other, 0, Data.of(copy), other, 0);
                assertThat(copy.mismatch(theirs)).isEqualTo(-1);

                assertThat(world.allreduce(world.rank() + 1, Op.SUM)).isEqualTo(3);

                Window window = world.allocateWindow(LONG, 1);
                window.fence();
                window.put(Data.of(nativeNoise(world.rank())), other, 0);
                window.fence();
                assertThat(window.segment().mismatch(theirs)).isEqualTo(-1);
                window.free();
            }
            assertThat(probe.counters(world)).isEqualTo(before);
        });
    }

    /** The sender's queue is full when the goodbyes come, so it misses them, as it would a crash. */
    @Test
    void aSendThatTheDeviceGivesUpLosesThePeerWithTheStatus() throws IOException {
        Settings cramped = Verbs.settings(Map.of("buffers", 4, "ack_timeout", 15, "linger", Duration.ofSeconds(1)));
        try (Ranks ranks = new Ranks(Verbs.COMPONENT, cramped, 3)) {
            Rank sender = ranks.get(0);
            for (int peer = 1; peer <= 2; peer++) {
                ranks.pass(peer, 0, 8);
                ranks.pass(0, peer, 8);
            }
            for (Rank peer : List.of(ranks.get(2), ranks.get(1))) {
                peer.send(0, 8);
                peer.send(0, 8);
                peer.close();
            }

            sender.send(1, 8);
            sender.await(() -> sender.losses.containsKey(1));

            assertThat(sender.losses.get(1)).isEqualTo("verbs: transport retry counter exceeded, status 12");
            assertThat(sender.offer(1, 8)).isFalse();
        }
    }
}
