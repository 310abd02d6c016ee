package dev.tutti.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.progress.Threads;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection between a rank and its rendezvous. Numbers are big-endian.
 *
 * <pre>
 * server: MAGIC, VERSION, challenge
 * rank:   rank, size, challenge, proof
 * server: REFUSED (text), or WELCOME (proof)
 * then notes, each:  type:8 | rank:32 | count:32 | count × (length:32 | bytes)
 * </pre>
 */
final class ControlChannel {
    static final int MAGIC = 0x54555454;

    /** Covers the frames between ranks too: ranks of different versions never meet. */
    static final int VERSION = 1;

    /** The longest part of a note. */
    static final int MAX_PART = 1 << 20;

    enum Kind {
        WELCOME,
        REFUSED,
        GIVE,
        GATHERED,
        BROKEN,
        LEAVE,
        LEFT,
        FAILED,
        /** A sign of life, with the rank's limit on silence. The server sends it back. */
        BEAT,
        /** The sender cannot reach that rank, and says why. */
        ACCUSE,
        /** The server asks whether an accused rank still makes progress, and that rank sends it back. */
        SUMMONS,
        /** The sender has given this server up. */
        DESERT,
        /** The server has lost its quorum, and with it that rank. */
        ADJOURNED,
        /** For a new server: the last one said that this rank has left. */
        KNOWN_LEFT,
        /** For a new server: the last one said that this rank has failed, and how. */
        KNOWN_FAILED,
        /** Between a rank and the job's monitor. */
        STATUS,
        /** What a rank that is about to leave says of its collectives. */
        FINAL_LOGS,
        /** For the last rank to leave: how the ranks' calls differed. */
        DIFFERED,
        /** As DIFFERED, where that rank left without making a call. */
        SKIPPED,
        /** Asks whom the round under way waits for, and the server sends back their names. */
        MISSING
    }

    private static final Kind[] KINDS = Kind.values();

    /** How long to wait for the program to free some of a full heap. */
    static final long FULL_HEAP_MILLIS = 50;

    /** Has the reading thread do something else now and then. */
    interface Idler {
        /** Returns for how many milliseconds the next read may block. */
        int beforeRead() throws IOException;

        /** Notes that the other end has spoken. */
        void heard();
    }

    /** One message; {@code rank} is whom it is about. */
    record Note(Kind type, int rank, List<byte[]> parts) {
        static Note ofText(Kind type, int rank, String text) {
            String cut = text.length() > MAX_PART / 4 ? text.substring(0, MAX_PART / 4) : text;
            return new Note(type, rank, List.of(cut.getBytes(UTF_8)));
        }

        static Note ofNumbers(Kind type, int rank, long... numbers) {
            ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
            bytes.asLongBuffer().put(numbers);
            return new Note(type, rank, List.of(bytes.array()));
        }

        String text() {
            return new String(parts.getFirst(), UTF_8);
        }

        long[] numbers(int count) throws ProtocolException {
            if (parts.getFirst().length != count * Long.BYTES) {
                throw new ProtocolException("a note of the wrong length");
            }
            long[] numbers = new long[count];
            ByteBuffer.wrap(parts.getFirst()).asLongBuffer().get(numbers);
            return numbers;
        }
    }

    final DataInputStream in;
    final DataOutputStream out;
    private final Socket socket;
    private final int size;
    private @Nullable Idler idler;

    ControlChannel(Socket socket, int size) throws IOException {
        this.socket = socket;
        this.size = size;
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        in = new DataInputStream(new BufferedInputStream(new Input(socket.getInputStream())));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    static String purpose(String speaker, int rank, int size) {
        return "rendezvous " + VERSION + " " + speaker + " " + rank + " " + size;
    }

    /** Sends a note. Whoever reads the connection reports a failure, after what the other end said last. */
    synchronized void send(Note note) {
        try {
            out.writeByte(note.type().ordinal());
            out.writeInt(note.rank());
            out.writeInt(note.parts().size());
            // With no iterator, a heartbeat needs no room on the heap.
            for (int i = 0; i < note.parts().size(); i++) {
                byte[] part = note.parts().get(i);
                out.writeInt(part.length);
                out.write(part);
            }
            out.flush();
        } catch (IOException _) {
            // Closing here would lose the notes that are still unread.
        }
    }

    Note receive() throws IOException {
        Kind type = KINDS[within(in.readByte(), KINDS.length - 1)];
        int rank = within(in.readInt(), size - 1);
        int count = in.readInt();
        if (count != (type == Kind.GATHERED ? size : 1)) {
            throw new ProtocolException("a note of " + count + " parts");
        }
        Note note = emptyNote(type, rank, count);
        for (int i = 0; i < count; i++) {
            byte[] part = allocate(within(in.readInt(), MAX_PART));
            in.readFully(part);
            note.parts().add(part);
        }
        return note;
    }

    /** Waits a little after an {@link OutOfMemoryError}, and keeps up the heartbeat. */
    void awaitMemory() throws IOException {
        Threads.pause(FULL_HEAP_MILLIS);
        if (socket.isClosed()) {
            throw new EOFException();
        }
        if (idler != null) {
            // That this rank cannot read is no silence of the server.
            idler.heard();
            try {
                int _ = idler.beforeRead();
            } catch (OutOfMemoryError _) {
                // The next turn beats.
            }
        }
    }

    // A note that is half read cannot be dropped, so these two wait until there is room.
    private Note emptyNote(Kind type, int rank, int count) throws IOException {
        while (true) {
            try {
                return new Note(type, rank, new ArrayList<>(count));
            } catch (OutOfMemoryError _) {
                awaitMemory();
            }
        }
    }

    private byte[] allocate(int length) throws IOException {
        while (true) {
            try {
                return new byte[length];
            } catch (OutOfMemoryError _) {
                awaitMemory();
            }
        }
    }

    byte[] read(int length) throws IOException {
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    void setTimeout(int millis) throws IOException {
        socket.setSoTimeout(millis);
    }

    /** Called by the thread that reads. */
    void whileReading(Idler action) {
        idler = action;
    }

    InetAddress localAddress() {
        return socket.getLocalAddress();
    }

    InetAddress remoteAddress() {
        return socket.getInetAddress();
    }

    void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // The socket is released either way.
        }
    }

    private static int within(int value, int most) throws ProtocolException {
        if (value < 0 || value > most) {
            throw new ProtocolException("the number " + value + " in a note");
        }
        return value;
    }

    /** Lies under the buffer, so that a timeout in the middle of a note loses nothing. */
    private final class Input extends FilterInputStream {
        Input(InputStream stream) {
            super(stream);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            while (true) {
                try {
                    if (idler != null) {
                        socket.setSoTimeout(idler.beforeRead());
                    }
                    return super.read(bytes, offset, length);
                } catch (SocketTimeoutException e) {
                    if (idler == null) {
                        throw e;
                    }
                } catch (OutOfMemoryError _) {
                    awaitMemory();
                }
            }
        }
    }
}
