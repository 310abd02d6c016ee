package mpi;

import dev.tutti.Communicator;

/** Ranks and tags, between this API's numbers and Tutti's. */
final class Envelope {
    /** MPJ Express takes negative tags and Tutti does not, so they travel as the tags just below this one. */
    private static final int NEGATIVE_ORIGIN = 0x7F01_0000;

    private static final int LOWEST_TAG = -0xFFFF;

    /** All tags from 0 to this one are free. */
    static final int TAG_BOUND = NEGATIVE_ORIGIN + LOWEST_TAG - 1;

    private Envelope() {}

    static int destination(int rank) {
        if (rank == MPI.PROC_NULL) {
            return Communicator.NULL_RANK;
        }
        if (rank < 0) {
            throw new MPIException(rank + " is no rank.");
        }
        return rank;
    }

    static int source(int rank) {
        return rank == MPI.ANY_SOURCE ? Communicator.ANY_SOURCE : destination(rank);
    }

    static int sentTag(int tag) {
        if (tag < LOWEST_TAG || standsForNegative(tag)) {
            throw new MPIException("The tag " + tag + " is not from " + LOWEST_TAG + " to " + TAG_BOUND + ".");
        }
        return tag < 0 ? NEGATIVE_ORIGIN + tag : tag;
    }

    static int wantedTag(int tag) {
        return tag == MPI.ANY_TAG ? Communicator.ANY_TAG : sentTag(tag);
    }

    static int programRank(int rank) {
        return rank == Communicator.NULL_RANK ? MPI.PROC_NULL : rank;
    }

    static int programTag(int tag) {
        return tag == Communicator.ANY_TAG ? MPI.ANY_TAG : standsForNegative(tag) ? tag - NEGATIVE_ORIGIN : tag;
    }

    private static boolean standsForNegative(int tag) {
        return tag > TAG_BOUND && tag < NEGATIVE_ORIGIN;
    }
}
