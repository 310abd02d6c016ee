package dev.tutti.system.failure;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Has all ranks talk to all until rank 0 of the team sees its input end. It shrinks on each loss, and tells of it. */
final class Survivor {
    static final int OUT = 3;

    private static volatile boolean asked;

    private Survivor() {}

    public static void main(String[] arguments) throws InterruptedException {
        Thread.ofPlatform().daemon().start(Survivor::awaitEndOfInput);
        try (Job job = Tutti.join()) {
            IO.println("rank " + job.world().rank() + " is process "
                    + ProcessHandle.current().pid());
            Communicator team = job.world();
            while (!talk(team)) {
                team.revoke();
                team = team.shrink();
            }
        } catch (RankFailedException e) {
            IO.println("out for rank " + e.rank() + ": " + e.getMessage());
            System.exit(OUT);
        }
        IO.println("done");
    }

    private static boolean talk(Communicator team) throws InterruptedException {
        boolean sound = true;
        try {
            exchange(team);
            IO.println("team " + Arrays.toString(team.group().jobRanks()));
            while (!team.allreduce(asked && team.rank() == 0, Op.LOR)) {
                exchange(team);
                Thread.sleep(50);
            }
        } catch (RankFailedException e) {
            IO.println("lost " + e.rank());
            System.err.println(e.getMessage());
            team.revoke();
            sound = false;
        }
        return team.agree(sound);
    }

    private static void exchange(Communicator team) {
        int[] ranks = new int[team.size()];
        Arrays.fill(ranks, team.rank());
        team.alltoall(Data.of(ranks));
        if (!Arrays.equals(ranks, IntStream.range(0, team.size()).toArray())) {
            throw new AssertionError(Arrays.toString(ranks));
        }
    }

    private static void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException _) {
            // That is an end too.
        }
        asked = true;
    }
}
