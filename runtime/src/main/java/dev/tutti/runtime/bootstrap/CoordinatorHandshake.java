package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A rank's attempt to connect to a coordinator, in which both prove the job's secret. {@link RankConnection} is the
 * other end. The bodies of the messages are:
 *
 * <pre>
 * coordinator: GREETING   MAGIC:32 | VERSION:32 | challenge
 * rank:        HELLO      rank:32 | size:32 | challenge | proof
 * coordinator: WELCOME    proof;  or REFUSED, and why
 * </pre>
 */
final class CoordinatorHandshake implements ControlChannel.Receiver {
    static final int MAGIC = 0x54555454;

    /** Covers the frames between ranks too: ranks of different versions never meet. */
    static final int VERSION = 2;

    static final int GREETING_LENGTH = 2 * Integer.BYTES + Secret.LENGTH;
    static final int HELLO_LENGTH = 2 * Integer.BYTES + 2 * Secret.LENGTH;

    private static final String FOREIGN = "what listens there is not a rendezvous of this version of Tutti";

    enum Stage {
        CONNECTING,
        AWAITING_GREETING,
        AWAITING_WELCOME,
        SUCCEEDED,
        FAILED
    }

    /** Hears how a handshake ends, and after a success all that comes on its channel. */
    interface Client extends ControlChannel.Receiver {
        void welcomed(ControlChannel channel) throws IOException;

        /** A {@link ProtocolException} says that what listens there will never let this rank in. */
        void handshakeFailed(IOException cause);
    }

    /** A coordinator that is flooded by strangers may hang up on a rank that has yet to prove itself. */
    static final class HangUpException extends IOException {
        private static final long serialVersionUID = 1;

        HangUpException(IOException cause) {
            super("the connection was closed before the job's secret was proved", cause);
        }
    }

    private final Rendezvous job;
    private final Secret secret;
    private final Client client;
    private final ControlChannel channel;
    private final byte[] challenge = Secret.challenge();
    private Stage stage = Stage.CONNECTING;
    private @Nullable IOException failure;

    CoordinatorHandshake(EventLoop loop, InetSocketAddress address, Rendezvous job, Client client) {
        this.job = job;
        this.client = client;
        secret = new Secret(job.secret());
        channel = new ControlChannel(loop, job.size(), this);
        channel.connect(address);
    }

    /** Returns what a proof is for, so that none serves for another speaker, rank or job size. */
    static String purpose(String speaker, int rank, int size) {
        return "rendezvous " + VERSION + " " + speaker + " " + rank + " " + size;
    }

    Stage stage() {
        return stage;
    }

    @Nullable
    IOException failure() {
        return failure;
    }

    ControlChannel channel() {
        return channel;
    }

    @Override
    public void opened() {
        stage = Stage.AWAITING_GREETING;
    }

    @Override
    public void received(ControlMessage message) throws ProtocolException {
        if (stage == Stage.AWAITING_GREETING) {
            channel.send(hello(message));
            stage = Stage.AWAITING_WELCOME;
        } else if (message.kind() == Kind.REFUSED) {
            throw new ProtocolException(message.text());
        } else if (!secret.accepts(purpose("server", job.rank(), job.size()), challenge, message.body())) {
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
        } else if (!(cause instanceof ProtocolException) && stage != Stage.CONNECTING) {
            reason = new HangUpException(cause);
        }
        failure = reason;
        stage = Stage.FAILED;
        client.handshakeFailed(reason);
    }

    private ControlMessage hello(ControlMessage greeting) throws ProtocolException {
        ByteBuffer in = ByteBuffer.wrap(greeting.body());
        if (in.remaining() != GREETING_LENGTH || in.getInt() != MAGIC || in.getInt() != VERSION) {
            throw new ProtocolException(FOREIGN);
        }
        byte[] theirs = Arrays.copyOfRange(greeting.body(), in.position(), GREETING_LENGTH);
        ByteBuffer out = ByteBuffer.allocate(HELLO_LENGTH)
                .putInt(job.rank())
                .putInt(job.size())
                .put(challenge)
                .put(secret.prove(purpose("rank", job.rank(), job.size()), theirs));
        return new ControlMessage(Kind.HELLO, 0, out.array());
    }
}
