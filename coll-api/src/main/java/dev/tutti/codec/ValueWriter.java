package dev.tutti.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Collects a value's bytes in pieces, so that there may be more than one array holds. Numbers are big-endian, and arrays
 * are as they lie in memory. A <em>part</em> is a stretch of bytes with its length in front:
 *
 * <pre>
 * | int length | bytes |     or, from 2 GiB on,     | int LONG_PART | long length | bytes |
 * </pre>
 *
 * Numbers are stored byte by byte, since in a cold JVM the accessors of a {@code ByteBuffer} take several times as long.
 */
public final class ValueWriter {
    /** The bytes in a piece. With its array's header it just fills whole regions of the G1 collector. */
    public static final int PIECE_BYTES = (4 << 20) - 64;

    /** The most elements that an array can have. */
    public static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    static final int LONG_PART = Integer.MIN_VALUE;

    /** How deep records may lie in each other. A level can take a kilobyte of a stack, which by default has 1 MiB. */
    static final int MAX_DEPTH = 500;

    private static final int FIRST_BYTES = 128;

    private final int pieceBytes;
    private final int longestShortPart;

    /** The pieces before the current one. Each holds its bytes from index 0 to its limit. */
    private final List<ByteBuffer> full = new ArrayList<>(0);

    private long fullBytes;
    private byte[] piece;
    private int at;
    private int depth;

    public ValueWriter() {
        this(PIECE_BYTES, Integer.MAX_VALUE);
    }

    /** Small limits let a test reach with a few bytes what otherwise takes gigabytes. A piece has at least 8 bytes. */
    public ValueWriter(int pieceBytes, int longestShortPart) {
        this.pieceBytes = pieceBytes;
        this.longestShortPart = longestShortPart;
        piece = new byte[Math.min(FIRST_BYTES, pieceBytes)];
    }

    /** Returns how many bytes have been written. */
    public long size() {
        return fullBytes + at;
    }

    /** Returns the bytes, without copying them. */
    public List<ByteBuffer> pieces() {
        List<ByteBuffer> all = new ArrayList<>(full);
        all.add(ByteBuffer.wrap(piece, 0, at));
        return all;
    }

    /** Forgets the bytes, and keeps some memory for the next. */
    public void clear() {
        full.clear();
        fullBytes = 0;
        at = 0;
    }

    /** Starts a part, and returns what {@link #endPart} takes. */
    public long beginPart() {
        writeInt(0);
        return size();
    }

    /** Puts the length in front of the part that began there. */
    public void endPart(long start) {
        long length = size() - start;
        if (start > fullBytes && length <= longestShortPart) {
            putInt(piece, (int) (start - fullBytes) - Integer.BYTES, (int) length);
        } else {
            endEarlierPart(start, length);
        }
    }

    /** Writes all elements of an array of primitives, and not its length. */
    public void writeElements(Object array) {
        PrimitiveFormat primitive = PrimitiveFormat.of(array.getClass().getComponentType());
        int length = Array.getLength(array);
        for (int done = 0; done < length; ) {
            long wanted = (long) (length - done) * primitive.size;
            if (piece.length - at < wanted) {
                grow(primitive.size, wanted);
            }
            int count = Math.min(length - done, (piece.length - at) / primitive.size);
            primitive.put(array, done, count, piece, at);
            at += count * primitive.size;
            done += count;
        }
    }

    /** Writes a number that is not negative, in as few groups of 7 bits as it needs, the lowest first. */
    void writeCount(int count) {
        int rest = count;
        for (; rest > Byte.MAX_VALUE; rest >>>= 7) {
            writeByte((byte) (rest | 0x80));
        }
        writeByte((byte) rest);
    }

    void writeBoolean(boolean value) {
        writeByte((byte) (value ? 1 : 0));
    }

    void writeByte(byte value) {
        if (at == piece.length) {
            grow(Byte.BYTES, Byte.BYTES);
        }
        piece[at++] = value;
    }

    void writeChar(char value) {
        writeShort((short) value);
    }

    void writeShort(short value) {
        writeByte((byte) (value >> 8));
        writeByte((byte) value);
    }

    void writeInt(int value) {
        if (piece.length - at < Integer.BYTES) {
            grow(Integer.BYTES, Integer.BYTES);
        }
        putInt(piece, at, value);
        at += Integer.BYTES;
    }

    void writeLong(long value) {
        if (piece.length - at < Long.BYTES) {
            grow(Long.BYTES, Long.BYTES);
        }
        byte[] bytes = piece;
        int index = at;
        bytes[index] = (byte) (value >> 56);
        bytes[index + 1] = (byte) (value >> 48);
        bytes[index + 2] = (byte) (value >> 40);
        bytes[index + 3] = (byte) (value >> 32);
        bytes[index + 4] = (byte) (value >> 24);
        bytes[index + 5] = (byte) (value >> 16);
        bytes[index + 6] = (byte) (value >> 8);
        bytes[index + 7] = (byte) value;
        at = index + Long.BYTES;
    }

    void writeFloat(float value) {
        writeInt(Float.floatToRawIntBits(value));
    }

    void writeDouble(double value) {
        writeLong(Double.doubleToRawLongBits(value));
    }

    void enterRecord() throws IOException {
        if (++depth > MAX_DEPTH) {
            throw new IOException("a record contains itself, or records lie more than " + MAX_DEPTH
                    + " deep in each other. Keep a long chain in a List.");
        }
    }

    void leaveRecord() {
        depth--;
    }

    private static void putInt(byte[] bytes, int index, int value) {
        bytes[index] = (byte) (value >> 24);
        bytes[index + 1] = (byte) (value >> 16);
        bytes[index + 2] = (byte) (value >> 8);
        bytes[index + 3] = (byte) value;
    }

    /** Makes room for the bytes that are needed, and for as many of those that are wanted as a piece holds. */
    private void grow(int needed, long wanted) {
        if (piece.length < pieceBytes) {
            piece = Arrays.copyOf(piece, (int) Math.min(Math.max(2L * piece.length, at + wanted), pieceBytes));
        }
        if (piece.length - at < needed) {
            startPiece(pieceBytes);
        }
    }

    private void startPiece(int capacity) {
        full.add(ByteBuffer.wrap(piece, 0, at));
        fullBytes += at;
        piece = new byte[capacity];
        at = 0;
    }

    /** Ends a part whose length lies in a full piece, or needs more room than was left for it. */
    private void endEarlierPart(long start, long length) {
        if (start > fullBytes) {
            startPiece(Long.BYTES);
        }
        int index = full.size();
        long pieceStart = fullBytes;
        while (pieceStart >= start) {
            pieceStart -= full.get(--index).limit();
        }
        ByteBuffer holder = full.get(index);
        int end = (int) (start - pieceStart);
        holder.putInt(end - Integer.BYTES, length <= longestShortPart ? (int) length : LONG_PART);
        if (length > longestShortPart) {
            full.set(index, holder.slice(0, end));
            full.add(index + 1, ByteBuffer.allocate(Long.BYTES).putLong(0, length));
            full.add(index + 2, holder.slice(end, holder.limit() - end));
            fullBytes += Long.BYTES;
        }
    }
}
