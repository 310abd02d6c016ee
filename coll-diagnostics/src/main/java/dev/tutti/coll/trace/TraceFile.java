package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.Arrays;

/**
 * A JSON array that grows, and is whole whenever its writer is killed: Perfetto 47 refuses one that lacks its bracket.
 *
 * <p>The bracket stands ahead, and elements are written over the blanks before it. A kill can end a write at the boundary
 * of a page, so no element crosses one. When the bracket moves, the new one is written before the old one is
 * erased, as Perfetto reads only as far as the first.
 */
final class TraceFile implements AutoCloseable {
    private static final int PAGE = 4096;
    private static final int SPARE = 16 * PAGE;
    private static final byte[] TAIL = "\n]\n".getBytes(UTF_8);

    /** Not a channel, which an interrupt would close. */
    private final RandomAccessFile file;

    private byte[] pending = new byte[PAGE];
    private int used;

    /** Where the blanks begin. */
    private long position;

    /** Where the tail begins. */
    private long limit;

    /** Empties or makes the file, and writes the first element. */
    TraceFile(String path, String first) throws IOException {
        this(new RandomAccessFile(path, "rw"), first);
    }

    TraceFile(RandomAccessFile file, String first) throws IOException {
        this.file = file;
        try {
            file.setLength(0);
            byte[] head = ("[\n" + first).getBytes(UTF_8);
            put(head, head.length);
            put(TAIL, TAIL.length);
            file.write(pending, 0, used);
            used = 0;
            position = head.length;
            limit = position;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    /** Returns a name such as {@code run.part.json} for {@code run.json}. */
    static String nameWith(String file, String part) {
        return file.replaceFirst("(\\.json)?$", "." + part + "$1");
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
        used = 0;
        if (position + length > limit) {
            moveTail(position + length + SPARE);
        }
        write(position, pending, length);
        position += length;
    }

    /** Cuts the blanks off. */
    @Override
    public void close() throws IOException {
        try (file) {
            write(position, TAIL, TAIL.length);
            file.setLength(position + TAIL.length);
        }
    }

    private void moveTail(long to) throws IOException {
        long end = limit + TAIL.length;
        byte[] blanks = new byte[Math.toIntExact(to - limit)];
        Arrays.fill(blanks, (byte) ' ');
        try {
            write(end, blanks, blanks.length);
            write(to, TAIL, TAIL.length);
        } catch (IOException e) {
            file.setLength(end);
            throw e;
        }
        write(limit, blanks, TAIL.length);
        limit = to;
    }

    private void write(long at, byte[] bytes, int length) throws IOException {
        file.seek(at);
        file.write(bytes, 0, length);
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
