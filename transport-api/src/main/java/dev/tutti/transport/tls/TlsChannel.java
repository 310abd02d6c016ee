package dev.tutti.transport.tls;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * TLS 1.3 on a non-blocking socket, for one thread at a time. Reading drives the handshake.
 *
 * <p>The handshake alone does not tell who the peer is. Its user must believe nothing and send nothing private until
 * the peer has proved the job's secret over the {@link #binding}.
 *
 * <p>A selector does not see the bytes that wait here: ask {@link #hasInput} and {@link #isFlushed} before sleeping. No
 * {@code close_notify} is sent, as the protocols above have a goodbye of their own.
 */
public final class TlsChannel implements ByteChannel {
    /** The first byte that a client sends: the type of a handshake record. */
    public static final byte FIRST_BYTE = 22;

    /** The most plaintext in one record. */
    public static final int MOST_PLAINTEXT = 16 << 10;

    /** A record is {@code type:8 | version:16 | length:16}, and so many bytes. */
    private static final int HEADER = 5;

    /** What a record adds to its plaintext, at most. */
    private static final int OVERHEAD = 256;

    /** Kept free for the engine's answer to a change of keys, which may come while the socket is full. */
    private static final int KEY_UPDATE_ROOM = 256;

    /** Larger buffers save few system calls, and keep the link idle while the first records are encrypted. */
    private static final int MOST_RECORDS = 4;

    private static final String UNAVAILABLE =
            "this JVM does not allow TLS 1.3 with X25519, Ed25519 and AES-128-GCM. Allow them in"
                    + " java.security, or on a trusted network set transport_tcp_tls=false. The JVM says: ";
    private static final String INTERRUPTED = "the heap was full in the middle of a TLS record";

    /**
     * An engine that runs out of memory in the middle of a record cannot go on. The collector frees this reserve before
     * it lets that happen, and no engine is called again until there is room for a new one.
     */
    private static volatile SoftReference<byte[]> reserve = new SoftReference<>(null);

    private static final int RESERVE_BYTES = 1 << 20;

    private final ByteChannel socket;
    private final SSLEngine engine;
    private final int recordBytes;

    // On the heap, where the JDK's cipher takes a record in one piece. Each holds bytes from its position to its limit.
    private final ByteBuffer received;
    private final ByteBuffer decrypted;
    private final ByteBuffer unsent;

    private boolean established;

    /** Why the engine is of no more use. It is also set during each call, in case that throws an error. */
    private @Nullable String failure;

    private TlsChannel(ByteChannel socket, boolean client, int bufferBytes) throws IOException {
        this.socket = socket;
        recordBytes = Math.min(bufferBytes, MOST_PLAINTEXT) + OVERHEAD;
        int records = Math.clamp(bufferBytes / MOST_PLAINTEXT, 1, MOST_RECORDS);
        received = ByteBuffer.allocate(records * recordBytes).flip();
        decrypted = ByteBuffer.allocate(recordBytes).flip();
        unsent = ByteBuffer.allocate(records * recordBytes + KEY_UPDATE_ROOM).flip();
        try {
            engine = TlsEngines.create(client, recordBytes);
            engine.beginHandshake();
        } catch (GeneralSecurityException | SSLException e) {
            throw new ProtocolException(UNAVAILABLE + e.getMessage());
        }
    }

    /**
     * Makes the end that has connected, and sends its first record.
     *
     * @param bufferBytes how much is usually written at once: at least 1,024. Below {@link #MOST_PLAINTEXT} it
     *     must be the same at both ends.
     */
    public static TlsChannel client(ByteChannel socket, int bufferBytes) throws IOException {
        TlsChannel channel = new TlsChannel(socket, true, bufferBytes);
        channel.answerEngine();
        return channel;
    }

    /** Makes the end that has accepted. It takes over the bytes, at most a buffer's, that have been read already. */
    public static TlsChannel server(ByteChannel socket, int bufferBytes, ByteBuffer alreadyRead) throws IOException {
        TlsChannel channel = new TlsChannel(socket, false, bufferBytes);
        channel.received.clear().put(alreadyRead).flip();
        return channel;
    }

    /**
     * Readies this JVM for encrypting messages, once. Ranks do it side by side as they join; left to the first collective,
     * each would do it only when its turn came.
     */
    public static void prepare() {
        WarmUp.run();
    }

    /** Returns whether the handshake is over. Until then nothing can be written. */
    public boolean isEstablished() {
        return established;
    }

    /**
     * Returns bytes that only the two ends of this established connection know (RFC 9266). Whoever stands between two
     * ranks has a connection to each, with different bytes, and so cannot pass a proof on.
     */
    public byte[] binding() throws IOException {
        return ((ExtendedSSLSession) engine.getSession())
                .exportKeyingMaterialData("EXPORTER-Channel-Binding", new byte[0], Secret.LENGTH);
    }

    /** Returns whether {@link #read} can get on without the socket. */
    public boolean hasInput() {
        return decrypted.hasRemaining() || hasRecord() || failure != null;
    }

    /** Returns whether TLS has ended the connection, rather than the socket. */
    public boolean hasFailed() {
        return failure != null;
    }

    /** Returns whether the socket has taken all that was written. */
    public boolean isFlushed() {
        return !unsent.hasRemaining();
    }

    /** Reads from the socket at most once. After an {@link OutOfMemoryError} the call may be repeated. */
    @Override
    @NotInlined
    public int read(ByteBuffer target) throws IOException {
        if (!hasInput()) {
            int count = receive();
            if (count <= 0) {
                return count;
            }
        }
        int start = target.position();
        if (!decrypted.hasRemaining()) {
            prepareEngine();
        }
        while (target.hasRemaining() && (decrypted.hasRemaining() || (failure == null && decrypt()))) {
            int count = Math.min(target.remaining(), decrypted.remaining());
            target.put(decrypted.array(), decrypted.position(), count);
            decrypted.position(decrypted.position() + count);
        }
        // What came before a bad record is sound, and the next call reports the failure.
        if (failure != null && target.position() == start) {
            throw new IOException(failure);
        }
        return target.position() - start;
    }

    /**
     * Writes until the socket is full. The last of the bytes that it has taken may wait here for a later call, which
     * may have no more. After an {@link OutOfMemoryError}, the source's position tells what it has taken.
     */
    @Override
    @NotInlined
    public int write(ByteBuffer source) throws IOException {
        int start = source.position();
        if (established && source.hasRemaining()) {
            prepareEngine();
        }
        while (flush() && established && source.hasRemaining()) {
            encrypt(source);
        }
        return source.position() - start;
    }

    @Override
    public boolean isOpen() {
        return socket.isOpen();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private int receive() throws IOException {
        if (received.position() > 0) {
            received.compact().flip();
        }
        int held = received.limit();
        try {
            return socket.read(received.limit(received.capacity()).position(held));
        } finally {
            received.flip();
        }
    }

    private boolean flush() throws IOException {
        try {
            if (unsent.hasRemaining()) {
                socket.write(unsent);
            }
        } catch (IOException e) {
            unsent.position(unsent.limit());
            throw e;
        }
        return !unsent.hasRemaining();
    }

    /** A record that is too long counts too, so that it is refused at once. */
    private boolean hasRecord() {
        return received.remaining() >= HEADER && (received.remaining() >= nextRecord() || nextRecord() > recordBytes);
    }

    private int nextRecord() {
        return HEADER + received.getChar(received.position() + 3);
    }

    private void prepareEngine() throws IOException {
        if (failure != null) {
            throw new IOException(failure);
        } else if (reserve.get() == null) {
            reserve = new SoftReference<>(new byte[RESERVE_BYTES]);
        }
    }

    /** Takes the next record, if all of it has come and it is sound. */
    @NotInlined
    private boolean decrypt() {
        if (!hasRecord()) {
            return false;
        } else if (nextRecord() > recordBytes) {
            failure = "what came is no TLS record of this job, so it may have been altered on the way";
            return false;
        }
        failure = INTERRUPTED;
        try {
            check(engine.unwrap(received, decrypted.clear()));
            answerEngine();
            failure = null;
        } catch (SSLException e) {
            failure = describe(e);
            sendAlert();
        } finally {
            decrypted.limit(failure == null ? decrypted.position() : 0).position(0);
        }
        return failure == null;
    }

    @NotInlined
    private void encrypt(ByteBuffer source) throws IOException {
        failure = INTERRUPTED;
        unsent.clear();
        try {
            while (source.hasRemaining() && unsent.remaining() >= recordBytes + KEY_UPDATE_ROOM) {
                check(engine.wrap(source, unsent));
            }
            failure = null;
        } catch (SSLException e) {
            failure = describe(e);
            throw new IOException(failure, e);
        } finally {
            unsent.flip();
        }
    }

    /** Does what the engine asks for in a handshake or a change of keys. */
    private void answerEngine() throws SSLException {
        HandshakeStatus status = engine.getHandshakeStatus();
        if (status == HandshakeStatus.NEED_TASK || status == HandshakeStatus.NEED_WRAP) {
            status = runHandshake(status);
        }
        established |= status == HandshakeStatus.NOT_HANDSHAKING;
    }

    private HandshakeStatus runHandshake(HandshakeStatus first) throws SSLException {
        HandshakeStatus status = first;
        unsent.compact();
        try {
            while (status == HandshakeStatus.NEED_TASK || status == HandshakeStatus.NEED_WRAP) {
                if (status == HandshakeStatus.NEED_TASK) {
                    engine.getDelegatedTask().run();
                } else {
                    addHandshakeRecord();
                }
                status = engine.getHandshakeStatus();
            }
        } finally {
            unsent.flip();
        }
        try {
            flush();
        } catch (IOException _) {
            // Reading reports the failure, after what the peer sent before it.
        }
        return status;
    }

    /** The engine wants room for the longest record even to write a short one. */
    private void addHandshakeRecord() throws SSLException {
        ByteBuffer record = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        check(engine.wrap(ByteBuffer.allocate(0), record));
        if (record.flip().remaining() > unsent.remaining()) {
            throw new SSLException("the peer asks for answers that it does not read");
        }
        unsent.put(record);
    }

    /** Tells the peer why the connection is about to close, if the socket takes that at once. */
    private void sendAlert() {
        try {
            ByteBuffer alert = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
            engine.wrap(ByteBuffer.allocate(0), alert);
            if (flush()) {
                socket.write(alert.flip());
            }
        } catch (IOException _) {
            // The peer sees only that the connection ends.
        }
    }

    private static void check(SSLEngineResult result) throws SSLException {
        if (result.getStatus() != Status.OK) {
            throw new SSLException("the engine's status is " + result.getStatus());
        }
    }

    private static String describe(SSLException cause) {
        // The first is this end's finding, and the second is the peer's alert.
        return cause.getCause() instanceof AEADBadTagException
                        || String.valueOf(cause.getMessage()).contains("bad_record_mac")
                ? "TLS found that data was altered on the way"
                : "TLS failed: " + cause.getMessage();
    }
}
