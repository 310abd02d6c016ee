package dev.tutti.transport.tcp;

import dev.tutti.jit.NotInlined;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Secret;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.Encryption;
import dev.tutti.transport.tls.TlsChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One rank's listener and connections. */
final class TcpTransport implements Transport {
    /** What a rank's buffers take in each direction once it has talked to every rank, unless frames get too short. */
    private static final long BUFFERS_PER_RANK = 4 << 20;

    private static final long SHORTEST_DEFAULT_FRAME = 16 << 10;

    /**
     * Up to this many connections are read without asking the selector first, which saves a system call for each frame.
     */
    private static final int FEW_CONNECTIONS = 2;

    /** How often the selector is asked all the same, for new connections and handshakes. */
    private static final long SELECT_NANOS = 50_000;

    /** The same once every peer is connected, when only outsiders can connect. */
    private static final long IDLE_SELECT_NANOS = 5_000_000;

    private final TransportContext context;
    private final Selector selector;
    private final LocalAddresses addresses;
    private final Listener listener;
    private final TcpAddress address;
    private final boolean encrypts;
    private final boolean everyPeerIsRemote;
    private final int eagerLimit;
    private final Duration linger;
    private final Arena buffers = Arena.ofShared();
    private final @Nullable TcpEndpoint[] endpoints;

    /** The endpoints that have connected or accepted: a poll looks at no others. */
    private final List<TcpEndpoint> active = new ArrayList<>();

    private final List<TcpConnection> connections = new ArrayList<>();
    private int peers;
    private long nextSelect = System.nanoTime();

    TcpTransport(TransportContext context, boolean everyPeerIsRemote) throws IOException {
        this.context = context;
        this.everyPeerIsRemote = everyPeerIsRemote;
        Parameters parameters = context.parameters();
        eagerLimit = Math.toIntExact(parameters.get(TcpComponent.EAGER_LIMIT));
        encrypts = !parameters.get(TcpComponent.TLS).equals(Encryption.OFF);
        linger = parameters.get(TcpComponent.LINGER);
        long share = Math.max(SHORTEST_DEFAULT_FRAME, Long.highestOneBit(BUFFERS_PER_RANK / context.size()));
        long frameSize = parameters.get(TcpComponent.FRAME_SIZE);
        int maxPayload = (int) (parameters.isSet(TcpComponent.FRAME_SIZE) ? frameSize : Math.min(frameSize, share));
        endpoints = new TcpEndpoint[context.size()];
        long id = ByteBuffer.wrap(Secret.challenge()).getLong();
        addresses = LocalAddresses.choose(context);
        selector = Selector.open();
        try {
            listener = new Listener(context, addresses.own(), selector, id, this);
        } catch (IOException e) {
            selector.close();
            throw e;
        }
        address = new TcpAddress(listener.addresses(), id, maxPayload);
    }

    @Override
    public byte[] address() {
        return address.encode();
    }

    @Override
    public boolean reaches(int peer, byte[] peerAddress) {
        return TcpAddress.decode(peerAddress).isPresent();
    }

    @Override
    public Endpoint endpoint(int peer, byte[] peerAddress) {
        TcpAddress other = TcpAddress.decode(peerAddress)
                .orElseThrow(() -> new IllegalArgumentException("tcp does not reach rank " + peer));
        TcpEndpoint endpoint =
                new TcpEndpoint(this, context, peer, other, Math.min(address.maxPayload(), other.maxPayload()));
        endpoints[peer] = endpoint;
        if (peers++ == 0 && encrypts && !context.isLocalJob()) {
            TlsChannel.prepare();
        }
        return endpoint;
    }

    /** Takes a connection whose caller has proved the secret. */
    void accept(Handshake.Server server) {
        TcpEndpoint endpoint = endpoints[server.client()];
        if (endpoint == null) {
            server.socket.close();
        } else {
            endpoint.accept(server);
        }
    }

    @Override
    @NotInlined
    public boolean poll() {
        int connected = connections.size();
        boolean few = connected <= FEW_CONNECTIONS;
        long now = System.nanoTime();
        if (!few || now - nextSelect >= 0) {
            nextSelect = now + (connected < peers ? SELECT_NANOS : IDLE_SELECT_NANOS);
            select();
        }
        Receiver receiver = context.receiver();
        boolean happened = connections.size() != connected;
        for (int i = 0; i < active.size(); i++) {
            happened |= active.get(i).poll(receiver, few);
        }
        return happened;
    }

    @NotInlined
    private void select() {
        try {
            selector.selectNow(WatchedSocket::runAction);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    @NotInlined
    public boolean arm() {
        try {
            listener.arm(context.sleepSelector());
            boolean idle = true;
            for (int i = 0; i < active.size(); i++) {
                idle &= active.get(i).arm(context.sleepSelector());
            }
            return idle;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void disarm() {
        nextSelect = System.nanoTime();
    }

    @Override
    public void close() {
        if (!selector.isOpen()) {
            return;
        }
        try (buffers;
                selector) {
            active.forEach(TcpEndpoint::closeAttempts);
            connections.forEach(TcpConnection::sayGoodbye);
            listener.close();
            awaitGoodbyes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            connections.forEach(TcpConnection::close);
        }
    }

    private void awaitGoodbyes() throws IOException {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            long millisLeft = TimeUnit.MILLISECONDS.convert(linger);
            while (connections.stream().anyMatch(TcpConnection::isAwaited) && millisLeft >= 0) {
                interrupted |= Thread.interrupted();
                selector.select(WatchedSocket::runAction, Math.max(millisLeft, 1));
                millisLeft = TimeUnit.MILLISECONDS.convert(linger.minusNanos(System.nanoTime() - start));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    TcpConnection connected(WatchedSocket socket, int maxPayload) {
        TcpConnection connection = new TcpConnection(
                socket, new Frames.Outgoing(buffers, maxPayload), new Frames.Incoming(buffers, maxPayload));
        connections.add(connection);
        return connection;
    }

    void disconnect(TcpConnection connection) {
        connection.close();
        connections.remove(connection);
    }

    void activate(TcpEndpoint endpoint) {
        active.add(endpoint);
    }

    boolean needsTls(WatchedSocket socket) throws IOException {
        return encrypts && (everyPeerIsRemote || Encryption.leavesHost(socket.channel));
    }

    /** Returns the size of a connection's TLS buffers. The least is a whole record, whatever the peer's frames are. */
    int tlsBytes() {
        return Math.max(TlsChannel.MOST_PLAINTEXT, address.maxPayload());
    }

    LocalAddresses addresses() {
        return addresses;
    }

    Selector selector() {
        return selector;
    }

    int eagerLimit() {
        return eagerLimit;
    }
}
