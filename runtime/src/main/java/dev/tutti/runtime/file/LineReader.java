package dev.tutti.runtime.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads one rank's lines of a text file. The file's bytes are cut into equal shares, and a line belongs to the rank whose
 * share holds its first byte.
 */
public final class LineReader extends Spliterators.AbstractSpliterator<String> {
    private static final int BUFFER = 1 << 16;
    private static final int LONGEST_LINE = Integer.MAX_VALUE - 8;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final FileErrors errors;
    private final long size;

    /** Unlike a channel it survives an interrupt, and it is closed if the program drops the stream half-read. */
    private @Nullable RandomAccessFile file;

    /** Holds the file's bytes from {@link #origin} on. Those from {@link #next} to {@link #filled} are yet to be used. */
    private byte[] buffer = new byte[BUFFER];

    private long origin;
    private int next;
    private int filled;
    private long shareEnd;

    private LineReader(FileErrors errors, long size) {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.errors = errors;
        this.size = size;
    }

    /** Implements {@link Communicator#lines}. */
    public static Stream<String> lines(Communicator ranks, Path path) {
        FileCall call = new FileCall(ranks, path, "lines");
        // A rank may have written the file just before its call.
        call.agree();
        FileOpening opening = new FileOpening(call);
        opening.open(Set.of(StandardOpenOption.READ)).closeQuietly();
        LineReader reader = new LineReader(call.errors, opening.size());
        try {
            call.attempt("read", () -> reader.open(path, ranks.rank(), ranks.size()));
            call.agree();
        } catch (RuntimeException | Error e) {
            reader.close();
            throw e;
        }
        return StreamSupport.stream(reader, false).onClose(reader::close);
    }

    @Override
    public boolean tryAdvance(Consumer<? super String> action) {
        if (origin + next >= shareEnd) {
            close();
            return false;
        }
        action.accept(readLine());
        return true;
    }

    private void open(Path path, int rank, int ranks) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
        byte[] head = new byte[BYTE_ORDER_MARK.length];
        file.readFully(head, 0, (int) Math.min(head.length, size));
        if ((head[0] == (byte) 0xFF && head[1] == (byte) 0xFE) || (head[0] == (byte) 0xFE && head[1] == (byte) 0xFF)) {
            throw new IOException("it is in UTF-16. Save it as UTF-8");
        }
        long text = Arrays.equals(head, BYTE_ORDER_MARK) ? head.length : 0;
        long shareStart = text + cut(size - text, rank, ranks);
        shareEnd = text + cut(size - text, rank + 1, ranks);
        // The byte before the share tells whether a line starts with the share.
        origin = shareStart > text ? shareStart - 1 : text;
        file.seek(origin);
        if (shareStart > text) {
            skipLine();
        }
    }

    /** Rounds up, so that the first line is always rank 0's. */
    private static long cut(long bytes, int rank, int ranks) {
        return bytes / ranks * rank + Math.ceilDiv(bytes % ranks * rank, ranks);
    }

    /** Stops at the share's end, so that a line which spans many shares is not read by all their ranks. */
    private void skipLine() throws IOException {
        while (origin + next < shareEnd && fill()) {
            next = lineEnd(next);
            if (next < filled) {
                skipTerminator();
                return;
            }
        }
    }

    private String readLine() {
        try {
            int length = lineEnd(next) - next;
            while (next + length == filled && fill()) {
                length = lineEnd(next + length) - next;
            }
            String line = new String(buffer, next, length, UTF_8);
            if (line.indexOf('\uFFFD') >= 0) {
                checkEncoding(length);
            }
            next += length;
            if (next < filled) {
                skipTerminator();
            }
            return line;
        } catch (IOException e) {
            close();
            throw errors.of("read", e);
        }
    }

    private int lineEnd(int from) {
        int at = from;
        while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
            at++;
        }
        return at;
    }

    private void skipTerminator() throws IOException {
        if (buffer[next++] == '\r' && (next < filled || fill()) && buffer[next] == '\n') {
            next++;
        }
    }

    /** Reads more after the unused bytes, and returns false at the end of the file. */
    private boolean fill() throws IOException {
        long left = size - origin - filled;
        if (left == 0) {
            return false;
        }
        if (next > 0) {
            System.arraycopy(buffer, next, buffer, 0, filled - next);
            origin += next;
            filled -= next;
            next = 0;
        } else if (filled == LONGEST_LINE) {
            throw new IOException("the line at byte " + origin + " is longer than a string can be");
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, (int) Math.min(2L * filled, LONGEST_LINE));
        }
        int room = Math.min(BUFFER, buffer.length - filled);
        int read = Objects.requireNonNull(file).read(buffer, filled, (int) Math.min(room, left));
        if (read < 0) {
            throw DiskFile.shrunk();
        }
        filled += read;
        return true;
    }

    /** A string's constructor replaces bad bytes silently, by a character that a good line may also hold. */
    private void checkEncoding(int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(buffer, next, length);
        if (UTF_8.newDecoder().decode(bytes, CharBuffer.allocate(length), true).isError()) {
            throw new IOException("byte " + (origin + bytes.position()) + " is not UTF-8. Save the file as UTF-8 text");
        }
    }

    private void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException _) {
            // Nothing was written, so nothing is lost.
        }
    }
}
