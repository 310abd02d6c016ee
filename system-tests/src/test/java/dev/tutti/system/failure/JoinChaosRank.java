package dev.tutti.system.failure;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/**
 * A rank that makes random collectives in steps, and replaces the ranks that {@link JoinChaos} kills. All ranks append
 * what they do to one log, each line as "pid word details".
 */
final class JoinChaosRank {
    static final int SIZE = 3;
    static final String LOG = "log";

    /** The file whose appearance ends the job. */
    static final String STOP = "stop";

    // A step ends with an agreement on these flags, and on the step's number above them.
    private static final int COMPLETE = 1;
    private static final int STOPPING = 2;
    private static final int STEP_SHIFT = 2;

    /** A newcomer's step. All its bits are set, so the old ranks' number wins in the agreement. */
    private static final int UNKNOWN = -1;

    private final Path folder;
    private final boolean grows;
    private final long seed;

    private JoinChaosRank(Path folder, boolean grows, long seed) {
        this.folder = folder;
        this.grows = grows;
        this.seed = seed;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        JoinChaosRank rank = new JoinChaosRank(
                Path.of(arguments[0]), Boolean.parseBoolean(arguments[1]), Long.parseLong(arguments[2]));
        try {
            rank.live();
        } catch (RuntimeException | Error e) {
            rank.log("wrong " + e);
            throw e;
        }
    }

    private void live() throws IOException, InterruptedException {
        log("starting");
        Job job;
        try {
            job = Tutti.join();
        } catch (TuttiException e) {
            log("refused " + e.getMessage());
            return;
        }
        try (job) {
            log(job.isNewcomer() ? "joined" : "founded");
            run(job.world(), job.isNewcomer() ? UNKNOWN : 0);
        }
        for (String leftover : ChaosRank.leftovers()) {
            // The launcher's thread lives as long as the process.
            if (!leftover.equals("tutti-watchdog")) {
                log("wrong leftover " + leftover);
            }
        }
        log("done");
    }

    private void run(Communicator team, int step) throws IOException, InterruptedException {
        Communicator logged = null;
        while (true) {
            int own = (makeCalls(team, step) ? COMPLETE : 0) | (Files.exists(folder.resolve(STOP)) ? STOPPING : 0);
            int flags = team.agree(step << STEP_SHIFT | own);
            int agreed = flags >> STEP_SHIFT;
            if (step != UNKNOWN && agreed != step) {
                throw new AssertionError("This rank is in step " + step + ", and another is not: " + agreed);
            }
            step = agreed + 1;
            if ((flags & COMPLETE) == 0) {
                try (Communicator failed = team) {
                    team = failed.shrink();
                }
                log("step " + agreed + " shrunk " + team.group());
            } else if ((flags & STOPPING) != 0) {
                return;
            } else if (!team.equals(logged)) {
                log("step " + agreed + (team.size() == SIZE ? " whole " : " short ") + team.group());
                logged = team;
            }
            if (team.size() < SIZE) {
                team = enlarge(team);
            }
        }
    }

    private boolean makeCalls(Communicator team, int step) {
        try {
            RandomCalls calls = new RandomCalls(team, team.bcast(new Random(seed << 32 | step).nextLong(), 0));
            for (int call = 0; call < 3; call++) {
                calls.next();
            }
            return true;
        } catch (RankFailedException e) {
            team.revoke();
            return false;
        }
    }

    private Communicator enlarge(Communicator team) throws IOException, InterruptedException {
        try {
            Communicator larger = grows ? team.grow(SIZE - team.size()) : team.admit();
            if (larger.size() == team.size()) {
                // The processor is better spent on the newcomer's start.
                Thread.sleep(20);
            } else {
                team.close();
            }
            return larger;
        } catch (TuttiException e) {
            log("failed " + e.getMessage());
            return team;
        }
    }

    private void log(String line) throws IOException {
        Files.writeString(
                folder.resolve(LOG), ProcessHandle.current().pid() + " " + line.replace('\n', ' ') + "\n", APPEND);
    }
}
