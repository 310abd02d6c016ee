package dev.tutti.transport.tcp;

import dev.tutti.transport.Secret;
import dev.tutti.transport.TransportContext;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/**
 * How both ends of a new connection prove that they know the job's secret. Numbers are big-endian.
 *
 * <pre>
 * caller                                                          callee
 *   "tutti-tc" (8)  version (4)  caller (4)  callee (4)  challenge (32)  -->
 *   &lt;--  challenge (32)
 *   proof (32)  -->
 *   &lt;--  proof (32), once the callee has chosen this connection for the pair
 * </pre>
 *
 * <p>A proof covers the other end's challenge, the prover's role, the version, both ranks and the callee's random id.
 * The caller proves first, so a stranger who calls gets nothing to guess the secret from. Each end reads exactly what
 * is due: frames may follow at once.
 */
abstract sealed class Handshake {
    /** Changes with this exchange, {@link Frames} and {@link TcpAddress}. */
    static final int VERSION = 1;

    private static final long MAGIC = 0x74757474692d7463L;
    private static final int HELLO = 20 + Secret.LENGTH;

    final WatchedSocket wire;
    final TransportContext context;
    final ByteBuffer due = ByteBuffer.allocate(HELLO);

    private Handshake(WatchedSocket wire, TransportContext context) {
        this.wire = wire;
        this.context = context;
    }

    private static String purpose(String role, int caller, int callee, long calleeId) {
        return "tcp " + VERSION + " " + role + " " + caller + " to " + callee + " " + calleeId;
    }

    /** Returns whether that many bytes have come; they are then in {@link #due}, which the reader clears. */
    final boolean received(int length) throws IOException {
        if (wire.channel.read(due.limit(length)) < 0) {
            throw new EOFException("the connection was closed before the job's secret was proved");
        } else if (due.hasRemaining()) {
            return false;
        }
        due.flip();
        return true;
    }

    final byte[] takeChallengeOrProof() {
        byte[] bytes = new byte[Secret.LENGTH];
        due.get(bytes).clear();
        return bytes;
    }

    final void send(byte[] message) throws IOException {
        if (wire.channel.write(ByteBuffer.wrap(message)) < message.length) {
            throw new IOException("a new socket did not take " + message.length + " bytes");
        }
    }

    /** The end that connected. */
    static final class Caller extends Handshake {
        private final int callee;
        private final long calleeId;
        private final byte[] challenge = Secret.challenge();
        private boolean proved;

        Caller(WatchedSocket wire, TransportContext context, int callee, long calleeId) {
            super(wire, context);
            this.callee = callee;
            this.calleeId = calleeId;
        }

        void greet() throws IOException {
            send(ByteBuffer.allocate(HELLO)
                    .putLong(MAGIC)
                    .putInt(VERSION)
                    .putInt(context.rank())
                    .putInt(callee)
                    .put(challenge)
                    .array());
        }

        /** Goes on as far as the bytes allow; returns whether the connection is ready for frames. */
        boolean advance() throws IOException {
            if (!received(Secret.LENGTH)) {
                return false;
            }
            byte[] answer = takeChallengeOrProof();
            if (!proved) {
                send(context.secret().prove(purpose("caller", context.rank(), callee, calleeId), answer));
                proved = true;
                return false;
            }
            if (!context.secret().accepts(purpose("callee", context.rank(), callee, calleeId), challenge, answer)) {
                throw new ProtocolException("what answers there does not know the job's secret");
            }
            return true;
        }
    }

    /** The end that accepted. */
    static final class Callee extends Handshake {
        private final long id;
        private int caller = -1;
        private byte[] callersChallenge = {};
        private byte[] challenge = {};

        Callee(WatchedSocket wire, TransportContext context, long id) {
            super(wire, context);
            this.id = id;
        }

        /** Goes on as far as the bytes allow; returns whether the caller has proved itself. */
        boolean advance() throws IOException {
            if (caller < 0) {
                if (received(HELLO)) {
                    answerHello();
                }
                return false;
            } else if (!received(Secret.LENGTH)) {
                return false;
            }
            String purpose = purpose("caller", caller, context.rank(), id);
            if (!context.secret().accepts(purpose, challenge, takeChallengeOrProof())) {
                throw new ProtocolException("the caller does not know the job's secret");
            }
            return true;
        }

        private void answerHello() throws IOException {
            if (due.getLong() != MAGIC || due.getInt() != VERSION) {
                throw new ProtocolException("the caller speaks another protocol or version");
            }
            caller = due.getInt();
            if (caller < 0 || caller >= context.size() || due.getInt() != context.rank()) {
                throw new ProtocolException("the caller is of another job");
            }
            callersChallenge = takeChallengeOrProof();
            challenge = Secret.challenge();
            send(challenge);
        }

        int caller() {
            return caller;
        }

        /** Tells the caller that this is the pair's connection. */
        void confirm() throws IOException {
            send(context.secret().prove(purpose("callee", caller, context.rank(), id), callersChallenge));
        }
    }
}
