package dev.tutti.tools.tune;

import static dev.tutti.tools.bench.BenchOperation.ALLTOALL;
import static dev.tutti.tools.bench.BenchOperation.BCAST;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.tools.bench.BenchOperation;
import java.util.List;
import org.junit.jupiter.api.Test;

class TuningResultTest {
    @Test
    void aClearWinnerGetsTheSizesNearestToItsCellsAndTheStackKeepsTheRest() {
        List<TuningResult> results = List.of(
                result(BCAST, 8, "binomial", 1.5),
                result(BCAST, 32, "binomial", 1.2),
                result(BCAST, 128, "binomial", 1.04),
                result(BCAST, 512, "pipeline/64", 2),
                result(ALLTOALL, 8, "linear", 0.5),
                result(ALLTOALL, 32, "pairwise", 1.1),
                result(ALLTOALL, 128, "linear", 1.1));

        assertThat(TuningResult.rules(results, 4, RankDistribution.SINGLE_NODE).list())
                .map(rule -> "%s on %s, %s: %s %d"
                        .formatted(
                                rule.kind(),
                                rule.ranks(),
                                rule.bytes(),
                                rule.algorithm(),
                                rule.tuning().segmentBytes().orElse(0)))
                .containsExactly(
                        "bcast on 4, 0 to 64: binomial 0",
                        "bcast on 4, from 257: pipeline 64",
                        // A file's size for alltoall is that of all four blocks.
                        "alltoall on 4, 65 to 256: pairwise 0",
                        "alltoall on 4, from 257: linear 0");
    }

    private static TuningResult result(BenchOperation operation, long bytes, String best, double ratio) {
        return new TuningResult(new TuningCase(operation, bytes, List.of()), Candidate.parse(best), 1, ratio);
    }
}
