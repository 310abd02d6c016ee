package dev.tutti.transport.tcp;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.tls.TlsChannel;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A connection whose ends have proved the job's secret, and which carries frames both ways. */
final class TcpConnection {
    private final WatchedSocket socket;
    private final ByteChannel stream;
    private final @Nullable TlsChannel tls;
    private final Frames.Outgoing out;
    private final Frames.Incoming in;
    private boolean readable;

    /** Writing has failed. What the peer sent before is still to be read, and reading will find the end. */
    private boolean writeFailed;

    private boolean abandoned;
    private @Nullable String end;

    TcpConnection(WatchedSocket socket, Frames.Outgoing out, Frames.Incoming in) {
        this.socket = socket;
        stream = socket.stream();
        tls = socket.tls;
        this.out = out;
        this.in = in;
        socket.onReady(SelectionKey.OP_READ, () -> readable = true);
    }

    long claim(int length) {
        return writeFailed ? Endpoint.FULL : out.claim(length);
    }

    MemorySegment memory() {
        return out.memory;
    }

    @NotInlined
    void commit(long word0, long word1, long word2) {
        // While bytes are staged the socket is full, and polls try it.
        boolean socketHadRoom = out.isEmpty();
        out.commit(word0, word1, word2);
        if (socketHadRoom) {
            write();
        }
    }

    boolean flushed() {
        return out.isEmpty() && (tls == null || tls.isFlushed());
    }

    /** Returns whether TLS holds bytes that it has read, of which the selector knows nothing. */
    private boolean hasTlsInput() {
        return tls != null && tls.hasInput();
    }

    private boolean write() {
        try {
            return out.writeTo(stream) || flushed();
        } catch (IOException e) {
            writeFailed = true;
            out.discard();
            return true;
        } catch (OutOfMemoryError _) {
            // TLS needs the heap. The frames stay where they are until the program has freed some.
            return false;
        }
    }

    private int read() throws IOException {
        try {
            return in.readFrom(stream);
        } catch (OutOfMemoryError _) {
            return 0;
        }
    }

    /**
     * Writes and reads at most once each, and delivers at most one frame.
     *
     * @param withoutSelect whether to read although the selector has not said that there is something
     */
    @NotInlined
    boolean poll(int peer, Receiver receiver, boolean withoutSelect) {
        boolean happened = !flushed() && write();
        try {
            if (!in.isReady()) {
                if (!readable && !withoutSelect && !hasTlsInput()) {
                    return happened;
                }
                readable = false;
                int read = read();
                if (read < 0) {
                    end = "its connection ended without a goodbye";
                }
                if (!in.isReady()) {
                    return happened || read != 0;
                }
            }
            if (!in.deliver(peer, receiver)) {
                end = "it said goodbye and closed its connection";
            }
        } catch (ProtocolException e) {
            end = "it sent " + e.getMessage();
        } catch (IOException e) {
            broke(peer, e);
        }
        return true;
    }

    private void broke(int peer, IOException cause) {
        end = "its connection broke: " + cause.getMessage();
        if (tls != null && tls.hasFailed()) {
            // The job's verdict may give the other end's reason instead, which can be just that the connection ended.
            LoggerFactory.getLogger(TcpConnection.class)
                    .warn("The connection to rank {} broke: {}", peer, cause.getMessage());
        }
    }

    /** Returns why no more frames will come, once that is so. */
    @Nullable
    String end() {
        return end;
    }

    /** Returns whether the rank may sleep. */
    boolean arm(Selector sleepSelector) throws IOException {
        socket.arm(sleepSelector, flushed() ? 0 : SelectionKey.OP_WRITE);
        return !in.isReady() && !hasTlsInput();
    }

    /**
     * Starts to close: writes what is staged and the goodbye, and then reads until the peer has closed too. Closing a
     * socket that has unread bytes, or gets some later, resets it and destroys what it has not yet sent.
     */
    void sayGoodbye() {
        out.sayGoodbye();
        socket.onReady(SelectionKey.OP_READ | SelectionKey.OP_WRITE, this::drain);
    }

    private void drain() {
        try {
            if (!flushed()) {
                out.writeTo(stream);
                if (flushed()) {
                    socket.channel.shutdownOutput();
                    socket.onReady(SelectionKey.OP_READ, this::drain);
                }
            }
            in.discard();
            if (in.readFrom(socket.channel) < 0) {
                close();
            }
        } catch (IOException e) {
            close();
        }
    }

    void abandon() {
        abandoned = true;
    }

    /** Returns whether a rank that leaves still waits for the answer to its goodbye. */
    boolean isAwaited() {
        return !abandoned && socket.channel.isOpen();
    }

    void close() {
        socket.close();
    }
}
