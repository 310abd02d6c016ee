package dev.tutti.testkit.check;

import dev.tutti.coll.Region;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** One rank's buffers, as runs of symbolic values. Its size grows with the cuts that a schedule makes, not with bytes. */
final class SymbolicMemory {
    private final List<NavigableMap<Long, SymbolicBytes>> buffers =
            List.of(new TreeMap<>(), new TreeMap<>(), new TreeMap<>());

    List<SymbolicBytes> read(Region region) {
        NavigableMap<Long, SymbolicBytes> runs = buffers.get(region.buffer().ordinal());
        List<SymbolicBytes> found = new ArrayList<>(1);
        for (long at = region.offset(); at < region.end(); at += found.getLast().length()) {
            Map.Entry<Long, SymbolicBytes> entry = runs.floorEntry(at);
            if (entry == null || end(entry) <= at) {
                throw new WrongScheduleException("byte " + at + " of " + region + " was never written");
            }
            found.add(entry.getValue().slice(at - entry.getKey(), Math.min(end(entry), region.end()) - at));
        }
        return found;
    }

    void write(Region region, List<SymbolicBytes> contents) {
        if (region.length() == 0) {
            return;
        }
        NavigableMap<Long, SymbolicBytes> runs = buffers.get(region.buffer().ordinal());
        cut(runs, region.offset());
        cut(runs, region.end());
        runs.subMap(region.offset(), region.end()).clear();
        long at = region.offset();
        for (SymbolicBytes run : contents) {
            runs.put(at, run);
            at += run.length();
        }
    }

    boolean isUnwritten(Region region) {
        Map.Entry<Long, SymbolicBytes> last =
                buffers.get(region.buffer().ordinal()).lowerEntry(region.end());
        return region.length() == 0 || last == null || end(last) <= region.offset();
    }

    private static void cut(NavigableMap<Long, SymbolicBytes> runs, long at) {
        Map.Entry<Long, SymbolicBytes> entry = runs.lowerEntry(at);
        if (entry != null && end(entry) > at) {
            long head = at - entry.getKey();
            SymbolicBytes run = entry.getValue();
            runs.put(entry.getKey(), run.slice(0, head));
            runs.put(at, run.slice(head, run.length() - head));
        }
    }

    private static long end(Map.Entry<Long, SymbolicBytes> entry) {
        return entry.getKey() + entry.getValue().length();
    }
}
