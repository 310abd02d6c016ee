package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.Encryption;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** The coordinator's end of one connection: it answers the {@link CoordinatorHandshake}, and then passes messages on. */
final class RankConnection implements ControlChannel.Receiver {
    private static final int UNPROVED = -1;

    private final CoordinatorServer server;
    private final Coordinator coordinator;
    private final Credentials credentials;
    private final ControlChannel channel;
    private final long acceptedAt = System.nanoTime();
    private byte[] challenge = Secret.challenge();
    private boolean wantsTls;
    private boolean underTls;
    private int rank = UNPROVED;

    RankConnection(CoordinatorServer server, EventLoop loop, Credentials credentials) {
        this.server = server;
        this.credentials = credentials;
        coordinator = server.coordinator();
        channel = new ControlChannel(loop, coordinator.size(), this);
    }

    void greet(SocketChannel socket) throws IOException {
        channel.adopt(socket);
        wantsTls = credentials.encrypts() && channel.leavesHost();
        ByteBuffer body = ByteBuffer.allocate(CoordinatorHandshake.GREETING_LENGTH)
                .putInt(CoordinatorHandshake.MAGIC)
                .putInt(CoordinatorHandshake.VERSION)
                .put(challenge)
                .put((byte) (wantsTls ? 1 : 0));
        channel.send(new ControlMessage(Kind.GREETING, 0, body.array()));
    }

    ControlChannel channel() {
        return channel;
    }

    long ageMillis() {
        return (System.nanoTime() - acceptedAt) / 1_000_000;
    }

    @Override
    public void encrypted(byte[] binding) {
        underTls = true;
        challenge = binding;
        server.warnIfSecretIsShort();
        // Stretches a short secret while the rank does the same.
        var _ = credentials.secret(true);
    }

    @Override
    public void received(ControlMessage message) throws ProtocolException {
        if (rank == UNPROVED) {
            answer(message);
        } else {
            coordinator.receive(rank, message);
        }
    }

    @Override
    public void closed(IOException cause) {
        if (rank != UNPROVED) {
            coordinator.disconnected(rank);
        }
        server.forget(this);
    }

    private void answer(ControlMessage hello) throws ProtocolException {
        if (hello.kind() != Kind.HELLO || hello.body().length != CoordinatorHandshake.HELLO_LENGTH) {
            throw new ProtocolException("a malformed handshake");
        }
        ByteBuffer in = ByteBuffer.wrap(hello.body());
        int claimed = in.getInt();
        int size = in.getInt();
        byte[] theirChallenge = new byte[Secret.LENGTH];
        byte[] proof = new byte[Secret.LENGTH];
        in.get(theirChallenge).get(proof);
        Secret secret = credentials.secret(underTls);
        if (wantsTls && !underTls) {
            refuse("it did not encrypt its connection, as " + Encryption.PARAMETER + " asks of ranks on other hosts");
        } else if (!secret.accepts(CoordinatorHandshake.purpose("rank", claimed, size, underTls), challenge, proof)) {
            refuse("its secret is not the job's. Give every rank the same " + Environment.SECRET);
        } else if (size != coordinator.size() || claimed < 0 || claimed >= size) {
            refuse("it counts " + size + " ranks, and the job has " + coordinator.size());
        } else {
            String purpose = CoordinatorHandshake.purpose("server", claimed, size, underTls);
            welcome(claimed, secret.prove(purpose, underTls ? challenge : theirChallenge));
        }
    }

    private void welcome(int claimed, byte[] proof) {
        // Under one lock, so that no verdict is queued ahead of the welcome.
        synchronized (coordinator) {
            if (!coordinator.admits(claimed)) {
                refuse("that rank has joined before. Each rank joins once, under a number of its own");
                return;
            }
            channel.send(new ControlMessage(Kind.WELCOME, claimed, proof));
            channel.trust(this);
            rank = claimed;
            server.register(rank, this);
            coordinator.connected(rank);
        }
    }

    private void refuse(String reason) {
        channel.send(ControlMessage.ofText(Kind.REFUSED, 0, reason));
        channel.close();
        server.forget(this);
    }
}
