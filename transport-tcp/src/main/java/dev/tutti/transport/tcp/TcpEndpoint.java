package dev.tutti.transport.tcp;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.TransportContext;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The way to one peer: it calls at the first claim, or is called, and ends up with one {@link Connection}.
 *
 * <p>When both call at once, the lower rank's call wins. The higher rank confirms it and hangs up its own, which the
 * lower has left unconfirmed. No frame is sent before a confirmation, so none is lost with the losing call.
 */
final class TcpEndpoint implements Endpoint {
    /** A callee that is flooded by strangers may hang up on a peer. */
    private static final int MAX_CALLS = 16;

    private final TcpTransport transport;
    private final TransportContext context;
    private final int peer;
    private final TcpAddress address;
    private final int maxPayload;
    private Handshake.@Nullable Caller call;
    private @Nullable Wire losingCall;
    private @Nullable Connection connection;
    private int calls;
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

    private void dial() {
        calls++;
        try {
            Wire wire = new Wire(SocketChannel.open(), transport.selector());
            Handshake.Caller caller = new Handshake.Caller(wire, context, peer, address.id());
            call = caller;
            wire.when(SelectionKey.OP_CONNECT, () -> connect(caller));
            wire.channel.connect(address.socket());
            connect(caller);
        } catch (IOException e) {
            failToConnect(e);
        }
    }

    private void connect(Handshake.Caller caller) {
        try {
            if (caller.wire.channel.finishConnect()) {
                caller.wire.when(SelectionKey.OP_READ, () -> advance(caller));
                caller.greet();
            }
        } catch (IOException e) {
            failToConnect(e);
        }
    }

    private void advance(Handshake.Caller caller) {
        try {
            if (caller.advance()) {
                call = null;
                establish(caller.wire);
            }
        } catch (IOException e) {
            if (e instanceof ProtocolException || calls == MAX_CALLS) {
                failToConnect(e);
            } else {
                caller.wire.close();
                dial();
            }
        }
    }

    private void failToConnect(IOException cause) {
        hangUp();
        failure = "cannot connect to it at " + address.describe() + ": " + cause.getMessage();
    }

    /** Takes a call from the peer, which has proved itself. */
    void answer(Handshake.Callee callee) {
        if (connection != null || failure != null) {
            callee.wire.close();
        } else if (call != null && context.rank() < peer) {
            // Held open, so that the peer neither calls again nor misses our death.
            if (losingCall != null) {
                losingCall.close();
            }
            losingCall = callee.wire;
            losingCall.when(0, () -> {});
        } else {
            try {
                callee.confirm();
                activate();
                establish(callee.wire);
            } catch (IOException e) {
                callee.wire.close();
            }
        }
    }

    private void establish(Wire wire) {
        hangUp();
        connection = transport.connected(wire, maxPayload);
    }

    private void activate() {
        if (!active) {
            active = true;
            transport.activate(this);
        }
    }

    /** Closes the calls that have not become the connection. */
    void hangUp() {
        if (call != null) {
            call.wire.close();
            call = null;
        }
        if (losingCall != null) {
            losingCall.close();
            losingCall = null;
        }
    }

    boolean poll(Receiver receiver, boolean readUnasked) {
        Connection open = connection;
        if (open != null) {
            boolean happened = open.poll(peer, receiver, readUnasked);
            if (open.end() == null) {
                return happened;
            }
            failure = open.end();
            connection = null;
            transport.disconnect(open);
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
        if (call != null) {
            call.wire.arm(sleepSelector, 0);
        }
        if (connection == null) {
            return failure == null || lost;
        }
        boolean canGoOn = refused && connection.flushed();
        if (canGoOn) {
            refused = false;
        }
        return connection.arm(sleepSelector) && !canGoOn;
    }
}
