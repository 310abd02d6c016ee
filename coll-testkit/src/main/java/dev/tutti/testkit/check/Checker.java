package dev.tutti.testkit.check;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Proves an algorithm right for a call, by running every rank's schedule on symbols.
 *
 * <p>Each rank must end with exactly the right contributions: in rank order unless the op commutes, and in an allreduce
 * by the same expression as the others. No rank may wait for ever though no send is buffered, send another length than
 * is expected, leave a buffer, read what was never written, or write its input.
 */
public final class Checker {
    private Checker() {}

    /**
     * Checks so many of the {@link SampleCalls} on a group of some size, and returns how many the algorithm agreed to run.
     *
     * @throws WrongScheduleException at the first mistake
     */
    public static int check(Algorithm algorithm, int size, int trials) {
        int ran = 0;
        for (int trial = 0; trial < trials; trial++) {
            ran += check(algorithm, SampleCalls.intracommunicator(algorithm.kind(), size, trial)) ? 1 : 0;
        }
        return ran;
    }

    /**
     * Checks one call, and returns false if the algorithm names an obstacle.
     *
     * @param shapes each rank's; for an intercommunicator, one group's and then the other's
     * @throws WrongScheduleException at the first mistake
     */
    public static boolean check(Algorithm algorithm, List<Shape> shapes) {
        try {
            if (!canRun(algorithm, shapes)) {
                return false;
            }
            List<SymbolicRank> ranks = new ArrayList<>();
            for (Shape shape : shapes) {
                ranks.add(new SymbolicRank(ranks.size(), shape));
            }
            new SymbolicRun(algorithm, ranks).run();
            ExpectedResult expected = new ExpectedResult(ranks);
            for (SymbolicRank rank : ranks) {
                rank.runNamingRank(() -> expected.check(rank));
            }
            return true;
        } catch (WrongScheduleException mistake) {
            throw new WrongScheduleException(
                    "The " + algorithm.kind() + " algorithm " + algorithm.name() + " is wrong: " + mistake.getMessage()
                            + ".",
                    mistake);
        }
    }

    private static boolean canRun(Algorithm algorithm, List<Shape> shapes) {
        boolean first = algorithm.obstacle(shapes.getFirst()).isEmpty();
        for (Shape shape : shapes) {
            if (algorithm.obstacle(shape).isEmpty() != first) {
                throw new WrongScheduleException(
                        "ranks 0 and " + shape.rank() + " disagree on whether it can run (" + shape + ")");
            }
        }
        return first;
    }
}
