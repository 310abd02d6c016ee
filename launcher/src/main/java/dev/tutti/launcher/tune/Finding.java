package dev.tutti.launcher.tune;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.Placement;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.coll.tuned.rules.Tuning;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * How the stack did in a cell beside the best forced algorithm.
 *
 * @param ratio the stack's time over that algorithm's
 */
record Finding(Cell cell, Candidate best, double stackNanos, double ratio) {
    /** A smaller lead may be noise. */
    private static final double LEAD = 1.05;

    /** Makes rules of findings whose collectives stand together, in rising order of size. */
    static Rules rules(List<Finding> findings, int ranks, Placement placement) {
        return Winner.rules(
                findings.stream().map(finding -> finding.winner(ranks)).toList(), ranks, placement);
    }

    private Winner winner(int ranks) {
        long size = MessageSize.inFiles(cell.kind()).of(Shape.of(cell.kind(), ranks, cell.bytes()));
        OptionalLong segment = best.segmentBytes() == 0 ? OptionalLong.empty() : OptionalLong.of(best.segmentBytes());
        Tuning tuning = new Tuning(OptionalInt.empty(), segment, OptionalInt.empty());
        return new Winner(cell.kind(), size, ratio > LEAD ? best.algorithm() : null, tuning);
    }
}
