package dev.tutti.transport.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TlsChannelTest {
    private final Random random = new Random(5);

    /** A socket that takes what its buffer has room for, and gives a few bytes at a time. */
    private record Wire(ByteBuffer in, ByteBuffer out, Random random) implements ByteChannel {
        @Override
        public int read(ByteBuffer target) {
            int count = move(in.flip(), target, 1 + random.nextInt(3000));
            in.compact();
            return count;
        }

        @Override
        public int write(ByteBuffer source) {
            return move(source, out, Integer.MAX_VALUE);
        }

        private static int move(ByteBuffer from, ByteBuffer to, int most) {
            byte[] bytes = new byte[Math.min(most, Math.min(from.remaining(), to.remaining()))];
            from.get(bytes);
            to.put(bytes);
            return bytes.length;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }

    private record Pair(TlsChannel client, TlsChannel server, ByteBuffer toServer) {
        void alter(int index) {
            toServer.put(index, (byte) (toServer.get(index) ^ 0x40));
        }
    }

    private Pair connect(int bufferBytes) throws IOException {
        ByteBuffer toServer = ByteBuffer.allocate(5000);
        ByteBuffer toClient = ByteBuffer.allocate(5000);
        TlsChannel client = TlsChannel.client(new Wire(toClient, toServer, random), bufferBytes);
        TlsChannel server =
                TlsChannel.server(new Wire(toServer, toClient, random), bufferBytes, ByteBuffer.allocate(0));
        while (!client.isEstablished() || !server.isEstablished()) {
            assertThat(server.read(ByteBuffer.allocate(1)) + client.read(ByteBuffer.allocate(1)))
                    .isZero();
        }
        return new Pair(client, server, toServer);
    }

    @ParameterizedTest
    @ValueSource(ints = {1024, 4096, 16 << 10, 255 << 10})
    void bytesArriveIntactHoweverTheSocketAndTheReaderCutThem(int bufferBytes) throws IOException {
        Pair pair = connect(bufferBytes);
        byte[] sent = new byte[300_000];
        random.nextBytes(sent);
        ByteBuffer source = ByteBuffer.wrap(sent);
        ByteBuffer target = ByteBuffer.allocate(sent.length);
        while (target.position() < sent.length) {
            pair.client.write(source.limit(Math.min(sent.length, source.position() + random.nextInt(100_000))));
            pair.server.read(target.limit(Math.min(sent.length, target.position() + random.nextInt(4000))));
        }

        assertThat(Arrays.mismatch(target.array(), sent)).isEqualTo(-1);
        assertThat(pair.client.isFlushed()).isTrue();
        assertThat(pair.server.hasInput()).isFalse();
    }

    @Test
    void theBindingIsTheSameAtBothEndsAndOnNoOtherConnection() throws IOException {
        Pair pair = connect(4096);

        assertThat(pair.client.binding())
                .isEqualTo(pair.server.binding())
                .isNotEqualTo(connect(4096).client.binding());
    }

    @Test
    void theSenderOfAnAlteredRecordHearsOfItToo() throws IOException {
        Pair pair = connect(4096);
        pair.client.write(ByteBuffer.allocate(8));
        pair.alter(10);

        for (TlsChannel end : new TlsChannel[] {pair.server, pair.client}) {
            assertThatThrownBy(() -> readAll(end, ByteBuffer.allocate(8))).hasMessageContaining("altered on the way");
        }
    }

    /** Each read takes at least one byte from the wire. */
    private static void readAll(TlsChannel end, ByteBuffer target) throws IOException {
        for (int reads = 0; reads < 2000; reads++) {
            end.read(target);
        }
    }

    /** These are the record's type, both bytes of its length, its text and its tag. */
    @ParameterizedTest
    @ValueSource(ints = {0, 3, 4, 5, 12, 29})
    void whatCameBeforeAnAlteredByteIsReadAndNothingAfterIt(int offset) throws IOException {
        Pair pair = connect(4096);
        pair.client.write(ByteBuffer.allocate(100));
        int altered = pair.toServer.position() + offset;
        pair.client.write(ByteBuffer.allocate(8));
        pair.client.write(ByteBuffer.allocate(1000));
        pair.alter(altered);
        ByteBuffer target = ByteBuffer.allocate(2000);

        assertThatThrownBy(() -> readAll(pair.server, target))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("TLS");
        assertThatThrownBy(() -> pair.server.read(target)).isInstanceOf(IOException.class);
        assertThat(target.position()).isEqualTo(100);
    }
}
