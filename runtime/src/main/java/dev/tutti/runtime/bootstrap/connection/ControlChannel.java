package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.transport.network.Encryption;
import dev.tutti.transport.tls.TlsChannel;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A TCP connection that carries {@link ControlMessage}s. Any thread may {@link #send} and {@link #close}, which only
 * queue; all else runs on its {@link EventLoop}. Each message is, with big-endian numbers:
 *
 * <pre>
 * kind:32 | rank:32 | length:32 | body
 * </pre>
 *
 * <p>The end that connected may {@linkplain #startTls start TLS} instead of sending its first message.
 */
public final class ControlChannel implements Runnable {
    /** Hears nothing more once {@link #close} has been called. */
    public interface Receiver {
        /** An outgoing connection has been accepted. */
        default void opened() {}

        /** The TLS handshake is over, and the two ends have this {@linkplain TlsChannel#binding binding}. */
        default void encrypted(byte[] binding) {}

        /** If this runs out of memory, it gets the same message again later. */
        void received(ControlMessage message) throws IOException;

        void closed(IOException cause);
    }

    private static final Kind[] KINDS = Kind.values();
    private static final int HEADER = 3 * Integer.BYTES;
    private static final int BUFFER = 4096;

    /** The longest body from a peer that has not proved the secret. */
    private static final int MAX_UNPROVED_BODY = 1024;

    /** Keeps one busy connection from holding up the others. */
    private static final int READS_IN_A_TURN = 16;

    /** Whether the loop has this in its queue. Guarded by that queue. */
    boolean scheduled;

    private final EventLoop loop;
    private final int jobSize;
    private final ByteBuffer input = ByteBuffer.allocate(BUFFER).flip();
    private final ByteBuffer output = ByteBuffer.allocate(BUFFER);

    /** Guarded by itself. */
    private final ArrayDeque<ControlMessage> outbox = new ArrayDeque<>();

    private Receiver receiver;
    private int maxBody = MAX_UNPROVED_BODY;
    private @Nullable InetSocketAddress target;
    private @Nullable SocketChannel socket;
    private @Nullable SelectionKey key;
    private @Nullable TlsChannel tls;
    private boolean awaitsTlsHandshake;
    private boolean heardFromPeer;
    private @Nullable ControlMessage incoming;
    private int bytesRead;
    private @Nullable ControlMessage outgoing;
    private int bytesWritten;
    private volatile boolean closed;

    public ControlChannel(EventLoop loop, int jobSize, Receiver receiver) {
        this.loop = loop;
        this.jobSize = jobSize;
        this.receiver = receiver;
    }

    /** Has the loop connect to an address. */
    void connect(InetSocketAddress address) {
        target = address;
        loop.schedule(this);
    }

    /** Takes over a socket that a listener has accepted. */
    public void adopt(SocketChannel accepted) throws IOException {
        socket = accepted;
        accepted.setOption(StandardSocketOptions.TCP_NODELAY, true).setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        key = loop.register(accepted, accepted.isConnected() ? SelectionKey.OP_READ : SelectionKey.OP_CONNECT, this);
    }

    /** Encrypts all that follows. The receiver hears when it is {@linkplain Receiver#encrypted ready}. */
    void startTls() throws IOException {
        if (input.hasRemaining()) {
            throw new ProtocolException("bytes that came ahead of TLS");
        }
        tls = TlsChannel.client(Objects.requireNonNull(socket), BUFFER);
        awaitsTlsHandshake = true;
    }

    /** Notes that the peer has proved the secret, and says who hears from it from now on. */
    public void trust(Receiver next) {
        receiver = next;
        maxBody = ControlMessage.MAX_BODY;
    }

    public void send(ControlMessage message) {
        synchronized (outbox) {
            if (!closed) {
                outbox.add(message);
            }
        }
        loop.schedule(this);
    }

    /** Closes after writing what has been sent, as far as the socket takes it at once. */
    public void close() {
        closed = true;
        loop.schedule(this);
    }

    /** Returns whether there is a socket. A process that is out of descriptors fails to connect without one. */
    boolean hasSocket() {
        return socket != null;
    }

    public boolean leavesHost() throws IOException {
        return Encryption.leavesHost(Objects.requireNonNull(socket));
    }

    public InetAddress localAddress() throws IOException {
        return ((InetSocketAddress) Objects.requireNonNull(socket).getLocalAddress()).getAddress();
    }

    public InetAddress remoteAddress() throws IOException {
        return ((InetSocketAddress) Objects.requireNonNull(socket).getRemoteAddress()).getAddress();
    }

    /** Does what has been queued, and returns whether the receiver has heard anything. */
    boolean service() {
        if (socket == null) {
            return !closed && target != null && beginConnecting(target);
        }
        boolean last = closed;
        if (socket.isConnected()) {
            write(socket);
        }
        if (last) {
            EventLoop.closeQuietly(socket);
        }
        return false;
    }

    /** Does what the socket is ready for. */
    @Override
    public void run() {
        SocketChannel open = socket;
        if (open == null || closed) {
            return;
        }
        try {
            if (open.isConnected()) {
                read(open);
                write(open);
            } else if (open.finishConnect()) {
                opened(open);
            }
        } catch (IOException e) {
            fail(e);
        }
    }

    private boolean beginConnecting(InetSocketAddress address) {
        try {
            SocketChannel open = SocketChannel.open();
            adopt(open);
            if (!open.connect(address)) {
                return false;
            }
            opened(open);
        } catch (IOException e) {
            fail(e);
        } catch (UnsupportedAddressTypeException | UnresolvedAddressException e) {
            // Such as an IPv6 address on a host without IPv6. The next address may work.
            fail(new IOException("this host cannot use the address " + address, e));
        }
        return true;
    }

    private void opened(SocketChannel open) throws IOException {
        if (open.getLocalAddress().equals(open.getRemoteAddress())) {
            throw new IOException("TCP connected the socket to itself, as it may when nobody listens");
        }
        Objects.requireNonNull(key).interestOps(SelectionKey.OP_READ);
        receiver.opened();
    }

    private void fail(IOException cause) {
        if (!closed) {
            if (tls != null && tls.hasFailed() && maxBody > MAX_UNPROVED_BODY) {
                // The verdict will say only that a connection has closed.
                LoggerFactory.getLogger(ControlChannel.class)
                        .warn("A connection between a rank and the rendezvous broke: {}", cause.getMessage());
            }
            receiver.closed(cause);
        }
        closed = true;
        EventLoop.closeQuietly(socket);
    }

    private void read(SocketChannel open) throws IOException {
        deliver();
        int count = BUFFER;
        for (int reads = 0;
                !closed && ((reads < READS_IN_A_TURN && count > BUFFER - HEADER) || hasTlsInput());
                reads++) {
            input.compact();
            try {
                count = tls == null ? open.read(input) : tls.read(input);
            } finally {
                input.flip();
            }
            deliver();
        }
        if (count < 0) {
            throw new EOFException();
        }
    }

    /** Returns whether TLS holds bytes that it has read, for which the selector would not wake the loop. */
    private boolean hasTlsInput() {
        return tls != null && tls.hasInput();
    }

    /** Follows a caller into TLS, whose first byte no message begins with, and reports the end of the handshake. */
    private void advanceTls() throws IOException {
        if (!heardFromPeer && input.hasRemaining()) {
            if (target == null && input.get(input.position()) == TlsChannel.FIRST_BYTE) {
                tls = TlsChannel.server(Objects.requireNonNull(socket), BUFFER, input);
                awaitsTlsHandshake = true;
            }
            heardFromPeer = true;
        }
        if (awaitsTlsHandshake && Objects.requireNonNull(tls).isEstablished()) {
            receiver.encrypted(tls.binding());
            awaitsTlsHandshake = false;
        }
    }

    // The input is consumed only after each allocation, so that an OutOfMemoryError loses nothing.
    private void deliver() throws IOException {
        advanceTls();
        while (!closed && (incoming != null || input.remaining() >= HEADER)) {
            if (incoming == null) {
                incoming = parseHeader();
                input.position(input.position() + HEADER);
                bytesRead = 0;
            }
            byte[] body = incoming.body();
            int count = Math.min(input.remaining(), body.length - bytesRead);
            input.get(body, bytesRead, count);
            bytesRead += count;
            if (bytesRead < body.length) {
                return;
            }
            receiver.received(incoming);
            incoming = null;
        }
    }

    private ControlMessage parseHeader() throws ProtocolException {
        int kind = input.getInt(input.position());
        int rank = input.getInt(input.position() + Integer.BYTES);
        int length = input.getInt(input.position() + 2 * Integer.BYTES);
        if (kind < 0
                || kind >= KINDS.length
                || length > maxBody
                || !ControlMessage.isValid(KINDS[kind], rank, length, jobSize)) {
            throw new ProtocolException("a malformed message");
        }
        return new ControlMessage(KINDS[kind], rank, new byte[length]);
    }

    private void write(SocketChannel open) {
        boolean full = false;
        while (!full && !awaitsTlsHandshake && (fillOutput() || hasTlsOutput())) {
            output.flip();
            try {
                int _ = tls == null ? open.write(output) : tls.write(output);
            } catch (IOException _) {
                // Reading reports the failure, after the messages that the peer sent before it.
                output.position(output.limit());
            } finally {
                full = output.hasRemaining() || hasTlsOutput();
                output.compact();
            }
        }
        Objects.requireNonNull(key).interestOps(SelectionKey.OP_READ | (full ? SelectionKey.OP_WRITE : 0));
    }

    private boolean hasTlsOutput() {
        return tls != null && !tls.isFlushed();
    }

    /** Returns whether there is anything to write. */
    private boolean fillOutput() {
        while (output.remaining() >= HEADER) {
            if (outgoing == null) {
                synchronized (outbox) {
                    outgoing = outbox.poll();
                }
                if (outgoing == null) {
                    break;
                }
                output.putInt(outgoing.kind().ordinal()).putInt(outgoing.rank()).putInt(outgoing.body().length);
                bytesWritten = 0;
            }
            byte[] body = outgoing.body();
            int count = Math.min(output.remaining(), body.length - bytesWritten);
            output.put(body, bytesWritten, count);
            bytesWritten += count;
            if (bytesWritten == body.length) {
                outgoing = null;
            }
        }
        return output.position() > 0;
    }
}
