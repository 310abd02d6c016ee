package dev.tutti.system.growth;

import static dev.tutti.system.growth.Processes.SECRET;
import static dev.tutti.system.growth.Processes.get;
import static dev.tutti.system.growth.Processes.standard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Group;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.CoordinatorServer;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.bootstrap.lobby.LobbyHost;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.testing.Ports;
import dev.tutti.transport.network.PortRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Newcomers that come to a job's address. */
@Timeout(120)
@Tag("slow")
class AdmitTest {
    private final Processes ranks = new Processes();
    private final String address = Ports.freeAddress();

    @AfterEach
    void nothingIsLeft() {
        ranks.close();
        assertThat(Processes.lobbyThreads()).isEmpty();
    }

    @Test
    void withNobodyWaitingItReturnsTheSameCommunicator() {
        var _ = get(ranks.each(
                start(2),
                world -> assertThat(world.admit()).isSameAs(world.admit()).isSameAs(world)));
        Tutti.builder().execute(2, world -> assertThat(world.admit()).isSameAs(world));
    }

    @Test
    void aNewcomerThatCameBeforeTheJobFollowsItsRanks() {
        Future<Job> early = newcomer(standard());
        while (Processes.lobbyThreads().noneMatch("tutti-lobby"::equals)) {
            pause();
        }
        List<Communicator> old = start(2);

        List<Communicator> team = admit(old, early);

        assertThat(get(early).isNewcomer()).isTrue();
        assertThat(get(early).id()).isEqualTo(old.getFirst().job().id());
        check(team, 0, 1, 2);
    }

    @Test
    void everyRootInTurnCanDieAndBeReplaced() {
        List<Communicator> team = start(2);
        for (int round = 0; round < 4; round++) {
            team.getFirst().job().abort("it is the oldest");
            team = admit(List.of(team.getLast().shrink()), newcomer(standard()));
            check(team, round + 1, round + 2);
        }

        assertThatThrownBy(standard().rendezvous(new Rendezvous(1, 2, address, SECRET))::join)
                .hasMessageContainingAll("TUTTI_RANK=new", "admit()");
    }

    @Test
    void aRankOtherThanTheJobsFirstCanAdmitAlone() {
        Communicator self = start(2).getLast().job().self();

        check(admit(List.of(self), newcomer(standard())), 1, 2);
    }

