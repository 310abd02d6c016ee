package dev.tutti.tools.tune;

import dev.tutti.Communicator;
import dev.tutti.tools.bench.Measurement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds the best algorithm for one case. Each round times the default stack and then each candidate, and keeps their
 * ratio, so that a change in the machine's speed cancels out. All ranks see the same times, and so decide alike.
 */
record AlgorithmSearch(Communicator world, Duration turn) {
    private static final int SCREENING_ROUNDS = 3;
    private static final int FINALISTS = 3;

    /** The least of many noisy times is biased low, so the finalists are measured afresh. */
    private static final int FINAL_ROUNDS = 7;

    TuningResult run(TuningCase tuningCase) {
        Measurement measurement = new Measurement(world, tuningCase.operation(), tuningCase.bytes(), turn);
        List<Communicator> forced = new ArrayList<>();
        try {
            measurement.warmUp(world);
            for (Candidate candidate : tuningCase.candidates()) {
                forced.add(world.dup(candidate.parameters(tuningCase.kind())));
                measurement.warmUp(forced.getLast());
            }
            List<TuningResult> screened =
                    rounds(measurement, tuningCase, forced, tuningCase.candidates(), SCREENING_ROUNDS);
            List<Candidate> finalists =
                    screened.stream().limit(FINALISTS).map(TuningResult::best).toList();
            return rounds(measurement, tuningCase, forced, finalists, FINAL_ROUNDS)
                    .getFirst();
        } finally {
            forced.forEach(Communicator::close);
        }
    }

    /** Returns a result for each candidate, the fastest first. */
    private List<TuningResult> rounds(
            Measurement measurement,
            TuningCase tuningCase,
            List<Communicator> forced,
            List<Candidate> candidates,
            int rounds) {
        double[] stack = new double[rounds];
        double[][] ratios = new double[candidates.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            stack[round] = measurement.nanos(world);
            for (int i = 0; i < candidates.size(); i++) {
                ratios[i][round] = stack[round]
                        / measurement.nanos(forced.get(tuningCase.candidates().indexOf(candidates.get(i))));
            }
        }
        return IntStream.range(0, candidates.size())
                .mapToObj(i -> new TuningResult(tuningCase, candidates.get(i), median(stack), median(ratios[i])))
                .sorted(Comparator.comparingDouble(result -> -result.ratio()))
                .toList();
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
