package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Codec;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.TuttiException;
import dev.tutti.ValueRequest;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private static void assertLoses(int rank, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        RankFailedException.class, e -> assertThat(e.rank()).isEqualTo(rank));
    }

    @BothTransports
    void revokeEndsEveryRanksPendingAndLaterCallsOnThatCommunicatorAlone(String transport) {
        Jobs.over(transport).execute(4, world -> {
            Communicator copy = world.dup();
            Request pending = copy.irecv(Data.empty(), Communicator.ANY_SOURCE, 1);
            world.barrier();
            assertThatThrownBy(() -> {
                        switch (world.rank()) {
                            case 0 -> copy.recv(Data.empty(), 1, 0);
                            case 1 -> copy.ssend(Data.empty(), 2, 0);
                            case 2 -> copy.barrier();
                            default -> copy.revoke();
                        }
                        copy.send(Data.empty(), 0, 2);
                    })
                    .isInstanceOf(CommunicatorFailedException.class)
                    .hasMessageContaining("Rank 3 has revoked");
            assertThatThrownBy(pending::await).isInstanceOf(CommunicatorFailedException.class);
            assertThat(copy.failedRanks().size()).isZero();
            assertThat(copy.shrink().allreduce(1, Op.SUM)).isEqualTo(4);
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(4);
        });
    }

    @BothTransports
    void anySourceWaitsForTheSurvivorsOnceEachDeathIsAcknowledged(String transport) throws Exception {
        int any = Communicator.ANY_SOURCE;
        Jobs.separately(4, _ -> Jobs.over(transport), job -> {
            Communicator world = job.world();
            Communicator copy = world.dup();
            world.agree(true);
            if (world.rank() > 0) {
                while (world.recvString(0, 0).equals("answer")) {
                    world.send("from " + world.rank(), 0, 1);
                }
                job.abort("no luck");
                return;
            }
            assertThat(world.acknowledgeFailures().size()).isZero();
            for (int victim = 1; victim <= 3; victim++) {
                ValueRequest<String> answer = world.irecv(Codec.STRING, any, 1);
                world.send("answer", 3, 0);
                assertThat(answer.value()).isEqualTo("from 3");
                world.send("answer", 3, 0);
                assertThat(world.recvString(any, 1)).isEqualTo("from 3");

                Request pending = world.irecv(Data.empty(), any, 1);
                world.send("die", victim, 0);
                assertLoses(victim, pending::await);
                assertLoses(victim, () -> world.iprobe(any, 1));
                assertThat(world.acknowledgeFailures().jobRanks())
                        .isEqualTo(IntStream.rangeClosed(1, victim).toArray());
                assertThat(world.iprobe(any, 1)).isEmpty();
                assertLoses(1, () -> world.recv(Data.empty(), 1, 1));
                assertLoses(1, () -> copy.iprobe(any, 1));
            }
            assertLoses(3, () -> world.recv(Data.empty(), any, 1));
            assertLoses(3, () -> world.probe(any, 1));
        });
    }

    @Test
    void agreeIsTheAndOfAllFlags() {
        for (int size = 1; size <= 5; size++) {
            Jobs.standard().execute(size, world -> {
                assertThat(world.agree(~(1 << world.rank()))).isEqualTo(-1 << world.size());
                assertThat(world.agree(-1)).isEqualTo(-1);
                assertThat(world.agree(true)).isTrue();
                assertThat(world.agree(world.rank() != world.size() - 1)).isFalse();
            });
        }
    }

    @BothTransports
    void survivorsCarryOnAsTheServingRanksFailOneAfterAnother(String transport) throws Exception {
        Jobs.separately(5, _ -> Jobs.over(transport), job -> {
            Communicator team = job.world();
            for (int victim = 0; victim < 4; victim++) {
                assertThat(team.agree(true)).isTrue();
                if (job.world().rank() == victim) {
                    job.abort("no luck");
                    return;
                }
                Communicator old = team;
                assertLoses(victim, old::barrier);
                old.revoke();
                assertLoses(victim, () -> old.recv(Data.empty(), 1, 0));
                team = old.shrink();
                assertThat(old.failedRanks().jobRanks()).startsWith(victim);
                assertThat(team.group())
                        .isEqualTo(Group.of(IntStream.range(victim + 1, 5).toArray()));
                assertThat(team.allreduce(1, Op.SUM)).isEqualTo(4 - victim);
            }
        });
    }

    @BothTransports
    void ranksThatFailDuringAgreeAndShrinkLeaveTheSurvivorsWithOneOutcome(String transport) throws Exception {
        for (int seed = 0; seed < 6; seed++) {
            long[] delays = new Random(seed).longs(3, 0, 8_000_000).toArray();
            Set<String> outcomes = ConcurrentHashMap.newKeySet();
            Jobs.separately(6, _ -> Jobs.over(transport), job -> {
                Communicator world = job.world();
                boolean doomed = world.rank() % 2 == 0;
                world.agree(true);
                Thread fate = Thread.ofPlatform().start(() -> {
                    if (doomed) {
                        LockSupport.parkNanos(delays[world.rank() / 2]);
                        job.abort("no luck");
                    }
                });
                try {
                    int flags = world.agree(~(1 << world.rank()));
                    Group survivors = world.shrink().group();
                    assertThat(flags & 0b101010).isZero();
                    assertThat(survivors.jobRanks()).contains(1, 3, 5);
                    outcomes.add(flags + " " + survivors);
                } catch (TuttiException e) {
                    assertThat(doomed).as("rank %d threw %s", world.rank(), e).isTrue();
                }
                fate.join();
            });
            assertThat(outcomes).hasSize(1);
        }
    }

    @BothTransports
    void aCollectiveThatWaitsForALateRankFailsWhenAnotherDies(String transport) throws Exception {
        CountDownLatch noticed = new CountDownLatch(1);
        Jobs.separately(4, _ -> Jobs.over(transport), job -> {
            job.world().agree(true);
            switch (job.world().rank()) {
                case 0 -> {
                    assertLoses(3, () -> job.world().bcast(Data.of(new int[1]), 1));
                    noticed.countDown();
                }
                case 3 -> job.abort("no luck");
                default -> noticed.await();
            }
        });
    }

    /** The failure of a collective travels ahead of the rendezvous's verdict. */
    @Test
    void aRevokeNamesALossThatWasHeardOfOnAnotherCommunicator() throws Exception {
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            Communicator copy = world.dup();
            world.agree(true);
            switch (world.rank()) {
                case 0 -> {
                    assertLoses(
                            2,
                            () -> copy.start(Collective.allreduce(Data.of(new int[1]), Op.SUM))
                                    .await());
                    world.revoke();
                }
                case 1 -> assertLoses(2, () -> world.recv(Data.empty(), 0, 0));
                default -> {
                    copy.start(Collective.allreduce(Data.of(new int[1]), Op.SUM));
                    job.abort("no luck");
                }
            }
        });
    }

    @Test
    void anIntercommunicatorAgreesAndShrinksOverBothGroups() throws Exception {
        Jobs.separately(5, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            int side = world.rank() % 2;
            Intercommunicator both = world.split(side, 0).intercommunicator(0, world, 1 - side, 0);
            assertThat(both.agree(~(1 << world.rank()))).isEqualTo(~0b11111);
            if (world.rank() == 2) {
                job.abort("no luck");
                return;
            }
            Intercommunicator shrunk = (Intercommunicator) both.shrink();
            assertThat(shrunk.group()).isEqualTo(side == 0 ? Group.of(0, 4) : Group.of(1, 3));
            assertThat(shrunk.remoteGroup()).isEqualTo(side == 0 ? Group.of(1, 3) : Group.of(0, 4));
            shrunk.barrier();
        });
    }

    @Test
    void aRankThatGivesUpShrinkingFailsItForTheOthersAndTheyCanTryAgain() {
        CountDownLatch gaveUp = new CountDownLatch(1);
        Jobs.standard().execute(3, world -> {
            if (world.rank() == 1) {
                Thread.currentThread().interrupt();
            } else {
                gaveUp.await();
            }
            assertThatThrownBy(world::shrink).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isEqualTo(world.rank() == 1);
            gaveUp.countDown();
            assertThat(world.shrink().size()).isEqualTo(3);
        });
    }

    @Test
    void agreeAgainstShrinkIsNamed() {
        assertThatThrownBy(() -> Jobs.standard().run(2, world -> world.rank() == 0 ? world.agree(1) : world.shrink()))
                .hasMessageContaining("in the same order");
    }

    @BothTransports
    void theTimeoutNamesTheCallTheCommunicatorAndTheRanks(String transport) throws Exception {
        CountDownLatch over = new CountDownLatch(1);
        Jobs.separately(3, _ -> Jobs.over(transport).set("job_timeout", "4s"), job -> {
            Communicator world = job.world();
            Communicator[] copies = {world.dup(), world.dup(), world.dup(), world.dup()};
            copies[0].barrier();
            if (world.rank() != 0) {
                over.await();
                return;
            }
            ThrowingCallable[] calls = {
                () -> copies[0].gather(Data.of(new int[1]), Data.of(new int[3]), 0),
                () -> copies[1].recv(Data.empty(), 2, 7),
                () -> copies[2].ssend(Data.empty(), 1, 8),
                () -> copies[3].agree(true)
            };
            String[] waits = {
                "ranks? [12].* in gather on communicator 1",
                "a message from rank 2 with tag 7 on communicator 2",
                "rank 1 to receive 0 B with tag 8 on communicator 3",
                "ranks 1, 2 in agree on communicator 4"
            };
            try {
                Jobs.together(
                        4,
                        call -> assertThatThrownBy(calls[call])
                                .hasMessageMatching("Rank 0 gave up after 4 s \\(job_timeout\\) on " + waits[call]
                                        + "\\.\\n(?s).*"));
            } finally {
                over.countDown();
            }
        });
    }
}