    @Test
    void aNewcomerThatDiesWithItsInvitationFailsTheCallOnAllAndAnotherWaitsOn() {
        List<Communicator> old = start(2);
        WaitTimeout timeout = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));
        JoinSettings settings = new JoinSettings(timeout, new HeartbeatTimeouts(60_000), PortRange.ANY, true);
        try (LobbyGuest doomed = LobbyGuest.atJob(address, SECRET, false, settings)) {
            List<Future<Communicator>> calls = ranks.each(old, AdmitTest::admitSomebody);
            var _ = doomed.awaitTicket(timeout.begin(() -> "a ticket")::check);
            Future<Job> next = newcomer(standard());
            doomed.close();

            for (Future<Communicator> call : calls) {
                assertThatThrownBy(() -> get(call))
                        .isInstanceOfSatisfying(
                                RankFailedException.class,
                                lost -> assertThat(lost.rank()).isEqualTo(2))
                        .hasMessageContaining("rank 2 was lost before it had joined");
            }
            check(old, 0, 1);
            assertThat(admit(old, next)).hasSize(3);
        }
    }

    /** The test is the job here, and its rank 0 gives up each call that the newcomer has connected to. */
    @Test
    void aNewcomerGivesUpAfterThreeFailedCallsAndBlamesNoNumberThatItCannotKnow() {
        WaitTimeout timeout = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));
        JoinSettings settings = new JoinSettings(timeout, new HeartbeatTimeouts(60_000), PortRange.ANY, true);
        Runnable check = timeout.begin(() -> "the newcomer")::check;
        String secret = Invitation.secret(SECRET, "key");
        Future<Job> newcomer = newcomer(standard());
        int calls = 0;
        try (LobbyHost host = LobbyHost.atJob(address, SECRET, false, settings)) {
            for (; !newcomer.isDone(); pause()) {
                try (LobbyHost.Reservation taken = host.take(1, check)) {
                    if (taken.ranks() > 0) {
                        CoordinatorServer server = CoordinatorServer.inRankZero(2, true, settings, secret);
                        Rendezvous domain = new Rendezvous(0, 2, server.address(), secret);
                        BootstrapClient root = ProcessBootstrap.joinOwnLater(domain, server, settings);
                        assertThat(taken.invite(new Invitation(server.address(), "key", false, 2, 7), check))
                                .isEmpty();
                        root.fail("gave up admit");
                        calls++;
                    }
                }
            }
        }

        assertThat(calls).isEqualTo(3);
        assertThatThrownBy(() -> get(newcomer))
                .isInstanceOfSatisfying(
                        RankFailedException.class,
                        lost -> assertThat(lost.rank()).isEqualTo(1_000_000_000))
                .hasMessageStartingWith("The ranks cannot be joined: rank 0 of the 2 that were joining");
    }

    @Test
    void aNewcomerWithOtherParametersFailsTheCallAndLeavesTheWorldUsable() {
        List<Communicator> old = start(2);
        Future<Job> odd = newcomer(standard().set("coll", "^tuned"));

        for (Future<Communicator> call : ranks.each(old, AdmitTest::admitSomebody)) {
            assertThatThrownBy(() -> get(call)).hasMessageContaining("tuned");
        }

        assertThatThrownBy(() -> get(odd)).hasMessageContaining("tuned");
        check(old, 0, 1);
    }

    @Test
    void aRankInAnotherCallIsAnError() {
        var _ = get(ranks.each(
                start(2),
                world -> assertThatThrownBy(world.rank() == 0 ? world::admit : () -> world.allreduce(0, Op.MAX))
                        .isInstanceOf(TuttiException.class)));
    }

    @Test
    void aNewcomerIsToldOfAWrongSecretOfItsTimeoutAndOfTheJobsEnd() {
        Job job = start(1).getFirst().job();
        assertThatThrownBy(standard().newcomer(address, "guess")::join)
                .hasMessageContainingAll("as a newcomer", "TUTTI_SECRET");
        assertThatThrownBy(standard().set("job_timeout", "200ms").newcomer(address, SECRET)::join)
                .hasMessageContainingAll("A newcomer gave up", "call admit()");

        WaitTimeout timeout = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));
        JoinSettings settings = new JoinSettings(timeout, new HeartbeatTimeouts(60_000), PortRange.ANY, true);
        try (LobbyGuest waiting = LobbyGuest.atJob(address, SECRET, false, settings)) {
            while (waiting.awaited().contains("answer")) {
                pause();
            }
            job.close();
            assertThatThrownBy(() -> waiting.awaitTicket(timeout.begin(() -> "the end")::check))
                    .hasMessageContaining("the job has ended");
        }
    }

    private List<Communicator> start(int size) {
        return ranks.job(size, address, SECRET).stream().map(Job::world).toList();
    }

    private Future<Job> newcomer(Tutti.Builder builder) {
        return ranks.start(() -> ranks.join(builder.newcomer(address, SECRET)));
    }

    private List<Communicator> admit(List<Communicator> old, Future<Job> newcomer) {
        List<Communicator> all = new ArrayList<>(get(ranks.each(old, AdmitTest::admitSomebody)));
        all.add(get(newcomer).world());
        return all;
    }

    private static Communicator admitSomebody(Communicator team) {
        Communicator larger = team.admit();
        for (; larger.size() == team.size(); larger = team.admit()) {
            pause();
        }
        return larger;
    }

    /** Asserts that these are the ranks of one communicator, in order, and have these numbers in the job. */
    private void check(List<Communicator> team, int... numbers) {
        assertThat(get(ranks.each(team, each -> each.allreduce(1 << each.rank(), Op.SUM))))
                .containsOnly((1 << numbers.length) - 1);
        for (Communicator each : team) {
            assertThat(each.rank()).isEqualTo(team.indexOf(each));
            assertThat(each.group()).isEqualTo(Group.of(numbers));
        }
    }

    private static void pause() {
        LockSupport.parkNanos(2_000_000);
    }
}
