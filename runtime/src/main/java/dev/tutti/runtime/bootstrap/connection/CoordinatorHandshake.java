package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's attempt to connect to a coordinator, in which both prove the job's secret. {@code RankConnection} is the
 * other end. The bodies of the messages are:
 *
 * <pre>
 * coordinator: GREETING   MAGIC:32 | VERSION:32 | challenge | lobby's priority:7 | wants TLS:1
 * rank:        HELLO      rank:32 | size:32 | challenge | proof
 * coordinator: WELCOME    proof;  or REFUSED, and why;  or TRY_AGAIN
 * </pre>
 *
 * <p>If either end wants TLS, the rank starts it after the greeting, and both sign the connection's binding instead of
 * the challenges. So nobody who alters the greeting can turn it off, and ranks that differ on it still meet and are told
 * so. The rank proves first: a stranger who connects gets nothing to guess the secret from.
 *
 * <p>The clients of a {@code Lobby} do the same, with their role in place of a rank, and its id in place of a size.
 */
public final class CoordinatorHandshake implements ControlChannel.Receiver {
    public static final int MAGIC = 0x54555454;

    /** Covers the frames between ranks too: ranks of different versions never meet. */
    public static final int VERSION = 4;

    public static final int GREETING_LENGTH = 2 * Integer.BYTES + Secret.LENGTH + 1;
    public static final int HELLO_LENGTH = 2 * Integer.BYTES + 2 * Secret.LENGTH;

    private static final String FOREIGN = "what listens there is not a rendezvous of this version of Tutti";

    public enum Stage {
        CONNECTING,
        AWAITING_GREETING,
        AWAITING_WELCOME,
        SUCCEEDED,
        FAILED
    }

    /** Hears how a handshake ends, and after a success all that comes on its channel. */
    public interface Client extends ControlChannel.Receiver {
        Credentials credentials();

        /** Returns whether to go on after the greeting of a server whose lobby has this priority. */
        default boolean isWorthEntering(int priority) {
            return true;
        }

        void welcomed(ControlChannel channel) throws IOException;

        /** A {@link ProtocolException} says that what listens there will never let this rank in. */
        void handshakeFailed(IOException cause);
    }

    /** A coordinator that is flooded by strangers may hang up on a rank that has yet to prove itself. */
    public static final class HangUpException extends IOException {
        private static final long serialVersionUID = 1;

        HangUpException(IOException cause) {
            super(
                    "the connection was closed before the job's secret was proved"
                            + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")"),
                    cause);
        }
    }

    /** The rank has left a job in which others still are. */
    static final class TooEarlyException extends IOException {
        private static final long serialVersionUID = 1;

        TooEarlyException() {
            super("the last job has not ended");
        }
    }

    private final int rank;
    private final int size;
    private final Client client;
    private final ControlChannel channel;
    private byte[] challenge = Secret.challenge();
    private boolean underTls;
    private Stage stage = Stage.CONNECTING;
    private @Nullable IOException failure;

    public CoordinatorHandshake(EventLoop loop, InetSocketAddress address, int rank, int size, Client client) {
        this.rank = rank;
        this.size = size;
        this.client = client;
        channel = new ControlChannel(loop, rank < 0 ? 1 : size, this);
        channel.connect(address);
    }

    /** Returns what a proof is for, so that none serves for another speaker, rank, job size or kind of connection. */
    public static String purpose(String speaker, int rank, int size, boolean underTls) {
        return "rendezvous " + VERSION + " " + speaker + " " + rank + " " + size + (underTls ? " tls" : "");
    }

    public Stage stage() {
        return stage;
    }

    @Nullable
    IOException failure() {
        return failure;
    }

    public ControlChannel channel() {
        return channel;
    }

    @Override
    public void opened() {
        stage = Stage.AWAITING_GREETING;
    }

    @Override
    public void encrypted(byte[] binding) {
        challenge = binding;
        channel.send(hello(binding));
    }

    @Override
    public void received(ControlMessage message) throws IOException {
        if (stage == Stage.AWAITING_GREETING) {
            answer(message);
        } else if (message.kind() == Kind.REFUSED) {
            throw new ProtocolException(message.text());
        } else if (message.kind() == Kind.TRY_AGAIN) {
            throw new TooEarlyException();
        } else if (!secret().accepts(purpose("server", rank, size, underTls), challenge, message.body())) {
            throw new ProtocolException("what listens there does not know the job's secret");
        } else {
            try {
                client.welcomed(channel);
                channel.trust(client);
                stage = Stage.SUCCEEDED;
            } catch (IOException e) {
                channel.close();
                closed(e);
            }
        }
    }

    @Override
    public void closed(IOException cause) {
        IOException reason = cause;
        if (cause instanceof ProtocolException && stage == Stage.AWAITING_GREETING) {
            reason = new ProtocolException(FOREIGN);
        } else if (!(cause instanceof ProtocolException || cause instanceof TooEarlyException)
                && stage != Stage.CONNECTING) {
            reason = new HangUpException(cause);
        }
        failure = reason;
        stage = Stage.FAILED;
        client.handshakeFailed(reason);
    }

    private void answer(ControlMessage greeting) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(greeting.body());
        if (in.remaining() != GREETING_LENGTH || in.getInt() != MAGIC || in.getInt() != VERSION) {
            throw new ProtocolException(FOREIGN);
        }
        stage = Stage.AWAITING_WELCOME;
        byte[] theirs = new byte[Secret.LENGTH];
        int flags = Byte.toUnsignedInt(in.get(theirs).get());
        if (!client.isWorthEntering(flags >> 1)) {
            throw new IOException("it is no better than the lobby that has answered before");
        }
        underTls = (flags & 1) != 0 || (client.credentials().encrypts() && channel.leavesHost());
        if (underTls) {
            channel.startTls();
        } else {
            channel.send(hello(theirs));
        }
    }

    private Secret secret() {
        return client.credentials().secret(underTls);
    }

    private ControlMessage hello(byte[] signed) {
        ByteBuffer out = ByteBuffer.allocate(HELLO_LENGTH)
                .putInt(rank)
                .putInt(size)
                .put(challenge)
                .put(secret().prove(purpose("rank", rank, size, underTls), signed));
        return new ControlMessage(Kind.HELLO, 0, out.array());
    }
}
