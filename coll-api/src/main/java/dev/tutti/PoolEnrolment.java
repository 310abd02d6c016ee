package dev.tutti;

import static dev.tutti.PoolProtocol.MASTER;
import static dev.tutti.PoolProtocol.READY;
import static dev.tutti.PoolProtocol.WELCOME;

import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * Gives a {@link TaskPool}'s master and workers a communicator of their own. It is made by {@code shrink}, which unlike
 * {@code dup} works whoever has died.
 *
 * <p>A newcomer runs the program from its start, and so may first come to pools that are long closed. If it worked in one
 * of those, it would run the master's tasks through the wrong function. So each rank numbers its pools that replace
 * workers, and the master tells a newcomer which one it is for.
 */
final class PoolEnrolment {
    private static final int NO_NUMBER = 0;

    /** One rank's pools so far. */
    private static final class History {
        int numbered;

        /** The number of the pool that took this rank into the job, if one did. */
        int recruitedFor = NO_NUMBER;
    }

    private static final Map<Job, History> HISTORIES = new WeakHashMap<>();

    private final History history;
    private final int number;

    PoolEnrolment(Job job, boolean replacesWorkers) {
        synchronized (HISTORIES) {
            history = HISTORIES.computeIfAbsent(job, _ -> new History());
            number = replacesWorkers ? ++history.numbered : NO_NUMBER;
        }
    }

    /** On the master: returns the communicator of the ranks that open the pool with it. */
    Communicator found(Communicator communicator) {
        return welcome(communicator, NO_NUMBER);
    }

    /** On the master: returns its communicator with newcomers, each of which will say when it is ready. */
    Communicator recruit(Communicator withNewcomers) {
        try (withNewcomers) {
            // Any other call on a newcomer's world would wait for this rank for ever.
            withNewcomers.revoke();
            welcome(withNewcomers, number).close();
            return withNewcomers.shrink();
        }
    }

    /** On any other rank: returns the communicator on which to work, unless the rank was recruited for another pool. */
    Optional<Communicator> enrol(Communicator communicator) {
        if (history.recruitedFor == NO_NUMBER) {
            Communicator team = withMaster(communicator);
            try {
                history.recruitedFor = team.recv(Codec.INT, MASTER, WELCOME);
            } catch (TuttiException e) {
                team.close();
                throw e;
            }
            if (history.recruitedFor == NO_NUMBER) {
                return Optional.of(team);
            }
            team.close();
        }
        if (number != history.recruitedFor) {
            return Optional.empty();
        }
        Communicator team = withMaster(communicator);
        team.send(Data.empty(), MASTER, READY);
        return Optional.of(team);
    }

    private static Communicator withMaster(Communicator communicator) {
        Communicator team = communicator.shrink();
        int master = communicator.group().jobRanks()[MASTER];
        if (team.group().jobRanks()[MASTER] != master) {
            team.close();
            throw new RankFailedException(master, "Rank " + master + ", the pool's master, is gone.");
        }
        return team;
    }

    private static Communicator welcome(Communicator communicator, int number) {
        Communicator team = communicator.shrink();
        for (int worker = 1; worker < team.size(); worker++) {
            try {
                team.send(Codec.INT, number, worker, WELCOME);
            } catch (RankFailedException _) {
                // The master's first receive from this worker fails too.
            }
        }
        return team;
    }
}
