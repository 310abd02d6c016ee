package dev.tutti.tools.tune;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.RuleOptions;
import dev.tutti.coll.tuned.rules.Rules;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * How the stack did in a cell beside the best forced algorithm.
 *
 * @param ratio the stack's time over that algorithm's
 */
record TuningResult(TuningCase cell, Candidate best, double stackNanos, double ratio) {
    /** A smaller lead may be noise. */
    private static final double LEAD = 1.05;

    /** Makes rules of findings whose collectives stand together, in rising order of size. */
    static Rules rules(List<TuningResult> findings, int ranks, RankDistribution placement) {
        return BestAlgorithm.rules(
                findings.stream().map(finding -> finding.winner(ranks)).toList(), ranks, placement);
    }

    private BestAlgorithm winner(int ranks) {
        long size = MessageSize.inFiles(cell.kind()).of(Shape.of(cell.kind(), ranks, cell.bytes()));
        OptionalLong segment = best.segmentBytes() == 0 ? OptionalLong.empty() : OptionalLong.of(best.segmentBytes());
        RuleOptions tuning = new RuleOptions(OptionalInt.empty(), segment, OptionalInt.empty());
        return new BestAlgorithm(cell.kind(), size, ratio > LEAD ? best.algorithm() : null, tuning);
    }
}
