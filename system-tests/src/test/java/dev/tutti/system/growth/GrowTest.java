package dev.tutti.system.growth;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.BadArgumentException;
import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.JobStatus;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.SendMode;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs of threads that grow. */
@Timeout(60)
class GrowTest {
    /** Returns the world with so many more ranks, on old and new ranks alike. */
    private static Communicator grown(Communicator world, int more) {
        return world.job().isNewcomer() ? world : world.grow(more);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void newcomersFollowTheOldRanksInTheirOrder(String transport) {
        List<String> seen = Tutti.builder().set("transport", transport).run(2, world -> {
            Communicator all = world.job().isNewcomer()
                    ? world
                    : world.split(0, -world.rank()).grow(2);
            assertEquals(world.job().id(), all.bcast(Codec.STRING, world.job().id(), 0));
            return all.rank() + " of " + all.group() + ": " + all.allreduce(all.rank(), Op.SUM);
        });
        assertEquals(
                List.of("1 of [1, 0, 2, 3]: 6", "0 of [1, 0, 2, 3]: 6", "2 of [1, 0, 2, 3]: 6", "3 of [1, 0, 2, 3]: 6"),
                seen);
    }

    @Test
    void aReplacementHasANumberOfItsOwnInGroupsAndErrors() {
        Tutti.builder().execute(3, world -> {
            Job job = world.job();
            if (!job.isNewcomer() && world.rank() == 0) {
                job.abort("it is the first to go");
                return;
            }
            Communicator team = job.isNewcomer() ? world : world.shrink().grow(1);
            assertEquals(Group.of(1, 2, 3), team.group());
            try (Window window = team.allocateWindow(8, 8)) {
                assertEquals(team.group(), window.group());
                window.free();
            }
            assertEquals(team.rank() > 0, team.create(Group.of(3, 2)).isPresent());
            team.agree(true);
            if (job.isNewcomer()) {
                job.abort("it is the second");
                return;
            }
            RankFailedException lost = assertThrows(RankFailedException.class, team::barrier);
            assertEquals(3, lost.rank());
            assertEquals("Rank 3 is gone: it aborted the job: it is the second.", lost.getMessage());
            assertEquals(Group.of(1, 2), team.shrink().group());
            assertEquals(3, team.failedRanks().jobRanks()[team.failedRanks().size() - 1]);
        });
    }

    @Test
    void aNewcomerThatCannotJoinFailsTheCallOnAllAndLeavesTheWorldUsable() {
        CollComponent picky = new CollComponent() {
            @Override
            public String name() {
                return "picky";
            }

            @Override
            public String description() {
                return "Fails on one rank.";
            }

            @Override
            public Offer query(CollQuery query) {
                if (Thread.currentThread().getName().equals("tutti-rank-2")) {
                    throw new IllegalStateException("not on this rank");
                }
                return Offer.decline("it only watches");
            }
        };
        List<Integer> sizes = Tutti.builder().component(picky).run(2, world -> {
            if (!world.job().isNewcomer()) {
                assertThrows(TuttiException.class, () -> world.grow(2));
                assertEquals(2, world.allreduce(1, Op.SUM));
            }
            return grown(world, 1).size();
        });
        assertEquals(List.of(3, 3, 3), sizes);
    }

    @Test
    void badCallsThrowOnAllRanksAndLeaveTheWorldUsable() {
        Tutti.builder().execute(2, world -> {
            assertEquals(
                    "ranks is 1 on rank 0 and 2 on rank 1. All ranks must give grow the same.",
                    assertThrows(BadArgumentException.class, () -> world.grow(1 + world.rank()))
                            .getMessage()
                            .replace("ranks: is", "ranks is"));
            assertThrows(TuttiException.class, () -> world.grow(world.rank() - 1));
            assertThrows(TuttiException.class, () -> world.spawn(1, "Other"));
            assertEquals(2, world.grow(0).allreduce(1, Op.SUM));
        });
        try (Job alone = Tutti.join()) {
            String message = assertThrows(
                            TuttiException.class, () -> alone.world().grow(1))
                    .getMessage();
            assertTrue(message.contains("tutti run"), message);
        }
    }

    @Test
    void oneWaitTakesRequestsOfOldAndNewCommunicators() {
        Tutti.builder().execute(2, world -> {
            Communicator all = grown(world, 1);
            int[] got = new int[2];
            if (all.rank() == 0) {
                List<Request> both =
                        List.of(world.irecv(Data.of(got, 0, 1), 1, 0), all.irecv(Data.of(got, 1, 1), 2, 0));
                assertArrayEquals(new int[0], Request.testSome(both));
                all.send(Data.of(new int[1]), 2, 1);
                assertEquals(1, Request.awaitAny(both));
                all.send(Data.of(new int[1]), 1, 1);
                assertEquals(2, Request.awaitAll(both.reversed()).size());
                assertArrayEquals(new int[] {11, 12}, got);
                assertEquals(Request.NONE, Request.awaitAny(both));
                assertEquals(2, world.job().metrics().operations().get("recv").calls());
            } else {
                all.recv(Data.of(got), 0, 1);
                world.send(Data.of(new int[] {10 + all.rank()}), 0, 0);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aWaitGoesOnBesideRequestsOfCommunicatorsThatAreClosed(int firstToEnd) {
        Tutti.builder().execute(1, world -> {
            if (world.job().isNewcomer()) {
                world.recv(Data.empty(), 0, 0);
                Thread.sleep(20);
                world.send(Data.empty(), 0, 0);
                return;
            }
            List<Communicator> pairs = List.of(world.grow(1), world.grow(1), world.grow(1));
            List<Request> replies =
                    pairs.stream().map(pair -> pair.irecv(Data.empty(), 1, 0)).toList();
            for (int turn = 0; turn < 3; turn++) {
                int next = (firstToEnd + turn) % 3;
                pairs.get(next).send(Data.empty(), 1, 0);
                assertEquals(next, Request.awaitAny(replies));
                pairs.get(next).close();
                // This waits until the rank has left the pair's domain.
                world.job().flush();
            }
            assertEquals(Request.NONE, Request.awaitAny(replies));
            assertEquals(3, Request.awaitAll(replies).size());
        });
    }

    @Test
    void aRequestOfAnotherCommunicatorEndsTheWaitsOfTwoThreads() {
        Tutti.builder().execute(1, world -> {
            Communicator all = grown(world, 1);
            if (all.rank() == 0) {
                List<Request> both = List.of(world.irecv(Data.empty(), 0, 0), all.irecv(Data.empty(), 0, 0));
                Supplier<int[]> wait = () -> Request.awaitSome(both);
                Executor threads = Thread.ofPlatform().daemon()::start;
                var first = CompletableFuture.supplyAsync(wait, threads);
                var second = CompletableFuture.supplyAsync(wait, threads);
                Thread.sleep(50);
                all.send(Data.empty(), 0, 0);
                assertArrayEquals(new int[] {1}, first.get());
                assertArrayEquals(new int[] {1}, second.get());
            }
        });
    }

    @Test
    void theStatusOfAGrownJobShowsARankThatWaitsOnTheOldWorld() {
        Tutti.builder().execute(2, world -> {
            Communicator all = grown(world, 1);
            if (all.rank() == 0) {
                JobStatus.Rank second = world.job().status().ranks().get(1);
                while (!second.detail().contains("tag 5")) {
                    second = world.job().status().ranks().get(1);
                }
                assertEquals(JobStatus.State.WAITING, second.state());
                assertEquals("for a message from rank 0 with tag 5 on the world", second.detail());
                world.send(Data.empty(), 1, 5);
            } else if (all.rank() == 1) {
                world.recv(Data.empty(), 0, 5);
            }
        });
    }

    @Test
    void groupsOfOldAndNewCommunicatorsMakeAnIntercommunicator() {
        Tutti.builder().execute(2, world -> {
            boolean late = world.job().isNewcomer();
            Communicator all = grown(world, 2);
            Communicator side = all.split(late ? 1 : 0, 0);
            Intercommunicator both = (late ? side : world).intercommunicator(1, all, late ? 1 : 3, 7);
            assertEquals(late ? Group.of(0, 1) : Group.of(2, 3), both.remoteGroup());
            assertEquals(late ? 1 : 5, both.allreduce(all.rank(), Op.SUM));
        });
    }

    @Test
    void aBufferedSendAndAWindowOutliveTheGrownCommunicator() {
        CountDownLatch closed = new CountDownLatch(1);
        Tutti.builder().execute(1, world -> {
            Communicator all = grown(world, 1);
            Window window = all.allocateWindow(8, 8);
            byte[] message = new byte[4 << 20];
            if (all.rank() == 0) {
                message[message.length - 1] = 7;
                all.send(Data.of(message), 1, 0, SendMode.BUFFERED);
                all.close();
                window.free();
                closed.countDown();
                world.job().flush();
            } else {
                window.free();
                closed.await();
                all.recv(Data.of(message), 0, 0);
                assertEquals(7, message[message.length - 1]);
            }
        });
    }

    @Test
    void aRankThatClosesTheGrownCommunicatorIsGoneFromIt() {
        Tutti.builder().execute(1, world -> {
            Communicator all = grown(world, 1);
            if (all.rank() == 0) {
                all.close();
            } else {
                assertEquals(
                        "Rank 0 is gone: it has left the job, or closed the communicator.",
                        assertThrows(RankFailedException.class, () -> all.recv(Data.empty(), 0, 0))
                                .getMessage());
            }
        });
    }

    @Test
    void aNewcomerThatThrowsEndsTheJobAndIsBlamed() {
        RankFailedException failure = assertThrows(
                RankFailedException.class,
                () -> Tutti.builder().execute(2, world -> {
                    Communicator all = grown(world, 1);
                    if (all.rank() == 2) {
                        throw new IllegalStateException("late");
                    }
                    all.recv(Data.of(new int[1]), 1 - all.rank(), 0);
                }));
        assertEquals("Rank 2 failed: java.lang.IllegalStateException: late", failure.getMessage());
    }

    @Test
    @Tag("slow")
    void aGrownJobHasATraceForEachWorld(@TempDir Path folder) throws Exception {
        Tutti.builder()
                .set("coll_trace_file", folder.resolve("run.json").toString())
                .execute(2, world -> grown(world, 1).barrier());
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> traces = files.sorted().toList();
            assertEquals(2, traces.size());
            assertTrue(traces.getFirst().getFileName().toString().matches("run\\.\\p{XDigit}{16}\\.json"));
            assertTrue(Files.readString(traces.getFirst()).contains("barrier"));
        }
    }
}
