package dev.tutti.transport.tcp;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.TransportContext;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer. It connects at the first claim, or accepts the peer's connection, and ends up with one {@link
 * TcpConnection}.
 *
 * <p>When both connect at once, the lower rank's connection wins. The higher rank confirms it and closes its own, which
 * the lower has left unconfirmed. No frame is sent before a confirmation, so none is lost with the losing connection.
 */
final class TcpEndpoint implements Endpoint {
    /** A listener that is flooded with connections from outside the job may drop a peer's, so the peer tries again. */
    private static final int MAX_ATTEMPTS = 16;

    private final TcpTransport transport;
    private final TransportContext context;
    private final int peer;
    private final TcpAddress address;
    private final int maxPayload;
    private @Nullable Dialer dialer;
    private Handshake.@Nullable Client handshake;
    private @Nullable WatchedSocket losingSocket;
    private @Nullable TcpConnection connection;
    private int attempts;
    private boolean active;
    private boolean refused;
    private @Nullable String failure;
    private boolean lost;

    TcpEndpoint(TcpTransport transport, TransportContext context, int peer, TcpAddress address, int maxPayload) {
        this.transport = transport;
        this.context = context;
        this.peer = peer;
        this.address = address;
        this.maxPayload = maxPayload;
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public int eagerLimit() {
        return transport.eagerLimit();
    }

    @Override
    @NotInlined
    public long claim(int length) {
        Objects.checkIndex(length, maxPayload + 1);
        if (!active) {
            activate();
            dial();
        }
        long offset = connection == null ? FULL : connection.claim(length);
        refused |= offset == FULL;
        return offset;
    }

    @Override
    public MemorySegment memory() {
        return Objects.requireNonNull(connection, "No claim stands").memory();
    }

    @Override
    public void commit(long word0, long word1, long word2) {
        if (connection != null) {
            connection.commit(word0, word1, word2);
        }
    }

    @Override
    public boolean flushed() {
        return connection == null || connection.flushed();
    }

    /** The peer sends only on a connection that this end has accepted, or on which it has proved the secret. */
    @Override
    public boolean hasOpenStream() {
        return connection != null || handshake != null;
    }

    @Override
    public void abandon() {
        if (connection != null) {
            connection.abandon();
        }
    }

    private void dial() {
        if (dialer == null) {
            dialer = new Dialer(
                    transport.selector(),
                    transport.addresses().likeliestFirst(address.sockets()),
                    this::sendHello,
                    this::failToConnect);
        }
        dialer.dial();
    }

    private void sendHello(InetSocketAddress target, WatchedSocket socket) {
        attempts++;
        Handshake.Client client = new Handshake.Client(socket, transport, context, peer, address.id());
        handshake = client;
        socket.onReady(SelectionKey.OP_READ, () -> advance(target, client));
        try {
            client.sendHello();
        } catch (IOException e) {
            retry(target, client, e);
        }
    }

    private void advance(InetSocketAddress target, Handshake.Client client) {
        try {
            if (client.advance()) {
                handshake = null;
                establish(client.socket);
            }
        } catch (IOException e) {
            retry(target, client, e);
        }
    }

    /** What answers at one of the peer's addresses may be somebody else, on a host that has that address too. */
    private void retry(InetSocketAddress target, Handshake.Client client, IOException cause) {
        client.socket.close();
        handshake = null;
        if (cause instanceof ProtocolException || attempts == MAX_ATTEMPTS) {
            Objects.requireNonNull(dialer).ruleOut(target, cause);
            attempts = 0;
        }
        dial();
    }

    private void failToConnect(String reason) {
        closeAttempts();
        failure = reason;
    }

    /** Takes a connection from the peer, which has proved the secret. */
    void accept(Handshake.Server server) {
        if (connection != null || failure != null) {
            server.socket.close();
        } else if (handshake != null && context.rank() < peer) {
            // It stays open, so that the peer does not connect again, and still notices if this rank dies.
            if (losingSocket != null) {
                losingSocket.close();
            }
            losingSocket = server.socket;
            losingSocket.onReady(0, () -> {});
        } else {
            try {
                server.confirm();
                activate();
                establish(server.socket);
            } catch (IOException e) {
                server.socket.close();
            }
        }
    }

    private void establish(WatchedSocket socket) {
        closeAttempts();
        connection = transport.connected(socket, maxPayload);
    }

    private void activate() {
        if (!active) {
            active = true;
            transport.activate(this);
        }
    }

    /** Closes the sockets that have not become the connection. */
    void closeAttempts() {
        if (dialer != null) {
            dialer.closeAttempts();
        }
        if (handshake != null) {
            handshake.socket.close();
            handshake = null;
        }
        if (losingSocket != null) {
            losingSocket.close();
            losingSocket = null;
        }
    }

    boolean poll(Receiver receiver, boolean readWithoutSelect) {
        TcpConnection open = connection;
        if (open != null) {
            boolean happened = open.poll(peer, receiver, readWithoutSelect);
            if (open.end() == null) {
                return happened;
            }
            failure = open.end();
            connection = null;
            transport.disconnect(open);
        } else if (dialer != null) {
            dialer.poll();
        }
        if (failure == null || lost) {
            return false;
        }
        lost = true;
        receiver.lost(peer, failure);
        return true;
    }

    /** Returns whether the rank may sleep, as far as this peer goes. */
    boolean arm(Selector sleepSelector) throws IOException {
        if (handshake != null) {
            handshake.socket.arm(sleepSelector, 0);
        }
        if (connection == null) {
            return (dialer == null || dialer.arm(sleepSelector)) && (failure == null || lost);
        }
        boolean canGoOn = refused && connection.flushed();
        if (canGoOn) {
            refused = false;
        }
        return connection.arm(sleepSelector) && !canGoOn;
    }
}
