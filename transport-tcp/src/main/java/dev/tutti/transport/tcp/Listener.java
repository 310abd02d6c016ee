package dev.tutti.transport.tcp;

import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.slf4j.LoggerFactory;

/**
 * Accepts connections, and holds them until they have proved the secret. None is dropped for being slow, since a peer
 * may pause for any time. Instead the oldest gives way when there are too many; if that was a peer, it connects again.
 */
final class Listener {
    /** How many unauthenticated connections are held, beyond one for each rank. */
    static final int MOST_UNAUTHENTICATED = 64;

    private final TransportContext context;
    private final Selector selector;
    private final long id;
    private final TcpTransport transport;
    private final Map<InetSocketAddress, ServerSocketChannel> acceptors = new LinkedHashMap<>();
    private final SequencedSet<Handshake.Server> unauthenticated = new LinkedHashSet<>();
    private boolean warned;

    Listener(TransportContext context, List<InetAddress> addresses, Selector selector, long id, TcpTransport transport)
            throws IOException {
        this.context = context;
        this.selector = selector;
        this.id = id;
        this.transport = transport;
        IOException failure = new IOException("there is no address to listen on");
        for (InetAddress local : addresses) {
            try {
                listen(local);
            } catch (PortRange.FullException e) {
                close();
                throw e;
            } catch (IOException e) {
                // An IPv6 address is listed before it can be used.
                failure = new IOException("cannot listen on " + local.getHostAddress() + ": " + e.getMessage(), e);
            }
        }
        if (acceptors.isEmpty()) {
            throw failure;
        }
    }

    List<InetSocketAddress> addresses() {
        return List.copyOf(acceptors.keySet());
    }

    private void listen(InetAddress local) throws IOException {
        ServerSocketChannel acceptor = context.listen(local, context.size() + 4 * MOST_UNAUTHENTICATED);
        try {
            acceptor.configureBlocking(false);
            acceptor.register(selector, SelectionKey.OP_ACCEPT, (Runnable) () -> accept(acceptor));
        } catch (IOException e) {
            acceptor.close();
            throw e;
        }
        acceptors.put(new InetSocketAddress(local, acceptor.socket().getLocalPort()), acceptor);
    }

    /** Takes a few at a time, so that a flood cannot push a peer out before it has had its turn to answer. */
    private void accept(ServerSocketChannel acceptor) {
        try {
            for (int i = 0; i < MOST_UNAUTHENTICATED / 8; i++) {
                SocketChannel channel = acceptor.accept();
                if (channel == null) {
                    return;
                }
                Handshake.Server server =
                        new Handshake.Server(new WatchedSocket(channel, selector), transport, context, id);
                server.socket.onReady(SelectionKey.OP_READ, () -> advance(server));
                unauthenticated.add(server);
                if (unauthenticated.size() > context.size() + MOST_UNAUTHENTICATED) {
                    unauthenticated.removeFirst().socket.close();
                }
                advance(server);
            }
        } catch (IOException e) {
            // Most likely no descriptor is left. The client stays in the kernel's queue for the next poll.
            if (!unauthenticated.isEmpty()) {
                unauthenticated.removeFirst().socket.close();
            } else if (!warned) {
                warned = true;
                LoggerFactory.getLogger(Listener.class)
                        .warn("Rank {} cannot accept a connection, and keeps trying: {}", context.rank(), e.toString());
            }
        }
    }

    private void advance(Handshake.Server server) {
        try {
            if (server.advance()) {
                unauthenticated.remove(server);
                transport.accept(server);
            }
        } catch (IOException e) {
            unauthenticated.remove(server);
            server.socket.close();
        }
    }

    void arm(Selector sleepSelector) throws IOException {
        for (ServerSocketChannel acceptor : acceptors.values()) {
            acceptor.register(sleepSelector, SelectionKey.OP_ACCEPT);
        }
        for (Handshake.Server server : unauthenticated) {
            server.socket.arm(sleepSelector, 0);
        }
    }

    void close() throws IOException {
        while (!unauthenticated.isEmpty()) {
            unauthenticated.removeFirst().socket.close();
        }
        for (ServerSocketChannel acceptor : acceptors.values()) {
            acceptor.close();
        }
    }
}
