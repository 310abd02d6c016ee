package dev.tutti.base.check;

import java.util.ArrayList;
import java.util.List;

/** So many bytes of one term, which come from that position in its ranks' inputs. */
record Run(Term term, long position, long length) {
    Run slice(long from, long bytes) {
        return from == 0 && bytes == length ? this : new Run(term, position + from, bytes);
    }

    /** Applies the op to two sequences of runs of the same total length. */
    static List<Run> combine(List<Run> lefts, List<Run> rights, long unit) {
        List<Run> results = new ArrayList<>();
        int index = 0;
        long used = 0;
        for (Run left : lefts) {
            for (long done = 0; done < left.length; ) {
                Run right = rights.get(index);
                long position = left.position + done;
                long bytes = Math.min(left.length - done, right.length - used);
                if (position != right.position + used) {
                    throw new WrongScheduleException("it combines byte " + position + " of " + left.term + " with byte "
                            + (right.position + used) + " of " + right.term);
                }
                if (results.isEmpty() && position % unit != 0) {
                    throw new WrongScheduleException("it reduces from byte " + position + ", inside an element");
                }
                results.add(new Run(left.term.combine(right.term), position, bytes));
                done += bytes;
                used += bytes;
                if (used == right.length) {
                    index++;
                    used = 0;
                }
            }
        }
        return results;
    }

    /** Joins neighbours that continue each other, so that equal contents give equal lists. */
    static List<Run> joined(List<Run> runs) {
        List<Run> joined = new ArrayList<>();
        for (Run run : runs) {
            Run last = joined.isEmpty() ? null : joined.getLast();
            if (last != null && last.term.equals(run.term) && last.position + last.length == run.position) {
                joined.set(joined.size() - 1, new Run(run.term, last.position, last.length + run.length));
            } else {
                joined.add(run);
            }
        }
        return joined;
    }
}
