package dev.tutti.transport.tcp;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import org.jspecify.annotations.Nullable;

/** A connection whose ends have proved the job's secret, and which carries frames both ways. */
final class TcpConnection {
    private final WatchedSocket socket;
    private final Frames.Outgoing out;
    private final Frames.Incoming in;
    private boolean readable;

    /** Writing has failed. What the peer sent before is still to be read, and reading will find the end. */
    private boolean writeFailed;

    private boolean abandoned;
    private @Nullable String end;

    TcpConnection(WatchedSocket socket, Frames.Outgoing out, Frames.Incoming in) {
        this.socket = socket;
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
        return out.isEmpty();
    }

    private boolean write() {
        try {
            return out.writeTo(socket.channel);
        } catch (IOException e) {
            writeFailed = true;
            out.discard();
            return true;
        }
    }

    /**
     * Writes and reads at most once each, and delivers at most one frame.
     *
     * @param withoutSelect whether to read although the selector has not said that there is something
     */
    @NotInlined
    boolean poll(int peer, Receiver receiver, boolean withoutSelect) {
        boolean happened = !out.isEmpty() && write();
        try {
            if (!in.isReady()) {
                if (!readable && !withoutSelect) {
                    return happened;
                }
                readable = false;
                int read = in.readFrom(socket.channel);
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
            end = "its connection broke: " + e.getMessage();
        }
        return true;
    }

    /** Returns why no more frames will come, once that is so. */
    @Nullable
    String end() {
        return end;
    }

    /** Returns whether the rank may sleep. */
    boolean arm(Selector sleepSelector) throws IOException {
        socket.arm(sleepSelector, out.isEmpty() ? 0 : SelectionKey.OP_WRITE);
        return !in.isReady();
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
            if (!out.isEmpty() && out.writeTo(socket.channel) && out.isEmpty()) {
                socket.channel.shutdownOutput();
                socket.onReady(SelectionKey.OP_READ, this::drain);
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
