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
 * Finds a cell's best algorithm. Candidates take short turns with the stack, and count by their ratio to it within a
 * round, so that a change in the machine's speed cancels out. All ranks see the same times, and so decide alike.
 */
record AlgorithmSearch(Communicator world, Duration turn) {
    private static final int HEAT_ROUNDS = 3;
    private static final int FINALISTS = 3;

    /** The best of many noisy times is too good, so the finalists are measured afresh. */
    private static final int FINAL_ROUNDS = 7;

    TuningResult run(TuningCase cell) {
        Measurement trial = new Measurement(world, cell.operation(), cell.bytes(), turn);
        List<Communicator> forced = new ArrayList<>();
        try {
            trial.warmUp(world);
            for (Candidate candidate : cell.candidates()) {
                forced.add(world.dup(candidate.parameters(cell.kind())));
                trial.warmUp(forced.getLast());
            }
            List<TuningResult> heats = rounds(trial, cell, forced, cell.candidates(), HEAT_ROUNDS);
            List<Candidate> finalists =
                    heats.stream().limit(FINALISTS).map(TuningResult::best).toList();
            return rounds(trial, cell, forced, finalists, FINAL_ROUNDS).getFirst();
        } finally {
            forced.forEach(Communicator::close);
        }
    }

    /** Returns a finding for each runner, the fastest first. */
    private List<TuningResult> rounds(
            Measurement trial, TuningCase cell, List<Communicator> forced, List<Candidate> runners, int rounds) {
        double[] stack = new double[rounds];
        double[][] ratios = new double[runners.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            stack[round] = trial.nanos(world);
            for (int i = 0; i < runners.size(); i++) {
                ratios[i][round] =
                        stack[round] / trial.nanos(forced.get(cell.candidates().indexOf(runners.get(i))));
            }
        }
        return IntStream.range(0, runners.size())
                .mapToObj(i -> new TuningResult(cell, runners.get(i), median(stack), median(ratios[i])))
                .sorted(Comparator.comparingDouble(finding -> -finding.ratio()))
                .toList();
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
