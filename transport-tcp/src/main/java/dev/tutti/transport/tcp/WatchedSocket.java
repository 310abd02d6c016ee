package dev.tutti.transport.tcp;

import dev.tutti.transport.tls.TlsChannel;
import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.ByteChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A non-blocking socket, watched by the transport's own selector and, while the rank sleeps, by the runtime's. */
final class WatchedSocket {
    final SocketChannel channel;

    /** What all bytes after the hello go through, on an encrypted connection. */
    @Nullable
    TlsChannel tls;

    private final SelectionKey key;

    /** Takes the channel over, and closes it on failure. */
    WatchedSocket(SocketChannel channel, Selector selector) throws IOException {
        this.channel = channel;
        try {
            channel.configureBlocking(false);
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            key = channel.register(selector, 0);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Returns what to read and write. */
    ByteChannel stream() {
        return tls == null ? channel : tls;
    }

    /** Has a poll run the action whenever the socket is ready for one of these operations. */
    void onReady(int operations, Runnable action) {
        key.interestOps(operations).attach(action);
    }

    /** Runs the action of a key that the transport's selector found ready, unless an earlier action has closed it. */
    static void runAction(SelectionKey ready) {
        if (ready.isValid()) {
            ((Runnable) ready.attachment()).run();
        }
    }

    /** Has the rank woken by what the socket waits for, and by these further operations. */
    void arm(Selector sleepSelector, int further) throws ClosedChannelException {
        channel.register(sleepSelector, key.interestOps() | further);
    }

    void close() {
        try (channel) {
            // The descriptor lives until both selectors have let go of it; the other end should not wait for that.
            if (channel.isConnected()) {
                channel.shutdownOutput();
            }
        } catch (IOException alreadyBroken) {
            // Nothing more can be done for it.
        }
    }
}
