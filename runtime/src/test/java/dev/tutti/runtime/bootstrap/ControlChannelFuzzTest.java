package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.Mutations;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector.Role;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.PortRange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Sends a coordinator bad input. Its one thread must outlive all of it, and so still let a rank in afterwards. */
@Timeout(300)
class ControlChannelFuzzTest {
    private static final int SIZE = 3;
    private static final String SECRET = "secret";

    @Test
    void aRankThatKnowsTheSecretAndSendsSpoiltMessagesEndsUpGone() throws IOException {
        Random random = new Random(7);
        for (int trial = 0; trial < 400; trial++) {
            try (CoordinatorServer server = open()) {
                try (Socket rank = join(server, 1)) {
                    sendAndAwaitHangUp(rank, Mutations.of(messages(random), random));
                }
                try (Socket stranger = connect(server)) {
                    assertThat(RawMessages.read(stranger).kind()).isEqualTo(Kind.GREETING);
                }
                assertThat(server.departures()).as("trial %d", trial).contains(1);
            }
        }
    }

    @Test
    void spoiltHandshakesLetNobodyInAndTheRanksStillJoin() throws IOException {
        Random random = new Random(9);
        byte[] hello = new byte[CoordinatorHandshake.HELLO_LENGTH];
        hello[7] = SIZE;
        try (CoordinatorServer server = open()) {
            for (int trial = 0; trial < 300; trial++) {
                try (Socket stranger = connect(server)) {
                    sendAndAwaitHangUp(stranger, Mutations.of(RawMessages.encode(Kind.HELLO, 0, hello), random));
                }
            }
            assertThat(IntStream.range(0, SIZE)).allMatch(server.coordinator()::admits);
            join(server, 0).close();
        }
    }

    /** Far more than the sockets hold goes to rank 0, which reads it only after the others have had theirs. */
    @Test
    void aRankThatDoesNotReadHoldsUpNoOther() throws IOException {
        byte[][] values = new byte[SIZE][ControlMessage.MAX_BODY - 100];
        Arrays.stream(values).forEach(new Random(3)::nextBytes);
        int rounds = 4;
        try (CoordinatorServer server = open();
                Socket stopped = join(server, 0);
                Socket second = join(server, 1);
                Socket third = join(server, 2)) {
            Socket[] ranks = {stopped, second, third};
            for (int round = 0; round < rounds; round++) {
                for (int rank = 0; rank < SIZE; rank++) {
                    byte[] body = Modex.encode(Map.of("key", values[rank]));
                    ranks[rank].getOutputStream().write(RawMessages.encode(Kind.ALLGATHER, 0, body));
                }
                assertGathered(second, values);
                assertGathered(third, values);
            }
            for (int round = 0; round < rounds; round++) {
                assertGathered(stopped, values);
            }
        }
    }

    private static void assertGathered(Socket rank, byte[][] values) throws IOException {
        List<byte[]> pieces = new ArrayList<>();
        ControlMessage piece;
        do {
            piece = RawMessages.read(rank);
            pieces.add(piece.body());
        } while (!ModexCollector.isLast(piece));
        List<byte[]> gathered = ModexCollector.assemble(pieces, SIZE).required("key");
        assertThat(Arrays.deepEquals(gathered.toArray(), values)).isTrue();
    }

    private static CoordinatorServer open() {
        return new CoordinatorServer(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                PortRange.ANY,
                SIZE,
                new Credentials(SECRET, true),
                Role.SOLE);
    }

    private static Socket connect(CoordinatorServer server) throws IOException {
        return new Socket(InetAddress.getLoopbackAddress(), server.port());
    }

    private static Socket join(CoordinatorServer server, int rank) throws IOException {
        Socket socket = connect(server);
        byte[] challenge = Arrays.copyOfRange(
                RawMessages.read(socket).body(), 2 * Integer.BYTES, 2 * Integer.BYTES + Secret.LENGTH);
        ByteBuffer hello = ByteBuffer.allocate(CoordinatorHandshake.HELLO_LENGTH)
                .putInt(rank)
                .putInt(SIZE)
                .put(Secret.challenge())
                .put(new Secret(SECRET).prove(CoordinatorHandshake.purpose("rank", rank, SIZE, false), challenge));
        socket.getOutputStream().write(RawMessages.encode(Kind.HELLO, 0, hello.array()));
        assertThat(RawMessages.read(socket).kind()).isEqualTo(Kind.WELCOME);
        return socket;
    }

    private static void sendAndAwaitHangUp(Socket socket, byte[] bytes) throws IOException {
        try {
            socket.getOutputStream().write(bytes);
            socket.shutdownOutput();
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (SocketException _) {
            // The server hung up on bytes that it had not read.
        }
    }

    /** Returns some messages that have valid headers and random bodies. */
    private static byte[] messages(Random random) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int i = 0; i < 3; i++) {
            Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
            int length = Long.BYTES;
            while (!ControlMessage.isValid(kind, 0, length, SIZE)) {
                length += Long.BYTES;
            }
            byte[] body = new byte[length];
            random.nextBytes(body);
            bytes.writeBytes(RawMessages.encode(kind, 1 + random.nextInt(SIZE - 1), body));
        }
        return bytes.toByteArray();
    }
}
