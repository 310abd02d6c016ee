package dev.tutti.runtime.progress;

import java.util.List;

/**
 * One thing that must happen for a wait to end: an edge of the wait-for graph in which deadlocks are found.
 *
 * @param communicator the id that all its members share
 * @param ranks the job's ranks that are waited for; none for a receive from any source
 */
public record WaitDependency(Kind kind, long communicator, int tag, List<Integer> ranks) {
    public enum Kind {
        /** A message that has not come. */
        RECEIVE,
        /** A receive that has not been posted. */
        SEND,
        COLLECTIVE,
        /** A control message of a window or of an agreement, which the rank has not sent. */
        SIGNAL,
        /** Anything else, which may happen with no further call on any rank. */
        OTHER
    }

    public static WaitDependency signalFrom(int rank) {
        return new WaitDependency(Kind.SIGNAL, 0, 0, List.of(rank));
    }

    public static WaitDependency other() {
        return new WaitDependency(Kind.OTHER, 0, 0, List.of());
    }
}
