package dev.tutti.system.growth;

import static dev.tutti.system.growth.Processes.SECRET;
import static dev.tutti.system.growth.Processes.get;
import static dev.tutti.system.growth.Processes.standard;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Port;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.testing.Ports;
import dev.tutti.transport.network.PortRange;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Groups that meet at a port. */
@Timeout(120)
@Tag("slow")
class PortTest {
    private final Processes ranks = new Processes();

    @AfterEach
    void nothingIsLeft() {
        ranks.close();
        assertThat(Processes.lobbyThreads()).isEmpty();
    }

    @Test
    void twoGroupsOfOneJobConnect() {
        List<Integer> sums = standard().run(5, world -> {
            boolean accepts = world.rank() < 2;
            Communicator half = world.split(accepts ? 0 : 1, 0);
            Port port = world.rank() == 1 ? world.job().openPort() : null;
            String name = world.bcast(Codec.STRING, port == null ? "" : port.name(), 1);
            try (Intercommunicator both = accepts ? half.accept(port, 1) : half.connect(name, 2)) {
                return both.allreduce(1 << world.rank(), Op.SUM);
            }
        });

        assertThat(sums).containsExactly(28, 28, 3, 3, 3);
    }

    @Test
    void aPortAcceptsOneJobAfterAnother() {
        List<Job> server = job(2);
        Port port = server.getFirst().openPort();
        List<Future<Integer>> first = ranks.each(job(1), job -> sum(job.world().connect(port.name(), 0), 10));
        List<Future<Integer>> second = ranks.each(job(2), job -> sum(job.world().connect(port.name(), 1), 100));

        List<Integer> totals = get(ranks.each(
                server,
                job -> sum(job.world().accept(port, 0), 1) + sum(job.world().accept(port, 0), 1)));

        assertThat(totals).containsExactly(210, 210);
        assertThat(get(first)).containsExactly(2);
        assertThat(get(second)).containsExactly(2, 2);
    }

    @Test
    void aPortListensWithinTheRangeAndOnlyWhereItsJobDoes() {
        String range = Ports.freeRange(4);
        Job job = ranks.join(
                standard().set("job_port_range", range).rendezvous(new Rendezvous(0, 1, Ports.freeAddress(), SECRET)));

        String[] name = job.openPort().name().split("[:/]", -1);

        int first = Integer.parseInt(range.substring(0, range.indexOf('-')));
        assertThat(name[0]).isEqualTo("127.0.0.1");
        assertThat(Integer.parseInt(name[1])).isBetween(first, first + 3);
    }

    @Test
    void aBadPortOrSecretFailsOnAllRanksAndLeavesTheWorldUsable() {
        List<Job> client = job(2);
        Port foreign = ranks.job(1, Ports.freeAddress(), "another").getFirst().openPort();
        Port closed = client.getFirst().openPort();
        closed.close();

        var _ = get(ranks.each(client, job -> {
            Communicator world = job.world();
            assertThatThrownBy(() -> world.connect(foreign.name(), 0))
                    .hasMessageContaining("both jobs the same TUTTI_SECRET");
            assertThatThrownBy(() -> world.connect(closed.name(), 1)).hasMessageContaining("closed");
            assertThatThrownBy(() -> world.connect("nonsense", 0)).hasMessageContaining("is not the name of a port");
            assertThatThrownBy(() -> world.connect(null, 0)).hasMessageContaining("null on the root");
            assertThatThrownBy(() -> world.accept(null, 0)).hasMessageContaining("null on the root");
            assertThatThrownBy(() -> world.accept(closed, 0)).hasMessageContaining("is closed");
            assertThatThrownBy(() -> world.accept(foreign, 0)).hasMessageContaining("another rank's");
            assertThatThrownBy(() -> world.accept(foreign, 2)).isInstanceOf(BadArgumentException.class);
            return assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        }));
    }

