package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.io.IOException;

/** The program that every launcher starts. With an argument, it stays in its job until its input ends. */
public final class Report {
    private Report() {}

    /** Returns what a rank prints, if its host has so many ranks. */
    static String line(int rank, int size, String host, int neighbours) {
        return line(rank, size, host, neighbours, size * (size + 1) / 2);
    }

    private static String line(int rank, int size, String host, int neighbours, int sum) {
        return "rank " + rank + " of " + size + " is one of " + neighbours + " on " + host + ", sum " + sum;
    }

    public static void main(String[] arguments) throws IOException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            int[] sum = {world.rank() + 1};
            world.allreduce(Data.of(sum), Op.SUM);
            int neighbours = world.splitByHost().size();
            System.out.println(line(world.rank(), world.size(), world.host(world.rank()), neighbours, sum[0]));
            if (arguments.length > 0) {
                System.in.readAllBytes();
            }
        }
    }
}
