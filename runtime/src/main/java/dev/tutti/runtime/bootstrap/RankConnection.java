package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.bootstrap.connection.ControlChannel;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake;
import dev.tutti.runtime.bootstrap.connection.Credentials;
import dev.tutti.runtime.bootstrap.connection.EventLoop;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.Encryption;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Optional;

/** The coordinator's end of one connection: it answers the {@link CoordinatorHandshake}, and then passes messages on. */
final class RankConnection implements ControlChannel.Receiver {
    private static final int UNPROVED = -1;

    static final String AS_NEWCOMER = "To replace a rank of a running job, start the process with " + Environment.RANK
            + "=" + Environment.NEWCOMER + ", and have the job call admit()";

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
        channel = new ControlChannel(loop, Math.max(1, coordinator.size()), this);
    }

    void greet(SocketChannel socket) throws IOException {
        channel.adopt(socket);
        wantsTls = credentials.encrypts() && channel.leavesHost();
        ByteBuffer body = ByteBuffer.allocate(CoordinatorHandshake.GREETING_LENGTH)
                .putInt(CoordinatorHandshake.MAGIC)
                .putInt(CoordinatorHandshake.VERSION)
                .put(challenge)
                .put((byte) (server.lobbyPriority() << 1 | (wantsTls ? 1 : 0)));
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
    public void received(ControlMessage message) throws IOException {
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

    private void answer(ControlMessage hello) throws IOException {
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
        boolean proved =
                secret.accepts(CoordinatorHandshake.purpose("rank", claimed, size, underTls), challenge, proof);
        boolean forLobby = claimed == Lobby.GUEST || claimed == Lobby.HOST;
        if (wantsTls && !underTls) {
            refuse("it did not encrypt its connection, as " + Encryption.PARAMETER + " asks of ranks on other hosts");
        } else if (server.isProvisional() && !(proved && forLobby)) {
            standAside(claimed);
        } else if (!proved) {
            refuse("its secret is not the job's. Give "
                    + (forLobby && size != Lobby.OF_JOB ? "both jobs" : "every rank") + " the same "
                    + Environment.SECRET);
        } else if (forLobby) {
            enterLobby(claimed, size, secret, theirChallenge);
        } else if (coordinator.size() == 0) {
            refuse("the job there has started. " + AS_NEWCOMER);
        } else if (size != coordinator.size() || claimed < 0 || claimed >= size) {
            refuse("it counts " + size + " ranks, and the job has " + coordinator.size());
        } else {
            welcome(claimed, prove(claimed, size, secret, theirChallenge));
        }
    }

    private byte[] prove(int claimed, int size, Secret secret, byte[] theirChallenge) {
        String purpose = CoordinatorHandshake.purpose("server", claimed, size, underTls);
        return secret.prove(purpose, underTls ? challenge : theirChallenge);
    }

    private void enterLobby(int role, int id, Secret secret, byte[] theirChallenge) {
        Lobby lobby = server.lobby();
        if (id != lobby.id()) {
            refuse(id == Lobby.OF_JOB ? "a port of the job listens there" : "it has been closed");
        } else {
            channel.send(new ControlMessage(Kind.WELCOME, 0, prove(role, id, secret, theirChallenge)));
            channel.trust(lobby.add(channel, role == Lobby.HOST));
            server.forget(this);
        }
    }

    /**
     * A newcomer that serves the address has no right to refuse anybody, since its own secret may be the wrong one. It
     * hangs up, so that the caller tries again, and frees the address for a job that may want it.
     */
    private void standAside(int claimed) throws IOException {
        if (claimed == Lobby.HOST || (claimed == 0 && !channel.leavesHost())) {
            server.yieldAddress(claimed == Lobby.HOST);
        }
        channel.close();
        server.forget(this);
    }

    private void welcome(int claimed, byte[] proof) {
        // Under one lock, so that no verdict is queued ahead of the welcome.
        synchronized (coordinator) {
            Optional<ControlMessage> refusal = coordinator.turnAway(claimed);
            if (refusal.isPresent()) {
                hangUp(refusal.get());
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
        hangUp(ControlMessage.ofText(Kind.REFUSED, 0, reason));
    }

    private void hangUp(ControlMessage last) {
        channel.send(last);
        channel.close();
        server.forget(this);
    }
}
