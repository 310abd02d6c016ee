package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import java.util.BitSet;
import java.util.StringJoiner;

/** Linux's way to write a set of processors: {@code 0-3,8}. */
public final class CpuList {
    private CpuList() {}

    public static BitSet parse(String text) {
        BitSet set = new BitSet();
        for (String range : text.split(",", -1)) {
            String[] ends = range.split("-", -1);
            if (!range.matches("\\d{1,4}(-\\d{1,4})?")
                    || Integer.parseInt(ends[0]) > Integer.parseInt(ends[ends.length - 1])) {
                throw new UsageException("\"" + text + "\" is not a list of processors, such as 0-3,8.");
            }
            set.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return set;
    }

    static String format(BitSet set) {
        StringJoiner ranges = new StringJoiner(",");
        for (int first = set.nextSetBit(0); first >= 0; first = set.nextSetBit(set.nextClearBit(first))) {
            int last = set.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return ranges.toString();
    }
}
