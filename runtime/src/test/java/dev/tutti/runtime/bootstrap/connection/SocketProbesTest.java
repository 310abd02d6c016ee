package dev.tutti.runtime.bootstrap.connection;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class SocketProbesTest implements EventLoop.Owner {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final Map<Integer, Boolean> refused = new HashMap<>();

    @Test
    void aPortThatListensAcceptsThoughNobodyAnswersAndAnyOtherRefuses() throws IOException {
        try (ServerSocket paused = new ServerSocket(0, 1, LOOPBACK);
                Socket notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(LOOPBACK, 0));
            probe(List.of(address(paused.getLocalPort()), address(notListening.getLocalPort())), () -> {});

            assertThat(refused).isEqualTo(Map.of(0, false, 1, true));
        }
    }

    @Test
    void aRankThatDiesUnderTheProbeIsNotTakenForSilent() throws IOException {
        try (ServerSocket dying = new ServerSocket(0, 1, LOOPBACK)) {
            probe(List.of(address(dying.getLocalPort())), () -> EventLoop.closeQuietly(dying));

            assertThat(refused).containsKey(0);
        }
    }

    @Test
    void anAddressThatThisHostCannotUseGivesNoAnswerAndDoesNotEndTheLoop() throws IOException {
        EventLoop loop = new EventLoop("unused", this);
        try (ServerSocket living = new ServerSocket(0, 1, LOOPBACK)) {
            List<InetSocketAddress> addresses =
                    List.of(InetSocketAddress.createUnresolved("localhost", 1), address(living.getLocalPort()));
            SocketProbes probes = new SocketProbes(loop, addresses, refused::put);
            probes.probe(0);
            probes.probe(1);
            while (refused.isEmpty() && !Thread.currentThread().isInterrupted()) {
                loop.turn(10);
            }

            assertThat(refused).isEqualTo(Map.of(1, false));
        } finally {
            loop.close();
        }
    }

    @Override
    public long tick() {
        return 10;
    }

    @Override
    public void outOfMemory() {
        throw new AssertionError("The heap is full.");
    }

    /** Runs {@code meanwhile} after the kernel has accepted the probes, and before the loop has seen that. */
    private void probe(List<InetSocketAddress> addresses, Runnable meanwhile) {
        EventLoop loop = new EventLoop("unused", this);
        try {
            SocketProbes probes = new SocketProbes(loop, addresses, refused::put);
            for (int rank = 0; rank < addresses.size(); rank++) {
                probes.probe(rank);
            }
            loop.servicePending();
            meanwhile.run();
            while (refused.size() < addresses.size() && !Thread.currentThread().isInterrupted()) {
                loop.turn(10);
            }
        } finally {
            loop.close();
        }
    }

    private static InetSocketAddress address(int port) {
        return new InetSocketAddress(LOOPBACK, port);
    }
}
