package dev.tutti.transport.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Connects to whichever of a peer's addresses works. Each has a head start on the next, and is not given up for being
 * slow: so the preferred network wins if it works, and one that drops packets costs only the head start.
 */
final class Dialer {
    private static final long HEAD_START_NANOS = 250_000_000;

    private final Selector selector;
    private final List<InetSocketAddress> candidates;
    private final BiConsumer<InetSocketAddress, WatchedSocket> connected;
    private final Consumer<String> failed;
    private final Queue<InetSocketAddress> waiting = new ArrayDeque<>();
    private final Map<InetSocketAddress, WatchedSocket> connecting = new HashMap<>();
    private final List<String> failures = new ArrayList<>();
    private long nextStart;

    Dialer(
            Selector selector,
            List<InetSocketAddress> candidates,
            BiConsumer<InetSocketAddress, WatchedSocket> connected,
            Consumer<String> failed) {
        this.selector = selector;
        this.candidates = new ArrayList<>(candidates);
        this.connected = connected;
        this.failed = failed;
    }

    /** Starts with the first address that has not been ruled out. */
    void dial() {
        waiting.addAll(candidates);
        startNext();
    }

    void ruleOut(InetSocketAddress address, IOException cause) {
        candidates.remove(address);
        failures.add(address.getAddress().getHostAddress() + " port " + address.getPort() + ": " + cause.getMessage());
    }

    void poll() {
        if (!waiting.isEmpty() && System.nanoTime() - nextStart >= 0) {
            startNext();
        }
    }

    /** Returns whether the rank may sleep: nothing would wake it at the end of a head start. */
    boolean arm(Selector sleepSelector) throws IOException {
        for (WatchedSocket socket : connecting.values()) {
            socket.arm(sleepSelector, 0);
        }
        return waiting.isEmpty();
    }

    void closeAttempts() {
        waiting.clear();
        connecting.values().forEach(WatchedSocket::close);
        connecting.clear();
    }

    private void startNext() {
        InetSocketAddress address = waiting.poll();
        if (address == null) {
            if (connecting.isEmpty()) {
                failed.accept("cannot connect to it at " + String.join("; at ", failures));
            }
            return;
        }
        nextStart = System.nanoTime() + HEAD_START_NANOS;
        try {
            WatchedSocket socket = new WatchedSocket(SocketChannel.open(), selector);
            connecting.put(address, socket);
            socket.onReady(SelectionKey.OP_CONNECT, () -> finish(address, socket));
            socket.channel.connect(address);
            finish(address, socket);
        } catch (IOException e) {
            giveUp(address, e);
        } catch (UnsupportedAddressTypeException e) {
            giveUp(address, new IOException("this JVM has no IPv6", e));
        }
    }

    private void finish(InetSocketAddress address, WatchedSocket socket) {
        try {
            if (!socket.channel.finishConnect()) {
                return;
            }
        } catch (IOException e) {
            giveUp(address, e);
            return;
        }
        connecting.remove(address);
        closeAttempts();
        connected.accept(address, socket);
    }

    private void giveUp(InetSocketAddress address, IOException cause) {
        WatchedSocket socket = connecting.remove(address);
        if (socket != null) {
            socket.close();
        }
        ruleOut(address, cause);
        startNext();
    }
}
