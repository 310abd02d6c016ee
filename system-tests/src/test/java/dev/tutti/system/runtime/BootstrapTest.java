package dev.tutti.system.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Bootstrap;
import dev.tutti.ConfigurationException;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ranks that join through a framework's store or allgather. */
@Timeout(60)
class BootstrapTest {
    private static final String SECRET = "open sesame";

    /** Its get does not wait. */
    private static class MapStore implements Bootstrap.Store {
        final Map<String, byte[]> values = new ConcurrentHashMap<>();
        final List<String> written = new CopyOnWriteArrayList<>();
        final Semaphore reads = new Semaphore(0);

        @Override
        public void put(String key, byte[] value) throws IOException {
            values.put(key, value);
            written.add(key + "=" + new String(value, UTF_8));
        }

        @Override
        public byte @Nullable [] get(String key) {
            reads.release();
            return values.get(key);
        }
    }

    /** Does the same for every call. */
    private record Broken(Callable<?> action) implements Bootstrap.Store {
        @Override
        public void put(String key, byte[] value) throws Exception {
            action.call();
        }

        @Override
        public byte[] get(String key) throws Exception {
            action.call();
            return new byte[0];
        }

        /** Returns one for each kind of call: put, get, and the allgather of rank 0 and of another. */
        List<Bootstrap> bootstraps() {
            Bootstrap.Allgather allgather = _ -> List.of(get(""));
            return List.of(
                    Bootstrap.of(0, 2, SECRET, this),
                    Bootstrap.of(1, 2, SECRET, this),
                    Bootstrap.of(0, 2, SECRET, allgather),
                    Bootstrap.of(1, 2, SECRET, allgather));
        }
    }

    /** Returns each rank's end of an allgather that can be called once. */
    private static IntFunction<Bootstrap.Allgather> allgather(int size) {
        byte[][] all = new byte[size][];
        CountDownLatch missing = new CountDownLatch(size);
        return rank -> mine -> {
            assertThat(all[rank]).isNull();
            assertThat(new String(mine, UTF_8)).doesNotContain(SECRET);
            all[rank] = mine;
            missing.countDown();
            missing.await();
            return List.of(all);
        };
    }

    private static Job join(Bootstrap bootstrap) {
        return Jobs.standard().bootstrap(bootstrap).join();
    }

    private static void assertSums(Bootstrap bootstrap) {
        try (Job job = join(bootstrap)) {
            assertThat(job.world().rank()).isEqualTo(bootstrap.rank());
            assertThat(job.world().allreduce(1, Op.SUM)).isEqualTo(bootstrap.size());
        }
    }

    @Test
    void ranksJoinThroughAnAllgather() throws Exception {
        IntFunction<Bootstrap.Allgather> ends = allgather(3);
        Jobs.together(3, rank -> assertSums(Bootstrap.of(rank, 3, SECRET, ends.apply(rank))));
    }

    @Test
    void jobsShareAStoreAtOnceAndOneAfterAnotherWithoutShowingItTheirSecrets() throws Exception {
        MapStore store = new MapStore();
        Jobs.together(4, thread -> {
            for (int round = 0; round < 3; round++) {
                assertSums(Bootstrap.of(thread % 2, 2, SECRET + thread / 2, store));
            }
        });
        assertThat(store.values.keySet()).hasSize(2).allMatch(key -> key.matches("[a-z0-9-]+"));
        assertThat(store.written).isNotEmpty().noneMatch(entry -> entry.contains(SECRET));
    }

    @Test
    void aStoreMayRefuseToReplaceAValue() throws Exception {
        MapStore store = new MapStore() {
            @Override
            public void put(String key, byte[] value) throws IOException {
                if (values.putIfAbsent(key, value) != null) {
                    throw new IOException("exists");
                }
            }
        };
        Jobs.together(2, rank -> assertSums(Bootstrap.of(rank, 2, SECRET, store)));
    }

    @Test
    void theEntryOfAJobThatDiedIsNamedAndGivesWayToTheNext() throws Exception {
        MapStore store = new MapStore() {
            @Override
            public void put(String key, byte[] value) throws IOException {
                super.put(key, value);
                if (written.size() == 1) {
                    throw new IOException("rank 0 ends here");
                }
            }
        };
        // The dead job's port is one that no other test can be given.
        int port = Ports.freePort();
        Tutti.Builder dying = Jobs.standard().set("job_port_range", port + "-" + port);
        assertThatThrownBy(dying.bootstrap(Bootstrap.of(0, 2, SECRET, store))::join)
                .hasRootCauseMessage("rank 0 ends here");

        Jobs.together(2, rank -> {
            if (rank == 0) {
                store.reads.acquire(2);
                Tutti.Builder impatient = Tutti.builder().set("job_timeout", "500ms");
                assertThatThrownBy(impatient.bootstrap(Bootstrap.of(1, 2, SECRET, store))::join)
                        .hasMessageContainingAll("job_timeout", Integer.toString(port));
            }
            assertSums(Bootstrap.of(rank, 2, SECRET, store));
        });
    }

