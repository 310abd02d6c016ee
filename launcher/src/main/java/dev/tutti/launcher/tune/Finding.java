package dev.tutti.launcher.tune;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.Placement;
import dev.tutti.coll.tuned.rules.Range;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How the stack did in a cell beside the best forced algorithm.
 *
 * @param ratio the stack's time over that algorithm's
 */
record Finding(Cell cell, Candidate best, double stackNanos, double ratio) {
    /** A smaller lead may be noise. */
    private static final double LEAD = 1.05;

    @Nullable
    Candidate winner() {
        return ratio > LEAD ? best : null;
    }

    /**
     * Gives each winner the sizes that are nearer, by ratio, to its cell than to any other.
     *
     * @param findings those of a collective stand together, in rising order of size
     */
    static Rules rules(List<Finding> findings, int ranks, Placement placement) {
        List<Rule> rules = new ArrayList<>();
        long from = 0;
        for (int i = 0; i < findings.size(); i++) {
            Finding here = findings.get(i);
            Finding next = i + 1 < findings.size() ? findings.get(i + 1) : null;
            long to = Range.OPEN;
            Candidate winner = here.winner();
            if (next != null && next.cell.kind() == here.cell.kind()) {
                if (winner != null && winner.equals(next.winner())) {
                    continue;
                }
                to = (long) Math.sqrt((double) here.messageSize(ranks) * (double) next.messageSize(ranks));
            }
            if (winner != null) {
                OptionalLong segment =
                        winner.segmentBytes() == 0 ? OptionalLong.empty() : OptionalLong.of(winner.segmentBytes());
                Tuning tuning = new Tuning(OptionalInt.empty(), segment, OptionalInt.empty());
                rules.add(new Rule(
                        here.cell.kind(),
                        new Range(ranks, ranks),
                        placement,
                        new Range(from, to),
                        winner.algorithm(),
                        tuning,
                        0));
            }
            from = to == Range.OPEN ? 0 : to + 1;
        }
        return new Rules("", rules);
    }

    private long messageSize(int ranks) {
        return MessageSize.inFiles(cell.kind()).of(Shape.of(cell.kind(), ranks, cell.bytes()));
    }
}
