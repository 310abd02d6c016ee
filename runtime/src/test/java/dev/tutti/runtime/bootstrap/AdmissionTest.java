package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest {
    private static final WaitTimeout PATIENCE = new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1));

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
            Rendezvous place = new Rendezvous(0, 2, "127.0.0.1:" + server.getLocalPort(), "secret");

            assertThatThrownBy(() -> Admission.seek(place, CoordinatorAddress.parse(place.address()), false, PATIENCE))
                    .hasMessageContaining(message);
        }
    }

    private static void serve(ServerSocket server, int hangUps) {
        try {
            for (int call = 0; call <= hangUps; call++) {
                try (Socket socket = server.accept()) {
                    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
                    if (call == hangUps) {
                        out.writeInt(ControlChannel.MAGIC);
                        out.writeInt(ControlChannel.VERSION + 1);
                    } else if (call % 2 == 1) {
                        out.writeInt(ControlChannel.MAGIC);
                        out.writeInt(ControlChannel.VERSION);
                        out.write(Secret.challenge());
                        var _ = socket.getInputStream().read();
                        socket.setSoLinger(true, 0);
                    }
                }
            }
        } catch (IOException _) {
            // The test is over.
        }
    }
}
