import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;

/**
 * Runs one small program from a cold start: {@code Whole PROGRAM STEPS}. Rank 0 prints the answer, and the seconds
 * between joining and leaving. {@code whole.c} and {@link MpiWhole} are its twins: change them together.
 */
final class Whole {
    private Whole() {}

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            int steps = Integer.parseInt(arguments[1]);
            long start = System.nanoTime();
            double answer = switch (arguments[0]) {
                case "calls" -> calls(world, steps);
                case "solver" -> Solver.run(world, steps);
                case "buckets" -> Buckets.run(world, steps);
                case "training" -> Training.run(world, steps);
                case "hits" -> Hits.run(world, steps);
                case "heat" -> Heat.run(world, steps);
                default -> throw new IllegalArgumentException("There is no program " + arguments[0] + ".");
            };
            double seconds = (System.nanoTime() - start) / 1e9;
            if (world.rank() == 0) {
                System.out.println("answer " + answer + " seconds " + seconds);
            }
        }
    }

    /** Nothing but short allreduces. */
    private static double calls(Communicator world, int calls) {
        double sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += world.allreduce(1.0, Op.SUM);
        }
        return sum;
    }
}