    @Test
    void theDeathOfTheOtherSideFailsTheCall() {
        List<Job> server = job(2);
        Port port = server.getLast().openPort();
        List<Future<Intercommunicator>> accepts =
                ranks.each(server, job -> job.world().accept(port, 1));
        WaitTimeout timeout = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));
        JoinSettings settings = new JoinSettings(timeout, new HeartbeatTimeouts(60_000), PortRange.ANY, true);
        try (LobbyGuest doomed = LobbyGuest.atPort(port.name(), SECRET, settings, 3, true)) {
            var _ = doomed.awaitTicket(timeout.begin(() -> "a ticket")::check);
        }
        for (Future<Intercommunicator> accept : accepts) {
            assertThatThrownBy(() -> get(accept))
                    .isInstanceOf(RankFailedException.class)
                    .hasMessageContaining("the other group was lost");
        }
        assertThat(get(ranks.each(server, job -> job.world().allreduce(1, Op.SUM))))
                .containsOnly(2);

        List<Future<Intercommunicator>> connects =
                ranks.each(job(2), job -> job.world().connect(port.name(), 0));
        server.getLast().abort("it is the test");
        for (Future<Intercommunicator> connect : connects) {
            assertThatThrownBy(() -> get(connect)).hasMessageContaining("Cannot connect to the port");
        }
    }

    @Test
    void aRootStopsWaitingWhenItsOwnGroupLosesARank() {
        List<Job> server = job(2);
        List<Job> client = job(2);
        Port unused = server.getFirst().openPort();
        Port unserved = server.getFirst().openPort();
        Waiting accept = waiting(() -> server.getFirst().world().accept(unused, 0));
        Waiting connect = waiting(() -> client.getFirst().world().connect(unserved.name(), 0));

        server.getLast().abort("it is the test");
        client.getLast().abort("it is the test");

        assertThatThrownBy(accept::get).isInstanceOf(RankFailedException.class);
        assertThatThrownBy(connect::get).isInstanceOf(RankFailedException.class);
    }

    @Test
    void anInterruptACloseAndTheTimeoutEndAWait() {
        Port unserved = job(1).getFirst().openPort();
        for (boolean accepts : new boolean[] {true, false}) {
            Job job = job(1).getFirst();
            Port port = job.openPort();
            Callable<?> call =
                    () -> accepts ? job.world().accept(port, 0) : job.world().connect(unserved.name(), 0);
            Waiting interrupted = waiting(call);
            interrupted.thread().interrupt();
            assertThatThrownBy(interrupted::get).hasMessageContaining("interrupted");

            Waiting closed = waiting(call);
            job.close();
            assertThatThrownBy(closed::get).hasMessageContaining("closed");
        }

        Job job = job(1).getFirst();
        Port port = job.openPort();
        Waiting accept = waiting(() -> job.world().accept(port, 0));
        port.close();
        assertThatThrownBy(accept::get).hasMessageContaining("it has been closed");

        assertThatThrownBy(() -> standard()
                        .set("job_timeout", "100ms")
                        .execute(1, world -> world.accept(world.job().openPort(), 0)))
                .hasMessageContainingAll("job_timeout", "a group to connect");
    }

    private List<Job> job(int size) {
        return ranks.job(size, Ports.freeAddress(), SECRET);
    }

    private static int sum(Intercommunicator both, int mine) {
        try (both) {
            return both.allreduce(mine, Op.SUM);
        }
    }

    private record Waiting(Thread thread, Future<?> result) {
        Object get() {
            return Processes.get(result);
        }
    }

    /** Starts a call, and returns once it waits in a lobby. */
    private Waiting waiting(Callable<?> call) {
        CompletableFuture<Thread> thread = new CompletableFuture<>();
        Future<?> result = ranks.start(() -> {
            thread.complete(Thread.currentThread());
            return call.call();
        });
        while (!result.isDone()
                && !List.of(thread.join().getStackTrace()).toString().contains("LobbyClient.await")) {
            LockSupport.parkNanos(2_000_000);
        }
        return new Waiting(thread.join(), result);
    }
}
