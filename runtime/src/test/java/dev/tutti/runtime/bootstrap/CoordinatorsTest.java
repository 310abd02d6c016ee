package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Application;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec.Question;
import dev.tutti.runtime.bootstrap.spawn.SpawnRequest;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.network.PortRange;
import java.net.ProtocolException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The test stands in for a launcher of one rank, and for its newcomers. */
@Timeout(120)
class CoordinatorsTest implements Coordinators.Listener {
    private static final String SECRET = "the job's secret";
    private static final WaitTimeout TIMEOUT = new WaitTimeout(0, Duration.ZERO, Duration.ofDays(1));
    private static final SpawnRequest GROW = new SpawnRequest(List.of(0), 0, 1, List.of());

    private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    private final Semaphore answers = new Semaphore(1000);
    private final CoordinatorServer first = CoordinatorServer.onFreePort(1, true, PortRange.ANY, SECRET);
    private final Coordinators coordinators = new Coordinators(true, PortRange.ANY, SECRET, 1);
    private final BootstrapClient asker;

    CoordinatorsTest() {
        coordinators.adopt(first, this);
        asker = join(new Rendezvous(0, 1, first.address(), SECRET));
    }

    @AfterEach
    void close() {
        asker.fail("is done");
        coordinators.close();
        first.close();
    }

    @Override
    public Invitation spawn(int number, SpawnRequest request) {
        answers.acquireUninterruptibly();
        if (!request.applications().isEmpty()) {
            throw new TuttiException("no " + request.applications().getFirst());
        }
        return coordinators.open(request);
    }

    @Override
    public void settled(Invitation domain, boolean committed) {
        heard.add(domain.firstNumber() + (committed ? " kept" : " dropped"));
    }

    @Override
    public void expelled(int number, String how) {
        heard.add(number + " " + how);
    }

    @Test
    void aDomainThatAllHaveLeftLeavesNoThread() throws InterruptedException {
        Set<Thread> before = ourThreads();
        for (int number = 1; number <= 10; number++) {
            Invitation domain = ask(GROW);
            BootstrapClient member = join(domain, 0);
            BootstrapClient newcomer = join(domain, 1);
            member.committed();
            assertThat(heard.take()).isEqualTo(number + " kept");
            member.fail("is done");
            assertThat(coordinators.departures()).doesNotContain(0, number);
            newcomer.fail("is done");
        }
        for (Thread thread : ourThreads()) {
            if (!before.contains(thread)) {
                thread.join();
            }
        }
        assertThat(coordinators.departures()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9, 10);
        assertThat(heard).isEmpty();
    }

    @Test
    void aMemberThatComesLateHearsWhyTheNewcomerFailed() throws InterruptedException {
        Invitation domain = ask(new SpawnRequest(List.of(0), 7, 2, List.of()));
        coordinators.failed(8, "failed: out of cheese");
        assertThat(heard.take()).isEqualTo("7 dropped");

        BootstrapClient member = join(domain, 0);
        assertThatThrownBy(() -> member.allgather(new byte[0], TIMEOUT)).hasMessageContaining("out of cheese");
        member.fail("could not join");
        assertThat(ask(GROW).firstNumber()).isEqualTo(9);
    }

    @Test
    void aDomainDoesNotWaitForAMemberThatHasEnded() throws InterruptedException {
        coordinators.exited(5, "exited with status 0");
        var _ = ask(new SpawnRequest(List.of(0, -1, 5), 6, 1, List.of()));
        assertThat(heard.take()).isEqualTo("6 dropped");
    }

    @Test
    void aDomainIsDroppedIfItsRankHasGivenUpAsking() throws InterruptedException {
        answers.drainPermits();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> ask(GROW)).hasMessageContaining("interrupted while it waited for the launcher");
        assertThat(Thread.interrupted()).isTrue();
        answers.release();
        assertThat(heard.take()).isEqualTo("1 dropped");
    }

    @Test
    void aRefusalIsThrownByTheCall() {
        Application application = new Application(2, List.of("Café", "", "a b"), Optional.of(Path.of("dir")));
        assertThatThrownBy(() -> ask(new SpawnRequest(List.of(0), 0, 0, List.of(application))))
                .hasMessage("Cannot start more ranks: no " + application);
        assertThatThrownBy(() -> ask(new SpawnRequest(List.of(0), 0, Integer.MAX_VALUE, List.of())))
                .hasMessageContaining("2147483648 ranks are more than the 65536");
    }

    @Test
    void aRequestThatIsCutShortIsMalformed() {
        byte[] whole = SpawnCodec.encode(
                new Question(1, new SpawnRequest(List.of(0, 1), 2, 0, List.of(Application.of(1, "Main", "x")))));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> SpawnCodec.question(cut)).isInstanceOf(ProtocolException.class);
        }
    }

    private Invitation ask(SpawnRequest request) {
        return asker.processManager().orElseThrow().spawn(request, TIMEOUT);
    }

    private static BootstrapClient join(Invitation domain, int rank) {
        return join(new Rendezvous(rank, domain.size(), domain.address(), Invitation.secret(SECRET, domain.key())));
    }

    private static BootstrapClient join(Rendezvous job) {
        return ProcessBootstrap.join(
                job, true, new JoinSettings(TIMEOUT, new HeartbeatTimeouts(120_000), PortRange.ANY, false));
    }

    private static Set<Thread> ourThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("tutti-"))
                .collect(Collectors.toSet());
    }
}
