package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.call.OperationNames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some of one rank's calls on their way to rank 0. A batch needs no other to be read.
 *
 * <pre>
 * last:1 | sites:4 | for each: kind:1, ranks:4, three texts (length:4, UTF-8) | entries
 * entry:  type:1 site:3 lane:4 | call:8 | run:8 | bytes:8 | start:8 | end:8
 * </pre>
 *
 * A point-to-point call has its peer:4 and tag:4 as its call.
 * An entry for calls that were only counted has their number as its call, and their total time as its run.
 */
final class Batch {
    static final int ENTRIES = 1024;

    private static final int WORDS = 6;
    private static final Type[] TYPES = Type.values();

    enum Type {
        WHOLE,
        FAILED,
        BEGIN,
        END,
        END_OF_FAILED,
        COUNTED
    }

    /** One entry; times are nanoseconds in the trace. */
    record Entry(Type type, Site site, int lane, long call, long run, long bytes, long start, long end) {}

    /** The calls of one kind that were only counted. */
    private static final class Totals {
        long calls;
        long nanos;
        long bytes;
        long start;
        long end;
    }

    private final Map<Site, Integer> sites = new LinkedHashMap<>();
    private final @Nullable Site[] lastSites = new Site[OperationNames.COUNT];
    private final int[] lastIndices = new int[OperationNames.COUNT];
    private final Totals[] totals =
            Stream.generate(Totals::new).limit(OperationNames.COUNT).toArray(Totals[]::new);
    private long[] words = new long[16 * WORDS];
    private int used;

    static boolean isLast(byte[] message) {
        return message[0] != 0;
    }

    static void read(byte[] message, Consumer<Entry> reader) {
        ByteBuffer in = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN).position(1);
        List<Site> sites = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            int kind = in.get();
            int ranks = in.getInt();
            sites.add(new Site(kind, text(in), ranks, text(in), text(in)));
        }
        while (in.hasRemaining()) {
            long head = in.getLong();
            reader.accept(new Entry(
                    TYPES[(int) (head >>> 56)],
                    sites.get((int) (head >>> 32) & 0xffffff),
                    (int) head,
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong()));
        }
    }

    boolean isEmpty() {
        return used == 0 && Stream.of(totals).allMatch(total -> total.calls == 0);
    }

    boolean isFull() {
        return used >= ENTRIES * WORDS;
    }

    void add(Type type, Span span, long end) {
        add(type, span.site, span.lane, span.call, span.run, span.bytes, span.start, end);
    }

    /** Notes a call that gets no entry of its own. */
    void count(Span span, long end) {
        Totals total = totals[span.site.operation()];
        if (total.calls++ == 0) {
            // The entries of one kind share a lane, so they must not overlap.
            total.start = Math.max(span.start, total.end);
        }
        total.nanos += end - span.start;
        total.bytes += span.bytes;
        total.end = end;
    }

    /** Returns the message, and is empty again. */
    byte[] drain(boolean last) {
        for (int kind = 0; kind < totals.length; kind++) {
            Totals total = totals[kind];
            if (total.calls > 0) {
                Site site = new Site(kind, "", 0, "", "");
                add(Type.COUNTED, site, 0, total.calls, total.nanos, total.bytes, total.start, total.end);
                total.calls = 0;
                total.nanos = 0;
                total.bytes = 0;
            }
        }
        int length = 1 + Integer.BYTES + used * Long.BYTES;
        for (Site site : sites.keySet()) {
            length += 1
                    + 4 * Integer.BYTES
                    + (site.communicator() + site.component() + site.algorithm()).getBytes(UTF_8).length;
        }
        ByteBuffer out = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        out.put((byte) (last ? 1 : 0)).putInt(sites.size());
        for (Site site : sites.keySet()) {
            out.put((byte) site.operation()).putInt(site.ranks());
            for (String text : List.of(site.communicator(), site.component(), site.algorithm())) {
                byte[] bytes = text.getBytes(UTF_8);
                out.putInt(bytes.length).put(bytes);
            }
        }
        out.asLongBuffer().put(words, 0, used);
        used = 0;
        sites.clear();
        Arrays.fill(lastSites, null);
        return out.array();
    }

    private void add(Type type, Site site, int lane, long call, long run, long bytes, long start, long end) {
        if (used == words.length) {
            words = Arrays.copyOf(words, 2 * used);
        }
        words[used] = (long) type.ordinal() << 56 | (long) indexOf(site) << 32 | lane;
        words[used + 1] = call;
        words[used + 2] = run;
        words[used + 3] = bytes;
        words[used + 4] = start;
        words[used + 5] = end;
        used += WORDS;
    }

    @SuppressWarnings("ReferenceEquality") // A short cut only.
    private int indexOf(Site site) {
        int kind = site.operation();
        if (lastSites[kind] != site) {
            lastSites[kind] = site;
            lastIndices[kind] = sites.computeIfAbsent(site, _ -> sites.size());
        }
        return lastIndices[kind];
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return new String(bytes, UTF_8);
    }
}
