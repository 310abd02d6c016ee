package dev.tutti.testkit.check;

import java.util.ArrayList;
import java.util.List;

/**
 * A range of bytes that all hold one {@link Term}. The position is where those bytes lay in the inputs of the term's
 * ranks.
 */
record SymbolicBytes(Term term, long position, long length) {
    SymbolicBytes slice(long from, long bytes) {
        return from == 0 && bytes == length ? this : new SymbolicBytes(term, position + from, bytes);
    }

    /** Applies the op to two sequences of runs of the same total length. */
    static List<SymbolicBytes> combine(List<SymbolicBytes> lefts, List<SymbolicBytes> rights, long unit) {
        List<SymbolicBytes> results = new ArrayList<>();
        int index = 0;
        long used = 0;
        for (SymbolicBytes left : lefts) {
            for (long done = 0; done < left.length; ) {
                SymbolicBytes right = rights.get(index);
                long position = left.position + done;
                long bytes = Math.min(left.length - done, right.length - used);
                if (position != right.position + used) {
                    throw new WrongScheduleException("it combines byte " + position + " of " + left.term + " with byte "
                            + (right.position + used) + " of " + right.term);
                }
                if (results.isEmpty() && position % unit != 0) {
                    throw new WrongScheduleException("it reduces from byte " + position + ", inside an element");
                }
                results.add(new SymbolicBytes(left.term.combine(right.term), position, bytes));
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
    static List<SymbolicBytes> joined(List<SymbolicBytes> runs) {
        List<SymbolicBytes> joined = new ArrayList<>();
        for (SymbolicBytes run : runs) {
            SymbolicBytes last = joined.isEmpty() ? null : joined.getLast();
            if (last != null && last.term.equals(run.term) && last.position + last.length == run.position) {
                joined.set(joined.size() - 1, new SymbolicBytes(run.term, last.position, last.length + run.length));
            } else {
                joined.add(run);
            }
        }
        return joined;
    }
}
