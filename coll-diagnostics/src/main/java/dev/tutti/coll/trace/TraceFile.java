package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;

/**
 * A JSON array that grows, and is whole after each {@link #flush}: one write puts the new elements and the closing
 * bracket over the old bracket.
 *
 * <p>A kill can end that write at the boundary of a page. No element crosses one, so then only the bracket is missing,
 * which the trace format allows.
 */
final class TraceFile implements AutoCloseable {
    private static final int PAGE = 4096;
    private static final byte[] TAIL = "\n]\n".getBytes(UTF_8);

    /** Not a channel, which an interrupt would close. */
    private final RandomAccessFile file;

    private byte[] pending = new byte[PAGE];
    private int used;

    /** Where the tail is. */
    private long position;

    /** Empties or makes the file, and writes the first element. */
    TraceFile(String path, String first) throws IOException {
        file = new RandomAccessFile(path, "rw");
        try {
            file.setLength(0);
            byte[] head = ("[\n" + first).getBytes(UTF_8);
            put(head, head.length);
            flush();
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Adds an element, which begins with its comma. */
    void add(byte[] element, int length) {
        int room = PAGE - (int) ((position + used) & (PAGE - 1));
        if (length > room) {
            reserve(room);
            Arrays.fill(pending, used, used + room, (byte) ' ');
            used += room;
        }
        put(element, length);
    }

    /** Writes what has been added. If that fails, it is dropped, and the file is as it was. */
    void flush() throws IOException {
        int length = used;
        put(TAIL, TAIL.length);
        used = 0;
        try {
            file.seek(position);
            file.write(pending, 0, length + TAIL.length);
            position += length;
        } catch (IOException e) {
            file.setLength(position);
            file.write(TAIL);
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void put(byte[] bytes, int length) {
        reserve(length);
        System.arraycopy(bytes, 0, pending, used, length);
        used += length;
    }

    private void reserve(int length) {
        if (used + length > pending.length) {
            pending = Arrays.copyOf(pending, 2 * (used + length));
        }
    }
}
