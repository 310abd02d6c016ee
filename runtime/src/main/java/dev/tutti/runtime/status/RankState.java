package dev.tutti.runtime.status;

import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Awaited;
import java.util.Collection;
import java.util.List;

/** What a {@link StallWatch} needs of a rank's communicators. Its methods are called with the engine's lock held. */
public interface RankState {
    /** Returns the collectives, sends and receives that the program has started as requests, and that have not ended. */
    List<Awaited> requests();

    /** Returns the first few of each sender's messages that no receive has matched, up to so many in all. */
    List<Snapshot.Unmatched> unmatched(int most);

    /** Returns the logs of those communicators, where they are still known, and of a few that are in use. */
    List<CallLog> logs(Collection<Long> communicators);

    /** Fails a communicator's collectives, if any are pending. */
    void failCollectives(long communicator, TuttiException cause);
}
