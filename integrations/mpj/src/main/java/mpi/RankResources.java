package mpi;

import dev.tutti.Communicator;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** What all communicators of one rank share. */
final class RankResources {
    private static final int DETACHED = -1;

    final ObjectMessages objectMessages;

    /** This rank's number in the job, which is not its rank in the world if it was spawned. */
    final int jobRank;

    private final Map<Integer, Integer> worldRanks = new HashMap<>();
    private final Communicator own;
    private volatile int attached = DETACHED;

    /** Collective over the world. */
    RankResources(Communicator world) {
        own = world.dup();
        objectMessages = new ObjectMessages(own);
        int[] numbers = world.group().jobRanks();
        jobRank = numbers[world.rank()];
        for (int rank = 0; rank < numbers.length; rank++) {
            worldRanks.put(numbers[rank], rank);
        }
    }

    /** Returns the rank in the world of the process that has this number in the job. */
    int worldRank(int number) {
        return Objects.requireNonNull(worldRanks.get(number));
    }

    /** Waits for the other ranks, on a communicator whose failure cannot disturb those that are still at work. */
    void awaitOthers() {
        try {
            own.barrier();
        } catch (RankFailedException | CommunicatorFailedException _) {
            // One has left without Finalize, or has died and reports that itself. This rank's work is done.
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    /** Returns a new call that has ended and has been awaited. */
    dev.tutti.Request awaitedCall() {
        dev.tutti.Request call = own.irecv(Data.empty(), Communicator.NULL_RANK, 0);
        var _ = call.await();
        return call;
    }

    void attach(int bytes) {
        attached = bytes;
    }

    void detach() {
        attached = DETACHED;
    }

    void checkRoomToBuffer(long bytes) {
        int room = attached;
        if (bytes > room) {
            throw new MPIException(
                    "A buffered send of " + bytes + " B needs as long a buffer from MPI.Buffer_attach, but "
                            + (room == DETACHED ? "none is attached." : "that has " + room + " B."));
        }
    }
}
