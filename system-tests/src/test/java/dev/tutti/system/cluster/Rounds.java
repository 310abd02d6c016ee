package dev.tutti.system.cluster;

import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.util.HashSet;
import java.util.Set;

/** Joins three jobs in a row. With the argument {@code exit} or {@code throw}, rank 1 then does that, and the others go on. */
public final class Rounds {
    private Rounds() {}

    public static void main(String[] arguments) throws InterruptedException {
        Set<String> ids = new HashSet<>();
        int rank = 0;
        int sum = 0;
        for (int round = 0; round < 3; round++) {
            try (Job job = Tutti.join()) {
                ids.add(job.id());
                rank = job.world().rank();
                sum += job.world().allreduce(1, Op.SUM);
                Thread.sleep(rank == round ? 100 : 0);
            }
        }
        System.out.println(ids.size() + " jobs, sum " + sum);
        if (arguments.length > 0 && arguments[0].equals("throw")) {
            try (Job job = Tutti.join()) {
                if (rank == 1) {
                    throw new IllegalStateException("the fourth job is one too many");
                }
                job.world().barrier();
            }
        } else if (arguments.length > 0 && rank != 1) {
            try (Job job = Tutti.join()) {
                System.out.println("joined " + job.id());
            } catch (RankFailedException e) {
                System.out.println("rank " + e.rank() + " is missing");
            }
        }
    }
}
