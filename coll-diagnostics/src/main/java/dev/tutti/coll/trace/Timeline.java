package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.typesafe.config.ConfigUtil;
import dev.tutti.Collective.Kind;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Words entries as events of the Trace Event Format. Each rank is a process, and each of its lanes a thread.
 *
 * <p>Viewers treat the id 0 specially, and want threads' ids to differ between processes. So rank r is the process r + 1,
 * and its lane n is the thread r + 1 + n × size; counted calls have lanes of their own, one for each kind.
 */
final class Timeline {
    /** Raised when a field goes or changes its meaning. */
    static final int VERSION = 1;

    private static final Kind[] KINDS = Kind.values();
    private static final byte[] WHOLE = ascii(",\n{\"ph\":\"X\",\"pid\":");
    private static final byte[] BEGINS = ascii(",\n{\"ph\":\"B\",\"pid\":");
    private static final byte[] ENDS = ascii(",\n{\"ph\":\"E\",\"pid\":");
    private static final byte[] WAITING =
            ascii(",\n{\"ph\":\"i\",\"s\":\"g\",\"pid\":1,\"tid\":1,\"name\":\"still waiting\",\"ts\":");
    private static final byte[] CALLS = ascii(",\"calls\":");
    private static final byte[] FAILED = ascii(",\"failed\":true");
    private static final byte[] TID = ascii(",\"tid\":");
    private static final byte[] TS = ascii(",\"ts\":");
    private static final byte[] DUR = ascii(",\"dur\":");
    private static final byte[] CALL = ascii(",\"call\":");
    private static final byte[] NO_ARGUMENTS = ascii(",\"args\":{}}");
    private static final byte[] END = ascii("}}");

    /** The room that an event's numbers and their names take at most. */
    private static final int NUMBERS = 256;

    private final TraceFile file;
    private final int size;
    private final BitSet namedThreads = new BitSet();

    /** For each rank, the calls that are written as begun and have not ended. */
    private final int[] unfinished;

    // For each kind, the last site and its words.
    private final @Nullable Site[] sites = new Site[KINDS.length];
    private final byte[][] siteWords = new byte[KINDS.length][];

    private byte[] line = new byte[2 * NUMBERS];
    private int used;

    Timeline(TraceFile file, List<String> hosts) {
        this.file = file;
        size = hosts.size();
        unfinished = new int[size];
        for (int rank = 0; rank < size; rank++) {
            describe("process_name", rank, rank + 1, "\"name\":" + quote("rank " + rank + " on " + hosts.get(rank)));
            describe("process_sort_index", rank, rank + 1, "\"sort_index\":" + rank);
        }
    }

    /** Returns the first event, which says what the file is. */
    static String head(int size, String path) {
        return "{\"ph\":\"M\",\"pid\":1,\"tid\":1,\"name\":\"tutti_trace\",\"args\":{\"version\":" + VERSION
                + ",\"ranks\":" + size + ",\"started\":\"" + Instant.now() + "\",\"file\":" + quote(path) + "}}";
    }

    void add(int rank, Batch.Entry entry) {
        Batch.Type type = entry.type();
        int thread = thread(rank, entry);
        boolean ends = type == Batch.Type.END || type == Batch.Type.END_OF_FAILED;
        unfinished[rank] += ends ? -1 : type == Batch.Type.BEGIN ? 1 : 0;
        byte[] words = words(entry.site());
        if (line.length < words.length + NUMBERS) {
            line = new byte[words.length + NUMBERS];
        }
        used = 0;
        put(ends ? ENDS : type == Batch.Type.BEGIN ? BEGINS : WHOLE)
                .number(rank + 1)
                .put(TID)
                .number(thread);
        put(TS).micros(ends ? entry.end() : entry.start());
        if (!ends && type != Batch.Type.BEGIN) {
            put(DUR).micros(entry.end() - entry.start());
        }
        put(words).number(entry.bytes());
        put(type == Batch.Type.COUNTED ? CALLS : CALL).number(entry.call());
        if (type == Batch.Type.FAILED || type == Batch.Type.END_OF_FAILED) {
            put(FAILED);
        }
        put(END);
        file.add(line, used);
    }

    /** Marks the time if a call is unfinished. A viewer ends at the last event, so a hung call would have no width. */
    void markWaiting(long now) {
        if (Arrays.stream(unfinished).anyMatch(calls -> calls > 0)) {
            used = 0;
            put(WAITING).micros(now);
            put(NO_ARGUMENTS);
            file.add(line, used);
        }
    }

    /** Notes that a rank's calls will never end. */
    void gone(int rank) {
        unfinished[rank] = 0;
    }

    private int thread(int rank, Batch.Entry entry) {
        boolean counted = entry.type() == Batch.Type.COUNTED;
        int lane = entry.lane();
        int row = counted ? 1 + entry.site().kind().ordinal() : lane == 0 ? 0 : KINDS.length + lane;
        int thread = rank + 1 + row * size;
        if (!namedThreads.get(thread)) {
            namedThreads.set(thread);
            String name = counted ? "counted calls" : lane == 0 ? "collectives" : "overlapping collectives";
            describe("thread_name", rank, thread, "\"name\":" + quote(name));
        }
        return thread;
    }

    /** Returns an event's text from its name up to the value of its bytes. */
    @SuppressWarnings("ReferenceEquality") // A short cut only.
    private byte[] words(Site site) {
        int kind = site.kind().ordinal();
        if (sites[kind] != site) {
            sites[kind] = site;
            String known = site.ranks() == 0
                    ? ""
                    : "\"communicator\":" + quote(site.communicator()) + ",\"component\":" + quote(site.component())
                            + ",\"algorithm\":" + quote(site.algorithm()) + ",";
            siteWords[kind] = (",\"name\":\"" + site.kind() + "\",\"args\":{" + known + "\"bytes\":").getBytes(UTF_8);
        }
        return siteWords[kind];
    }

    private void describe(String name, int rank, int thread, String arguments) {
        byte[] event = (",\n{\"ph\":\"M\",\"pid\":" + (rank + 1) + ",\"tid\":" + thread + ",\"name\":\"" + name
                        + "\",\"args\":{" + arguments + "}}")
                .getBytes(UTF_8);
        file.add(event, event.length);
    }

    private Timeline put(byte[] bytes) {
        System.arraycopy(bytes, 0, line, used, bytes.length);
        used += bytes.length;
        return this;
    }

    private void micros(long nanos) {
        // An error in a clock's offset can put a first call before the start.
        long time = Math.max(0, nanos);
        number(time / 1000);
        line[used++] = '.';
        digits(time % 1000, 3);
    }

    private Timeline number(long value) {
        int count = 1;
        for (long limit = 10; count < 19 && value >= limit; limit *= 10) {
            count++;
        }
        digits(value, count);
        return this;
    }

    private void digits(long value, int count) {
        long rest = value;
        for (int at = used + count - 1; at >= used; at--) {
            line[at] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        used += count;
    }

    private static String quote(String text) {
        return ConfigUtil.quoteString(text);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(UTF_8);
    }
}
