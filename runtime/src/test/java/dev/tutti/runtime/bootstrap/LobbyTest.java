package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.runtime.bootstrap.LobbyMessage.Step;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.lobby.LobbyGuest;
import dev.tutti.runtime.bootstrap.lobby.LobbyHost;
import dev.tutti.runtime.bootstrap.lobby.LobbyHost.Reservation;
import dev.tutti.runtime.bootstrap.lobby.LobbyPort;
import dev.tutti.runtime.bootstrap.lobby.Ticket;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.testing.Ports;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Guests and hosts over loopback, with no job behind them. */
@Timeout(120)
@Tag("slow")
class LobbyTest {
    private static final String SECRET = "secret";
    private static final WaitTimeout TIMEOUT = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));
    private static final JoinSettings SETTINGS =
            new JoinSettings(TIMEOUT, new HeartbeatTimeouts(60_000), PortRange.ANY, true);

    private final WaitTimeout.Wait wait = TIMEOUT.begin(() -> "the test");
    private final String address = Ports.freeAddress();
    private final List<AutoCloseable> opened = new ArrayList<>();

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    @Test
    void guestsGetConsecutiveRanksAndOneThatDiesBeforeItJoinsIsReported() {
        rankZero(address);
        LobbyGuest first = waitingGuest(address);
        LobbyGuest second = waitingGuest(address);
        Invitation invitation = new Invitation("node1:7000", "key", false, 5, 7);

        Reservation taken = host(address).take(10, wait::check);
        CompletableFuture<Optional<Integer>> lost =
                CompletableFuture.supplyAsync(() -> taken.invite(invitation, wait::check));

        assertThat(taken.areOnThisHost()).isTrue();
        assertThat(first.awaitTicket(wait::check)).isEqualTo(new Ticket(invitation, 3));
        assertThat(second.awaitTicket(wait::check)).isEqualTo(new Ticket(invitation, 4));
        first.confirm();
        second.close();
        assertThat(lost.join()).contains(4);
    }

    @Test
    void aGuestGoesToOneHostAndWaitsAgainIfThatDoesNotInviteIt() {
        rankZero(address);
        waitingGuest(address);
        LobbyHost first = host(address);
        LobbyHost second = host(address);

        assertThat(first.take(10, wait::check).ranks()).isEqualTo(1);
        assertThat(count(second)).isZero();
        first.close();
        until(second::mayHaveGuests);
        assertThat(count(second)).isEqualTo(1);
    }

    @Test
    void aGuestThatHangsUpOrFallsSilentIsDropped() throws IOException {
        CoordinatorServer server = rankZero(address);
        LobbyGuest guest = waitingGuest(address);
        LobbyHost host = host(address);
        assertThat(count(host)).isEqualTo(1);
        guest.close();
        until(() -> count(host) == 0);

        try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            byte[] challenge = Arrays.copyOfRange(RawMessages.read(silent).body(), 8, 8 + Secret.LENGTH);
            byte[] proof =
                    new Secret(SECRET).prove(CoordinatorHandshake.purpose("rank", Lobby.GUEST, 0, false), challenge);
            ByteBuffer hello = ByteBuffer.allocate(CoordinatorHandshake.HELLO_LENGTH);
            hello.putInt(Lobby.GUEST).putInt(Lobby.OF_JOB).put(challenge).put(proof);
            silent.getOutputStream().write(RawMessages.encode(Kind.HELLO, 0, hello.array()));
            assertThat(RawMessages.read(silent).kind()).isEqualTo(Kind.WELCOME);
            silent.getOutputStream()
                    .write(RawMessages.encode(
                            Kind.LOBBY, 0, LobbyMessage.of(Step.ENTER, 50).body()));

            assertThat(LobbyMessage.decode(RawMessages.read(silent)).step).isEqualTo(Step.STATE);
            assertThat(silent.getInputStream().read()).isEqualTo(-1);
            assertThat(count(host)).isZero();
        }
    }

    @Test
    void aHostsFirstCallFindsTheGuestsOfAnAddressThatOneOfThemServes() {
        waitingGuest(address);
        waitingGuest(address);

        assertThat(count(host(address))).isEqualTo(2);
    }

    @Test
    void guestsAtAnotherAddressOfTheListMoveToTheHost() {
        String other = Ports.freeAddress();
        waitingGuest(other + "," + address);
        rankZero(address);
        LobbyHost host = host(address);

        until(() -> count(host) == 1);
        until(() -> isFree(other));
    }

    @Test
    void newcomersMakeWayForALateRankZeroWhateverTheirSecret() {
        LobbyGuest wrong = keep(LobbyGuest.atJob(address, "guess", false, SETTINGS));
        until(wrong::isConnected);
        guest(address);

        rankZero(address);

        assertThatThrownBy(() -> wrong.awaitTicket(wait::check)).hasMessageContaining("its secret is not the job's");
        LobbyHost host = host(address);
        until(() -> count(host) == 1);
    }

    @Test
    void aNewcomerWithAnotherSecretMakesWayForAHost() {
        LobbyGuest wrong = keep(LobbyGuest.atJob(address, "guess", false, SETTINGS));
        until(wrong::isConnected);

        host(address);

        assertThatThrownBy(() -> wrong.awaitTicket(wait::check)).hasMessageContaining("its secret is not the job's");
    }

    @Test
    void aRunningJobKeepsItsAddressFromASecondRankZero() {
        LobbyHost host = host(address);
        until(host::isConnected);

        assertThatThrownBy(() -> rankZero(address)).hasMessageContainingAll("in use", "TUTTI_RANK=new", "admit()");
    }

    @Test
    void aGuestGivesUpIfNobodyTakesOverFromARankThatHasClosedItsJob() {
        CoordinatorServer server = rankZero(address);
        LobbyGuest guest = waitingGuest(address);

        server.lobby().announceClosing();
        server.close();

        assertThatThrownBy(() -> guest.awaitTicket(wait::check)).hasMessageContaining("has closed its job");
    }

    @Test
    void aFileThatHoldsSomethingElseIsNotReplaced(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("thesis"), "Chapter 1");

        assertThatThrownBy(() -> rankZero(file.toString())).hasMessageContaining("holds no address");
        assertThat(file).hasContent("Chapter 1");
    }

    @Test
    void aSpecialFileIsNotReplacedThoughItIsEmpty(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("socket");
        try (ServerSocketChannel _ =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(file))) {
            assertThatThrownBy(() -> rankZero(file.toString())).hasMessageContaining("not a regular file");
            assertThat(Files.isRegularFile(file)).isFalse();
        }
    }

    @Test
    void whoMayReadARendezvousFileIsUpToTheUmask(@TempDir Path folder) throws IOException {
        var _ = rankZero(folder.resolve("address").toString());

        assertThat(Files.getPosixFilePermissions(folder.resolve("address")))
                .isEqualTo(Files.getPosixFilePermissions(Files.createFile(folder.resolve("ordinary"))));
    }

    @Test
    void aPortRefusesTheNameOfAnEarlierOneOnItsTcpPort() {
        LobbyPort port = keep(new LobbyPort(SECRET, true, SETTINGS, _ -> {}));
        LobbyGuest guest = keep(LobbyGuest.atPort(port.name().replaceAll("/.*", "/1"), SECRET, SETTINGS, 1, true));

        assertThatThrownBy(() -> guest.awaitTicket(wait::check)).hasMessageContaining("it has been closed");
    }

    private CoordinatorServer rankZero(String at) {
        return keep(
                CoordinatorServer.at(CoordinatorAddress.parse(at), PortRange.ANY, 2, new Credentials(SECRET, true)));
    }

    private LobbyHost host(String at) {
        return keep(LobbyHost.atJob(at, SECRET, false, SETTINGS));
    }

    private LobbyGuest guest(String at) {
        return keep(LobbyGuest.atJob(at, SECRET, false, SETTINGS));
    }

    /** Returns a guest whose lobby has answered its ENTER. It then goes on searching, as no host is there. */
    private LobbyGuest waitingGuest(String at) {
        LobbyGuest guest = guest(at);
        guest.await(() -> guest.isConnected() && guest.wantsSearch(), wait::check);
        return guest;
    }

    private int count(LobbyHost host) {
        try (Reservation taken = host.take(10, wait::check)) {
            return taken.ranks();
        }
    }

    private static boolean isFree(String at) {
        int port = Integer.parseInt(at.substring(at.indexOf(':') + 1));
        try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private void until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            wait.check();
            Threads.pause(5);
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        opened.add(resource);
        return resource;
    }
}
