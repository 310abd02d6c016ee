package dev.tutti.transport.tcp;

import dev.tutti.transport.Secret;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.tls.TlsChannel;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * How both ends of a new connection prove that they know the job's secret. Numbers are big-endian.
 *
 * <pre>
 * client                                                          server
 *   "tutti-tc" (8)  version (4)  client (4)  server (4)  challenge (32)  -->
 *   &lt;--  challenge (32)
 *   proof (32)  -->
 *   &lt;--  proof (32), once the server has chosen this connection for the pair
 * </pre>
 *
 * <p>Between hosts the hello begins with "tutti-ts", and all that follows it is TLS. The server then sends no challenge:
 * both ends sign the connection's {@linkplain TlsChannel#binding binding} instead.
 *
 * <p>A proof covers the other end's challenge, the prover's role ("caller" or "callee"), the version, both ranks,
 * whether there is TLS, and the server's random id. That id travels only through the rendezvous, so an impostor who gets
 * a proof cannot test guesses of the secret against it. Each end reads exactly the bytes that it expects, because frames may follow at once.
 */
abstract sealed class Handshake {
    /** Changes with this exchange, {@link Frames} and {@link TcpAddress}. */
    static final int VERSION = 1;

    private static final long MAGIC = 0x74757474692d7463L;
    private static final long TLS_MAGIC = 0x74757474692d7473L;
    private static final int HELLO = 20 + Secret.LENGTH;

    final WatchedSocket socket;
    final TcpTransport transport;
    final TransportContext context;
    final ByteBuffer input = ByteBuffer.allocate(HELLO);

    private Handshake(WatchedSocket socket, TcpTransport transport, TransportContext context) {
        this.socket = socket;
        this.transport = transport;
        this.context = context;
    }

    final String purpose(String role, int client, int server, long serverId) {
        return (socket.tls == null ? "tcp " : "tls ") + VERSION + " " + role + " " + client + " to " + server + " "
                + serverId;
    }

    /** Returns whether that many bytes have come; they are then in {@link #input}, which the reader clears. */
    final boolean received(int length) throws IOException {
        if (socket.stream().read(input.limit(length)) < 0) {
            throw new EOFException("the connection was closed before the job's secret was proved");
        } else if (input.hasRemaining()) {
            return false;
        }
        input.flip();
        return true;
    }

    final byte[] takeChallengeOrProof() {
        byte[] bytes = new byte[Secret.LENGTH];
        input.get(bytes).clear();
        return bytes;
    }

    final void send(byte[] message) throws IOException {
        if (socket.stream().write(ByteBuffer.wrap(message)) < message.length
                || (socket.tls != null && !socket.tls.isFlushed())) {
            throw new IOException("a new socket did not take " + message.length + " bytes");
        }
    }

    /** The end that connected. */
    static final class Client extends Handshake {
        private final int server;
        private final long serverId;
        private byte[] challenge = Secret.challenge();
        private boolean proved;

        Client(WatchedSocket socket, TcpTransport transport, TransportContext context, int server, long serverId) {
            super(socket, transport, context);
            this.server = server;
            this.serverId = serverId;
        }

        void sendHello() throws IOException {
            boolean encrypted = transport.needsTls(socket);
            send(ByteBuffer.allocate(HELLO)
                    .putLong(encrypted ? TLS_MAGIC : MAGIC)
                    .putInt(VERSION)
                    .putInt(context.rank())
                    .putInt(server)
                    .put(challenge)
                    .array());
            if (encrypted) {
                socket.tls = TlsChannel.client(socket.channel, transport.tlsBytes());
            }
        }

        /** Goes on as far as the bytes allow; returns whether the connection is ready for frames. */
        boolean advance() throws IOException {
            boolean answered = received(Secret.LENGTH);
            TlsChannel tls = socket.tls;
            if (tls != null && tls.isEstablished() && !proved) {
                challenge = tls.binding();
                prove(challenge);
            }
            if (!answered) {
                return false;
            }
            byte[] answer = takeChallengeOrProof();
            if (!proved) {
                prove(answer);
                return false;
            }
            if (!context.secret().accepts(purpose("callee", context.rank(), server, serverId), challenge, answer)) {
                throw new ProtocolException("what answers there does not know the job's secret");
            }
            return true;
        }

        private void prove(byte[] signed) throws IOException {
            send(context.secret().prove(purpose("caller", context.rank(), server, serverId), signed));
            proved = true;
        }
    }

    /** The end that accepted. */
    static final class Server extends Handshake {
        private final long id;
        private int client = -1;
        private byte[] clientChallenge = {};
        private byte[] challenge = {};

        Server(WatchedSocket socket, TcpTransport transport, TransportContext context, long id) {
            super(socket, transport, context);
            this.id = id;
        }

        /** Goes on as far as the bytes allow; returns whether the client has proved itself. */
        boolean advance() throws IOException {
            if (client < 0) {
                if (received(HELLO)) {
                    answerHello();
                }
                return false;
            } else if (!received(Secret.LENGTH)) {
                return false;
            }
            if (socket.tls != null) {
                challenge = socket.tls.binding();
                clientChallenge = challenge;
            }
            String purpose = purpose("caller", client, context.rank(), id);
            if (!context.secret().accepts(purpose, challenge, takeChallengeOrProof())) {
                throw new ProtocolException("the caller does not know the job's secret");
            }
            return true;
        }

        private void answerHello() throws IOException {
            long magic = input.getLong();
            if ((magic != TLS_MAGIC && (magic != MAGIC || transport.needsTls(socket))) || input.getInt() != VERSION) {
                throw new ProtocolException("the caller speaks another protocol or version, or should encrypt");
            }
            client = input.getInt();
            if (client < 0 || client >= context.size() || input.getInt() != context.rank()) {
                throw new ProtocolException("the caller is of another job");
            }
            clientChallenge = takeChallengeOrProof();
            if (magic == TLS_MAGIC) {
                socket.tls = TlsChannel.server(socket.channel, transport.tlsBytes(), ByteBuffer.allocate(0));
            } else {
                challenge = Secret.challenge();
                send(challenge);
            }
        }

        int client() {
            return client;
        }

        /** Tells the client that this is the pair's connection. */
        void confirm() throws IOException {
            send(context.secret().prove(purpose("callee", client, context.rank(), id), clientChallenge));
        }
    }
}
