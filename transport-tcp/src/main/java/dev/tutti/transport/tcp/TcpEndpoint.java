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
 * The way to one peer: it calls at the first claim, or is called, and ends up with one {@link TcpConnection}.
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
    private @Nullable Dialer dialer;
    private Handshake.@Nullable Caller call;
    private @Nullable WatchedSocket losingCall;
    private @Nullable TcpConnection connection;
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
                    this::greet,
                    this::failToConnect);
        }
        dialer.dial();
    }

    private void greet(InetSocketAddress socket, WatchedSocket wire) {
        calls++;
        Handshake.Caller caller = new Handshake.Caller(wire, context, peer, address.id());
        call = caller;
        wire.when(SelectionKey.OP_READ, () -> advance(socket, caller));
        try {
            caller.greet();
        } catch (IOException e) {
            callAgain(socket, caller, e);
        }
    }

    private void advance(InetSocketAddress socket, Handshake.Caller caller) {
        try {
            if (caller.advance()) {
                call = null;
                establish(caller.wire);
            }
        } catch (IOException e) {
            callAgain(socket, caller, e);
        }
    }

    /** What answers at one of the peer's addresses may be somebody else, on a host that has that address too. */
    private void callAgain(InetSocketAddress socket, Handshake.Caller caller, IOException cause) {
        caller.wire.close();
        call = null;
        if (cause instanceof ProtocolException || calls == MAX_CALLS) {
            Objects.requireNonNull(dialer).ruleOut(socket, cause);
            calls = 0;
        }
        dial();
    }

    private void failToConnect(String reason) {
        hangUp();
        failure = reason;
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

    private void establish(WatchedSocket wire) {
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
        if (dialer != null) {
            dialer.hangUp();
        }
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
        TcpConnection open = connection;
        if (open != null) {
            boolean happened = open.poll(peer, receiver, readUnasked);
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
        if (call != null) {
            call.wire.arm(sleepSelector, 0);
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
