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
 * How the default stack compares with the best forced algorithm in one case.
 *
 * @param ratio the stack's time over that algorithm's
 */
record TuningResult(TuningCase tuningCase, Candidate best, double stackNanos, double ratio) {
    /** A smaller gain may be noise. */
    private static final double LEAST_SPEEDUP = 1.05;

    /** Makes rules of results that are grouped by collective, in rising order of size. */
    static Rules rules(List<TuningResult> results, int ranks, RankDistribution placement) {
        return BestAlgorithm.rules(
                results.stream().map(result -> result.toBestAlgorithm(ranks)).toList(), ranks, placement);
    }

    private BestAlgorithm toBestAlgorithm(int ranks) {
        long size = MessageSize.inFiles(tuningCase.kind()).of(Shape.of(tuningCase.kind(), ranks, tuningCase.bytes()));
        OptionalLong segment = best.segmentBytes() == 0 ? OptionalLong.empty() : OptionalLong.of(best.segmentBytes());
        RuleOptions tuning = new RuleOptions(OptionalInt.empty(), segment, OptionalInt.empty());
        return new BestAlgorithm(tuningCase.kind(), size, ratio > LEAST_SPEEDUP ? best.algorithm() : null, tuning);
    }
}
