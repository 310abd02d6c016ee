package dev.tutti.transport.tcp;

import dev.tutti.transport.TransportContext;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/**
 * Accepts connections, and holds them until they have proved the secret. None is dropped for being slow, since a peer
 * may pause for any time. Instead the oldest gives way when there are too many; if that was a peer, it calls again.
 */
final class Listener {
    /** How many unproved connections are held, beyond one for each rank. */
    static final int STRANGERS = 64;

    private final TransportContext context;
    private final Selector selector;
    private final long id;
    private final Consumer<Handshake.Callee> proved;
    private final Map<InetSocketAddress, ServerSocketChannel> servers = new LinkedHashMap<>();
    private final SequencedSet<Handshake.Callee> unproved = new LinkedHashSet<>();
    private boolean warned;

    Listener(
            TransportContext context,
            List<InetAddress> addresses,
            Selector selector,
            long id,
            Consumer<Handshake.Callee> proved)
            throws IOException {
        this.context = context;
        this.selector = selector;
        this.id = id;
        this.proved = proved;
        IOException failure = new IOException("there is no address to listen on");
        for (InetAddress local : addresses) {
            try {
                listen(local);
            } catch (IOException e) {
                // An IPv6 address is listed before it can be used.
                failure = new IOException("cannot listen on " + local.getHostAddress() + ": " + e.getMessage(), e);
            }
        }
        if (servers.isEmpty()) {
            throw failure;
        }
    }

    List<InetSocketAddress> addresses() {
        return List.copyOf(servers.keySet());
    }

    private void listen(InetAddress local) throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(
                local instanceof Inet4Address ? StandardProtocolFamily.INET : StandardProtocolFamily.INET6);
        try {
            server.bind(new InetSocketAddress(local, 0), context.size() + 4 * STRANGERS);
            server.configureBlocking(false);
            server.register(selector, SelectionKey.OP_ACCEPT, (Runnable) () -> accept(server));
        } catch (IOException e) {
            server.close();
            throw e;
        }
        servers.put(new InetSocketAddress(local, server.socket().getLocalPort()), server);
    }

    /** Takes a few at a time, so that a flood cannot push a peer out before it has had its turn to answer. */
    private void accept(ServerSocketChannel server) {
        try {
            for (int i = 0; i < STRANGERS / 8; i++) {
                SocketChannel channel = server.accept();
                if (channel == null) {
                    return;
                }
                Handshake.Callee callee = new Handshake.Callee(new WatchedSocket(channel, selector), context, id);
                callee.wire.when(SelectionKey.OP_READ, () -> advance(callee));
                unproved.add(callee);
                if (unproved.size() > context.size() + STRANGERS) {
                    unproved.removeFirst().wire.close();
                }
                advance(callee);
            }
        } catch (IOException e) {
            // Most likely no descriptor is left. The caller stays in the kernel's queue for the next poll.
            if (!unproved.isEmpty()) {
                unproved.removeFirst().wire.close();
            } else if (!warned) {
                warned = true;
                LoggerFactory.getLogger(Listener.class)
                        .warn("Rank {} cannot accept a connection, and keeps trying: {}", context.rank(), e.toString());
            }
        }
    }

    private void advance(Handshake.Callee callee) {
        try {
            if (callee.advance()) {
                unproved.remove(callee);
                proved.accept(callee);
            }
        } catch (IOException e) {
            unproved.remove(callee);
            callee.wire.close();
        }
    }

    void arm(Selector sleepSelector) throws IOException {
        for (ServerSocketChannel server : servers.values()) {
            server.register(sleepSelector, SelectionKey.OP_ACCEPT);
        }
        for (Handshake.Callee callee : unproved) {
            callee.wire.arm(sleepSelector, 0);
        }
    }

    void close() throws IOException {
        while (!unproved.isEmpty()) {
            unproved.removeFirst().wire.close();
        }
        for (ServerSocketChannel server : servers.values()) {
            server.close();
        }
    }
}
