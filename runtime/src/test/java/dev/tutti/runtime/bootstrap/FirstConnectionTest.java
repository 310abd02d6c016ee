package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class FirstConnectionTest {
    private static final WaitTimeout TIMEOUT = new WaitTimeout(0, Duration.ZERO, Duration.ofDays(1));

    /** The server hangs up as one does that strangers flood. The call that it does answer shows another version. */
    @ParameterizedTest
    @CsvSource({
        "0, not a rendezvous of this version",
        "4, not a rendezvous of this version",
        "1000, closed before the job's secret was proved"
    })
    void aLaunchedRankThatIsHungUpOnCallsAgainButNotForEver(int hangUps, String message) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread.ofPlatform().daemon().start(() -> serve(server, hangUps));
            Rendezvous job = new Rendezvous(0, 2, "127.0.0.1:" + server.getLocalPort(), "secret");

            assertThatThrownBy(() -> ProcessBootstrap.join(
                            job, true, new JoinSettings(TIMEOUT, new HeartbeatTimeouts(30_000), PortRange.ANY, true)))
                    .hasMessageContaining(message);
        }
    }

    private static void serve(ServerSocket server, int hangUps) {
        try {
            for (int call = 0; call <= hangUps; call++) {
                try (Socket socket = server.accept()) {
                    if (call == hangUps) {
                        socket.getOutputStream().write(greeting(CoordinatorHandshake.VERSION + 1));
                    } else if (call % 2 == 1) {
                        socket.getOutputStream().write(greeting(CoordinatorHandshake.VERSION));
                        var _ = socket.getInputStream().read();
                        socket.setSoLinger(true, 0);
                    }
                }
            }
        } catch (IOException _) {
            // The test is over.
        }
    }

    private static byte[] greeting(int version) {
        ByteBuffer body = ByteBuffer.allocate(CoordinatorHandshake.GREETING_LENGTH);
        return RawMessages.encode(
                Kind.GREETING,
                0,
                body.putInt(CoordinatorHandshake.MAGIC).putInt(version).array());
    }
}
