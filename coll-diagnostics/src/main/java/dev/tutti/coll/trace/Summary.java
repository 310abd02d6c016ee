package dev.tutti.coll.trace;

import dev.tutti.call.OperationNames;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.stream.IntStream;

/** The table at the end of a trace. */
final class Summary {
    /** A call is forgotten if so many later ones come before all of its ranks have reported it. */
    private static final int MOST_OPEN = 1 << 16;

    private record Run(String communicator, long call, long run) {}

    /** Of the ranks that have reported one run, the last to arrive, and the one that spent longest in it. */
    private static final class Arrivals {
        int count;
        int lastRank;
        long lastStart = Long.MIN_VALUE;
        long longestStart;
        long longestEnd;
    }

    private final long[] calls = new long[OperationNames.COUNT];
    private final long[] bytes = new long[OperationNames.COUNT];
    private final long[] nanos = new long[OperationNames.COUNT];
    private final long[] waitedFor;
    private final long[] timesLast;
    private final LinkedHashMap<Run, Arrivals> open = new LinkedHashMap<>();

    Summary(int size) {
        waitedFor = new long[size];
        timesLast = new long[size];
    }

    void add(int rank, Batch.Entry entry) {
        if (entry.type() == Batch.Type.BEGIN) {
            return;
        }
        int kind = entry.site().operation();
        boolean counted = entry.type() == Batch.Type.COUNTED;
        calls[kind] += counted ? entry.call() : 1;
        nanos[kind] += counted ? entry.run() : entry.end() - entry.start();
        bytes[kind] += entry.bytes();
        if (entry.site().ranks() > 1) {
            arrived(rank, entry);
        }
    }

    /** Returns the lines, each after a line break. */
    @Override
    public String toString() {
        StringBuilder table = new StringBuilder(row("operation", "calls", "bytes", "seconds"));
        IntStream.range(0, OperationNames.COUNT)
                .boxed()
                .filter(kind -> calls[kind] > 0)
                .sorted(Comparator.comparingLong(kind -> -nanos[kind]))
                .forEach(kind ->
                        table.append(row(OperationNames.of(kind), calls[kind], bytes[kind], seconds(nanos[kind]))));
        int slowest = IntStream.range(0, waitedFor.length)
                .reduce((one, other) -> waitedFor[other] > waitedFor[one] ? other : one)
                .orElseThrow();
        if (waitedFor[slowest] > 0) {
            table.append("\n  The others waited most for rank " + slowest + ": " + seconds(waitedFor[slowest])
                    + " s in " + timesLast[slowest] + (timesLast[slowest] == 1 ? " call." : " calls."));
        }
        return table.toString();
    }

    private void arrived(int rank, Batch.Entry entry) {
        Run run = new Run(entry.site().communicator(), entry.call(), entry.run());
        Arrivals arrivals = open.computeIfAbsent(run, _ -> new Arrivals());
        if (entry.start() > arrivals.lastStart) {
            arrivals.lastStart = entry.start();
            arrivals.lastRank = rank;
        }
        if (entry.end() - entry.start() >= arrivals.longestEnd - arrivals.longestStart) {
            arrivals.longestStart = entry.start();
            arrivals.longestEnd = entry.end();
        }
        if (++arrivals.count == entry.site().ranks()) {
            open.remove(run);
            // A rank that was done before the last one came, as a bcast's root may be, did not wait for it.
            if (arrivals.longestStart < arrivals.lastStart && arrivals.lastStart <= arrivals.longestEnd) {
                waitedFor[arrivals.lastRank] += arrivals.lastStart - arrivals.longestStart;
                timesLast[arrivals.lastRank]++;
            }
        } else if (open.size() > MOST_OPEN) {
            open.pollFirstEntry();
        }
    }

    private static String row(Object operation, Object calls, Object bytes, String seconds) {
        return String.format(Locale.ROOT, "\n  %-20s %10s %15s %11s", operation, calls, bytes, seconds);
    }

    private static String seconds(long nanos) {
        return String.format(Locale.ROOT, "%.6f", nanos / 1e9);
    }
}
