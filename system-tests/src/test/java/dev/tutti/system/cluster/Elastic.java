package dev.tutti.system.cluster;

import dev.tutti.Communicator;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** The manual's program for Kubernetes. It prints each group that it works in, and ends once the file "stop" is there. */
public final class Elastic {
    private static final int LAST_STEP = Integer.MAX_VALUE;

    private static String printed = "";

    private Elastic() {}

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            Communicator team = job.world();
            boolean changed = true;
            for (int step = 0; step < LAST_STEP; ) {
                Communicator next;
                try {
                    if (changed) {
                        step = team.allreduce(step, Op.MAX); // and share whatever else a newcomer needs
                    }
                    step = work(team, step);
                    next = step < LAST_STEP ? team.admit() : team;
                } catch (RankFailedException | CommunicatorFailedException e) {
                    team.revoke();
                    next = team.shrink();
                }
                changed = next != team;
                if (changed) {
                    team.close();
                    team = next;
                }
            }
        }
    }

    private static int work(Communicator team, int step) {
        LockSupport.parkNanos(10_000_000);
        if (team.allreduce(step, Op.MIN) != step) {
            throw new AssertionError("The ranks are at different steps.");
        }
        if (!printed.equals(team.group().toString())) {
            printed = team.group().toString();
            System.out.println(printed);
        }
        return team.allreduce(Files.exists(Path.of("stop")) ? LAST_STEP : step + 1, Op.MAX);
    }
}
