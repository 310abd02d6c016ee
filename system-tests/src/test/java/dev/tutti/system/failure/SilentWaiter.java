package dev.tutti.system.failure;

import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;

/** Sends nothing, and waits for each rank among its arguments in turn. */
final class SilentWaiter {
    private SilentWaiter() {}

    public static void main(String[] ranks) {
        try (Job job = Tutti.join()) {
            IO.println("ready");
            for (String rank : ranks) {
                try {
                    job.world().recv(Data.empty(), Integer.parseInt(rank), 0);
                } catch (RankFailedException e) {
                    IO.println("lost " + e.rank());
                }
            }
        }
    }
}
