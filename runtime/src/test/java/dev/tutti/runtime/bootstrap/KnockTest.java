package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class KnockTest {
    @Test
    void aRankThatDiesUnderTheKnockIsNotTakenForSilent() throws IOException {
        try (ServerSocket dying = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ServerSocket living = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            // Rank 0's kernel has accepted the knock by the time that rank 1's begins, and now resets it.
            IntFunction<InetSocketAddress> addresses = rank -> {
                if (rank == 1) {
                    close(dying);
                }
                return new InetSocketAddress(
                        InetAddress.getLoopbackAddress(), (rank == 0 ? dying : living).getLocalPort());
            };
            List<Integer> dead = new ArrayList<>();

            assertThat(Knock.at(List.of(0, 1), addresses, 60_000, dead::add)).isEmpty();
            assertThat(dead).doesNotContain(1);
        }
    }

    private static void close(ServerSocket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
