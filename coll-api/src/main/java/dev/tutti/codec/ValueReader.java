package dev.tutti.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;

/**
 * Reads what a {@link ValueWriter} has written, from pieces that may be cut anywhere. The bytes come from a peer, so each
 * length is checked against those that are left before it sizes anything.
 */
public final class ValueReader {
    private final Iterator<ByteBuffer> pieces;
    private byte[] piece = {};
    private int at;
    private int limit;

    /** The bytes in the pieces after the current one. */
    private long later;

    /** The bytes after the end of the current part. */
    private long beyondPart;

    private int depth;

    /** Reads each piece, which is on the heap, from its position to its limit, and moves neither. */
    public ValueReader(List<ByteBuffer> all) throws IOException {
        pieces = all.iterator();
        for (ByteBuffer each : all) {
            later += each.remaining();
        }
        if (later > 0) {
            nextPiece();
        }
    }

    /** Returns how many bytes are left in the current part, or else in the value. */
    public long remaining() {
        return limit - at + later - beyondPart;
    }

    /** Reads a part's length, and returns what {@link #endPart} takes. */
    public long beginPart() throws IOException {
        int first = readInt();
        long length = first == ValueWriter.LONG_PART ? readLong() : first;
        if (length < 0 || length > remaining()) {
            throw new IOException("a part claims " + length + " B, but " + remaining() + " B are left");
        }
        long outer = beyondPart;
        beyondPart += remaining() - length;
        return outer;
    }

    /** Returns to what surrounds a part, which must have been read whole. */
    public void endPart(long outer) throws IOException {
        checkEnd();
        beyondPart = outer;
    }

    /** Throws unless just the bytes of the current part, or else of the value, have been read. */
    public void checkEnd() throws IOException {
        long left = remaining();
        if (left != 0) {
            throw left < 0 ? endsEarly() : new IOException(left + " B are left over after the value");
        }
    }

    /** Reads an array of so many primitives. */
    public Object readElements(Class<?> type, long length) throws IOException {
        PrimitiveFormat primitive = PrimitiveFormat.of(type);
        if (length > remaining() / primitive.size) {
            throw new IOException("an array claims " + length + " " + type + "s, but " + remaining() + " B are left");
        }
        if (length > ValueWriter.MAX_ARRAY_LENGTH) {
            throw new IOException(length + " " + type + "s are more than an array holds");
        }
        Object array = Array.newInstance(type, (int) length);
        for (int done = 0; done < length; ) {
            int count = Math.min((int) length - done, (limit - at) / primitive.size);
            if (count > 0) {
                primitive.get(piece, at, array, done, count);
                at += count * primitive.size;
                done += count;
            } else {
                primitive.get(acrossPieces(primitive.size).array(), 0, array, done++, 1);
            }
        }
        return array;
    }

    int readCount() throws IOException {
        long count = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte group = readByte();
            count |= (group & 0x7FL) << shift;
            if (group >= 0 && count <= Integer.MAX_VALUE) {
                return (int) count;
            }
        }
        throw new IOException("a count is more than an int holds");
    }

    /** Reads the size of a collection, each of whose elements takes a byte or more. */
    int readSize() throws IOException {
        int size = readCount();
        if (size > remaining()) {
            throw new IOException("a collection claims " + size + " elements, but " + remaining() + " B are left");
        }
        return size;
    }

    /** Reads the number of one of so many alternatives. */
    int readChoice(int choices, Class<?> type) throws IOException {
        int choice = readCount();
        if (choice >= choices) {
            throw new IOException(type.getSimpleName() + " has " + choices + " cases, and none numbered " + choice);
        }
        return choice;
    }

    boolean readBoolean() throws IOException {
        return readByte() != 0;
    }

    byte readByte() throws IOException {
        if (at == limit) {
            nextPiece();
        }
        return piece[at++];
    }

    char readChar() throws IOException {
        return (char) readShort();
    }

    short readShort() throws IOException {
        return (short) (readByte() << 8 | (readByte() & 0xFF));
    }

    int readInt() throws IOException {
        int index = at;
        if (limit - index < Integer.BYTES) {
            return acrossPieces(Integer.BYTES).getInt();
        }
        at = index + Integer.BYTES;
        return intAt(piece, index);
    }

    long readLong() throws IOException {
        int index = at;
        if (limit - index < Long.BYTES) {
            return acrossPieces(Long.BYTES).getLong();
        }
        at = index + Long.BYTES;
        return (long) intAt(piece, index) << Integer.SIZE | (intAt(piece, index + Integer.BYTES) & 0xFFFFFFFFL);
    }

    float readFloat() throws IOException {
        return Float.intBitsToFloat(readInt());
    }

    double readDouble() throws IOException {
        return Double.longBitsToDouble(readLong());
    }

    void enterRecord() throws IOException {
        if (++depth > ValueWriter.MAX_DEPTH) {
            throw new IOException("records lie more than " + ValueWriter.MAX_DEPTH + " deep in each other");
        }
    }

    void leaveRecord() {
        depth--;
    }

    private static int intAt(byte[] bytes, int index) {
        return bytes[index] << 24
                | (bytes[index + 1] & 0xFF) << 16
                | (bytes[index + 2] & 0xFF) << 8
                | (bytes[index + 3] & 0xFF);
    }

    private ByteBuffer acrossPieces(int length) throws IOException {
        byte[] joined = new byte[length];
        for (int i = 0; i < length; i++) {
            joined[i] = readByte();
        }
        return ByteBuffer.wrap(joined);
    }

    private void nextPiece() throws IOException {
        while (at == limit) {
            if (!pieces.hasNext()) {
                throw endsEarly();
            }
            ByteBuffer next = pieces.next();
            piece = next.array();
            at = next.arrayOffset() + next.position();
            limit = next.arrayOffset() + next.limit();
            later -= next.remaining();
        }
    }

    private static IOException endsEarly() {
        return new IOException("the bytes end in the middle of a value");
    }
}
