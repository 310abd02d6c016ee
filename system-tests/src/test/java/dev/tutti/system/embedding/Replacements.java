package dev.tutti.system.embedding;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import org.jspecify.annotations.Nullable;

/** Loses and replaces one of three ranks again and again, and prints by how much rank 0's {@link Census} grew. */
public final class Replacements {
    private static final int WARM_UP = 30;

    private final int rounds;
    private final boolean threads;
    private @Nullable Census before;

    private Replacements(int rounds, boolean threads) {
        this.rounds = rounds;
        this.threads = threads;
    }

    /** Takes {@code threads} or, under the launcher with --keep-going, {@code processes}; and the number of rounds. */
    public static void main(String[] args) throws Exception {
        Replacements program = new Replacements(Integer.parseInt(args[1]), args[0].equals("threads"));
        if (program.threads) {
            Tutti.builder().execute(3, program::run);
        } else {
            try (Job job = Tutti.join()) {
                program.run(job.world());
            }
        }
    }

    private void run(Communicator world) throws Exception {
        Communicator team = world;
        for (int round = 0; ; round++) {
            round = team.allreduce(round, Op.MAX);
            if (round == WARM_UP || round == WARM_UP + rounds) {
                count(team);
            }
            team.agree(true);
            if (round == WARM_UP + rounds) {
                return;
            } else if (team.rank() == 1) {
                die(team.job());
                return;
            }
            team = replaceLost(team);
        }
    }

    private void die(Job job) {
        if (threads) {
            job.abort("its turn has come");
        } else {
            Runtime.getRuntime().halt(137);
        }
    }

    private static Communicator replaceLost(Communicator team) {
        try (team) {
            try {
                team.barrier();
                throw new AssertionError("A barrier did not need rank 1.");
            } catch (RankFailedException expected) {
                try (Communicator survivors = team.shrink()) {
                    return survivors.grow(1);
                }
            }
        }
    }

    private void count(Communicator team) throws Exception {
        if (team.rank() == 0) {
            // A domain's watch for hangs starts after 0.7 s, and the first count loads classes.
            Thread.sleep(1_000);
            Census.take();
            Census now = Census.take();
            if (before != null) {
                System.out.println(now.since(before));
            }
            before = now;
        }
    }
}
