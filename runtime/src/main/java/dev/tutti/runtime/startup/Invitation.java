package dev.tutti.runtime.startup;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.progress.Silence;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.rendezvous.Meeting;
import dev.tutti.runtime.rendezvous.ProcessMeeting;
import java.time.Duration;

/** A process's place in a job of processes, and its way there. */
public sealed interface Invitation permits Invitation.Addressed, Announcement {
    int rank();

    /** Takes the seat, once the rendezvous is there. */
    Meeting accept(WaitTimeout timeout, Silence silence);

    /** Returns how long a rank that cannot start looks for its job, to say so. */
    Duration apologyLimit();

    /**
     * One that says where the job meets.
     *
     * @param launched whether our launcher serves the meeting, rather than rank 0
     */
    record Addressed(Rendezvous rendezvous, boolean launched) implements Invitation {
        @Override
        public int rank() {
            return rendezvous.rank();
        }

        /** The other ranks may never be started, and the user is waiting for this one's error. */
        @Override
        public Duration apologyLimit() {
            return Duration.ofSeconds(5);
        }

        @Override
        public Meeting accept(WaitTimeout timeout, Silence silence) {
            return ProcessMeeting.join(rendezvous, launched, timeout, silence);
        }
    }
}
