package dev.tutti.runtime.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.TuttiException;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values that ranks have published in one round of a job's start, by key: Open MPI's "module exchange". A value
 * that many ranks share, such as their host's name, is sent and stored once. What one rank publishes is a modex of one
 * rank. The encoding is a column for each key, with big-endian numbers:
 *
 * <pre>
 * column   length:32 | key | runs, until they cover all ranks
 * run      ranks:32 | length:32 | value      so many ranks have a new value
 *          ranks:32 | -1                     they have none
 *          ranks:32 | -2 - n                 they have the n-th new value of this column
 * </pre>
 */
public final class Modex {
    private static final int NONE = -1;
    private static final int FIRST_EARLIER = -2;

    private final byte[] encoded;
    private final int size;

    /** Where each key's runs start. */
    private final Map<String, Integer> columns = new LinkedHashMap<>();

    /** Checks the encoding for so many ranks, and keeps it without a copy. */
    Modex(byte[] encoded, int size) throws ProtocolException {
        this.encoded = encoded;
        this.size = size;
        try {
            for (ByteBuffer in = ByteBuffer.wrap(encoded); in.hasRemaining(); skipRuns(in)) {
                int length = in.getInt();
                String key = new String(encoded, skip(in, length), length, UTF_8);
                columns.put(key, in.position());
            }
        } catch (BufferUnderflowException _) {
            throw malformed();
        }
    }

    /** Encodes one rank's values. */
    static byte[] encode(Map<String, byte[]> values) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Map.Entry<String, byte[]> value : values.entrySet()) {
            writeColumn(out, value.getKey(), new byte[][] {value.getValue()});
        }
        return out.toByteArray();
    }

    /** Encodes the values of all ranks, given a modex of one rank for each. */
    static byte[] merge(List<Modex> byRank) {
        Set<String> keys = new LinkedHashSet<>();
        for (Modex one : byRank) {
            keys.addAll(one.keys());
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        byte[] @Nullable [] values = new byte[byRank.size()][];
        for (String key : keys) {
            for (int rank = 0; rank < values.length; rank++) {
                values[rank] = byRank.get(rank).optional(key).getFirst();
            }
            writeColumn(out, key, values);
        }
        return out.toByteArray();
    }

    /** Returns the keys that any rank has published. */
    public Set<String> keys() {
        return columns.keySet();
    }

    /** Returns each rank's value, or null for a rank that has none. Equal values are the same array. */
    public List<byte @Nullable []> optional(String key) {
        byte[] @Nullable [] values = new byte[size][];
        Integer start = columns.get(key);
        if (start != null) {
            ByteBuffer in = ByteBuffer.wrap(encoded).position(start);
            List<byte[]> distinct = new ArrayList<>();
            for (int rank = 0; rank < size; ) {
                int end = rank + in.getInt();
                int code = in.getInt();
                if (code >= 0) {
                    distinct.add(new byte[code]);
                    in.get(distinct.getLast());
                }
                if (code != NONE) {
                    Arrays.fill(values, rank, end, code >= 0 ? distinct.getLast() : distinct.get(FIRST_EARLIER - code));
                }
                rank = end;
            }
        }
        return Arrays.asList(values);
    }

    /** As {@link #optional}, for a key that every rank must have published. */
    public List<byte[]> required(String key) {
        List<byte[]> values = new ArrayList<>(size);
        for (byte[] value : optional(key)) {
            if (value == null) {
                throw new TuttiException("Rank " + values.size() + " did not publish its " + key
                        + ". Start all ranks in the same way, and with the same version of Tutti.");
            }
            values.add(value);
        }
        return values;
    }

    private static void writeColumn(ByteArrayOutputStream out, String key, byte[] @Nullable [] values) {
        byte[] name = key.getBytes(UTF_8);
        writeInt(out, name.length);
        out.writeBytes(name);
        Map<ByteBuffer, Integer> distinct = new HashMap<>();
        for (int rank = 0; rank < values.length; ) {
            byte[] value = values[rank];
            int start = rank;
            while (rank < values.length && Arrays.equals(value, values[rank])) {
                rank++;
            }
            writeInt(out, rank - start);
            if (value == null) {
                writeInt(out, NONE);
                continue;
            }
            Integer earlier = distinct.putIfAbsent(ByteBuffer.wrap(value), distinct.size());
            writeInt(out, earlier == null ? value.length : FIRST_EARLIER - earlier);
            if (earlier == null) {
                out.writeBytes(value);
            }
        }
    }

    private static void writeInt(ByteArrayOutputStream out, int number) {
        for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.write(number >>> shift);
        }
    }

    private void skipRuns(ByteBuffer in) throws ProtocolException {
        int distinct = 0;
        for (int left = size; left > 0; ) {
            int ranks = in.getInt();
            int code = in.getInt();
            if (ranks < 1 || ranks > left || code <= FIRST_EARLIER - distinct) {
                throw malformed();
            }
            if (code >= 0) {
                int _ = skip(in, code);
                distinct++;
            }
            left -= ranks;
        }
    }

    /** Returns where the skipped bytes start. */
    private static int skip(ByteBuffer in, int length) throws ProtocolException {
        if (length < 0 || length > in.remaining()) {
            throw malformed();
        }
        int start = in.position();
        in.position(start + length);
        return start;
    }

    private static ProtocolException malformed() {
        return new ProtocolException("malformed values for the job's start");
    }
}
