package dev.tutti.transport.tcp;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Words;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/**
 * Frames as they travel after the {@link Handshake}, in a native buffer on their way to or from a socket.
 *
 * <pre>
 * +--------+--------+--------+--------+-------------------------------------+
 * | length | word 0 | word 1 | word 2 | payload, padded to a multiple of 8  |
 * +--------+--------+--------+--------+-------------------------------------+
 * 0        8        16       24       32
 * </pre>
 *
 * <p>The four longs are little-endian. A header whose length is -1 is the goodbye, after which nothing follows.
 */
abstract sealed class Frames {
    static final int HEADER = 32;

    private static final long GOODBYE = -1;

    final MemorySegment memory;
    final ByteBuffer buffer;
    final Words words;
    final int maxPayload;

    /** The buffer holds bytes from {@code head} up to {@code tail}. */
    int head;

    int tail;

    /** The buffer takes the longest frame and one more header: the next frame's, or the goodbye. */
    private Frames(Arena arena, int maxPayload) {
        this.maxPayload = maxPayload;
        memory = arena.allocate(span(maxPayload) + HEADER, 64);
        buffer = memory.asByteBuffer();
        words = new Words(memory);
    }

    private static int span(int length) {
        return HEADER + ((length + 7) & -8);
    }

    /** Frames that the socket has not taken yet. */
    static final class Outgoing extends Frames {
        private int claimed;

        Outgoing(Arena arena, int maxPayload) {
            super(arena, maxPayload);
        }

        long claim(int length) {
            if (isEmpty()) {
                head = 0;
                tail = 0;
            } else if (tail + span(length) > span(maxPayload)) {
                return Endpoint.FULL;
            }
            claimed = length;
            return (long) tail + HEADER;
        }

        void commit(long word0, long word1, long word2) {
            putHeader(claimed, word0, word1, word2);
            tail += span(claimed);
        }

        void sayGoodbye() {
            putHeader(GOODBYE, 0, 0, 0);
            tail += HEADER;
        }

        private void putHeader(long length, long word0, long word1, long word2) {
            words.set(tail, length);
            words.set(tail + 8, word0);
            words.set(tail + 16, word1);
            words.set(tail + 24, word2);
        }

        boolean isEmpty() {
            return head == tail;
        }

        /** Writes once; returns whether the socket took anything. */
        @NotInlined
        boolean writeTo(WritableByteChannel socket) throws IOException {
            try {
                return socket.write(buffer.limit(tail).position(head)) > 0;
            } finally {
                head = buffer.position();
            }
        }

        void discard() {
            head = tail;
        }
    }

    /** Frames that have been read and not yet delivered. */
    static final class Incoming extends Frames {
        Incoming(Arena arena, int maxPayload) {
            super(arena, maxPayload);
        }

        /** Reads once; returns the number of bytes, or -1 at the end. In a run of full frames only headers move. */
        @NotInlined
        int readFrom(ReadableByteChannel socket) throws IOException {
            if (head > 0) {
                if (head < tail) {
                    buffer.put(0, buffer, head, tail - head);
                }
                tail -= head;
                head = 0;
            }
            int read = socket.read(buffer.position(tail));
            tail += Math.max(read, 0);
            return read;
        }

        /** Returns whether {@link #deliver} needs no more bytes. */
        @NotInlined
        boolean isReady() {
            if (tail - head < HEADER) {
                return false;
            }
            long length = words.get(head);
            return length < 0 || length > maxPayload || tail - head >= span((int) length);
        }

        /** Delivers the next frame; returns false if it is the goodbye. */
        @NotInlined
        boolean deliver(int peer, Receiver receiver) throws ProtocolException {
            int frame = head;
            long length = words.get(frame);
            if (length == GOODBYE) {
                return false;
            } else if (length < 0 || length > maxPayload) {
                throw new ProtocolException("a frame of " + length + " bytes, where at most " + maxPayload + " fit");
            }
            head += span((int) length);
            receiver.deliver(
                    peer,
                    words.get(frame + 8),
                    words.get(frame + 16),
                    words.get(frame + 24),
                    memory,
                    frame + HEADER,
                    (int) length);
            return true;
        }

        void discard() {
            head = tail;
        }
    }
}