    @Test
    void aCallThatBlocksAndIgnoresInterruptsEndsAtTheTimeout() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        try {
            for (Bootstrap bootstrap : new Broken(release::join).bootstraps()) {
                assertThatThrownBy(Tutti.builder().set("job_timeout", "50ms").bootstrap(bootstrap)::join)
                        .hasMessageContaining("job_timeout")
                        .hasMessageContaining(bootstrap.exchange() instanceof Bootstrap.Store ? "store" : "allgather");
            }
        } finally {
            release.complete(null);
        }
    }

    @Test
    void anInterruptEndsTheJoinAndReachesTheCall() throws InterruptedException {
        Thread joining = Thread.currentThread();
        Semaphore interruptedCalls = new Semaphore(0);
        Broken store = new Broken(() -> {
            joining.interrupt();
            try {
                return new CompletableFuture<>().get();
            } finally {
                interruptedCalls.release();
            }
        });
        for (Bootstrap bootstrap : store.bootstraps()) {
            assertThatThrownBy(() -> join(bootstrap)).hasCauseInstanceOf(InterruptedException.class);
            assertThat(Thread.interrupted()).isTrue();
            interruptedCalls.acquire();
        }
    }

    @Test
    void whatACallThrowsIsTheCause() {
        IOException down = new IOException("the server is down");
        Broken store = new Broken(() -> {
            throw down;
        });
        for (Bootstrap bootstrap : store.bootstraps()) {
            assertThatThrownBy(() -> join(bootstrap))
                    .isInstanceOf(TuttiException.class)
                    .hasMessageContainingAll("rank " + bootstrap.rank(), "the server is down")
                    .hasCause(down);
        }
    }

    @Test
    void whatIsNoEntryIsRefused() {
        assertThatThrownBy(() -> join(Bootstrap.of(1, 2, SECRET, new Broken(() -> 0))))
                .hasMessageContaining("must return the bytes that were put");
        assertThatThrownBy(() -> join(Bootstrap.of(0, 2, SECRET, mine -> List.of(mine))))
                .hasMessageContaining("one for each rank");
        assertThatThrownBy(() -> join(Bootstrap.of(0, 2, SECRET, mine -> List.of(mine, new byte[3]))))
                .hasMessageContaining("entry 1 of the allgather is not from this version");
        assertThatThrownBy(() -> join(Bootstrap.of(1, 2, SECRET, mine -> List.of(mine, mine))))
                .hasMessageContaining("entry 0 of the allgather is from rank 1");
    }

    @Test
    void anAllgatherTellsAllRanksThatTheirSecretsDiffer() throws Exception {
        IntFunction<Bootstrap.Allgather> ends = allgather(2);
        Jobs.together(
                2,
                rank -> assertThatThrownBy(() -> join(Bootstrap.of(rank, 2, SECRET + rank, ends.apply(rank))))
                        .hasMessageContaining("rank " + (1 - rank) + " has another secret"));
    }

    @Test
    void aRankWithABadSettingTellsTheOthers() throws Exception {
        IntFunction<Bootstrap.Allgather> ends = allgather(2);
        Jobs.together(
                2,
                rank -> assertThatThrownBy(Jobs.standard()
                                .set("job_spin", rank == 0 ? "1ms" : "fast")
                                .bootstrap(Bootstrap.of(rank, 2, SECRET, ends.apply(rank)))::join)
                        .isInstanceOf(rank == 0 ? RankFailedException.class : ConfigurationException.class)
                        .hasMessageContaining("job_spin"));
    }

    @Test
    void aRankZeroThatCannotListenTellsTheOthers() throws Exception {
        IntFunction<Bootstrap.Allgather> ends = allgather(2);
        try (ServerSocket taken = new ServerSocket(Ports.freePort())) {
            String range = taken.getLocalPort() + "-" + taken.getLocalPort();
            Jobs.together(
                    2,
                    rank -> assertThatThrownBy(Jobs.standard()
                                    .set("job_port_range", range)
                                    .bootstrap(Bootstrap.of(rank, 2, SECRET, ends.apply(rank)))::join)
                            .hasMessageContaining("no port of job_port_range = " + range + " is free"));
        }
    }

    @Test
    void aJobOfOneRankMakesNoCall() {
        assertSums(Bootstrap.of(0, 1, SECRET, _ -> {
            throw new AssertionError("called");
        }));
    }

    @Test
    void badArgumentsAreRefusedAndTheSecretIsNotPrinted() {
        MapStore store = new MapStore();
        assertThatThrownBy(() -> Bootstrap.of(2, 2, SECRET, store)).isInstanceOf(BadArgumentException.class);
        assertThatThrownBy(() -> Bootstrap.of(0, 2, "", store)).hasMessageContaining("secret");
        assertThat(Bootstrap.of(0, 2, SECRET, store)).hasToString("rank 0 of 2 through a store");
    }
}
