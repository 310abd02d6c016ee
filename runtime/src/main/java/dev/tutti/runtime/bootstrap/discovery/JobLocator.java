package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.WaitTimeout;
import java.time.Duration;

/** A process's place in a job of processes, and its way there. */
public sealed interface JobLocator permits JobLocator.Addressed, PublishedAddress {
    int rank();

    /** Takes the seat, once the rendezvous is there. */
    BootstrapClient accept(WaitTimeout timeout, HeartbeatTimeouts silence);

    /** Returns how long a rank that cannot start looks for its job, to say so. */
    Duration apologyLimit();

    /**
     * One that says where the job meets.
     *
     * @param launched whether our launcher serves the meeting, rather than rank 0
     */
    record Addressed(Rendezvous rendezvous, boolean launched) implements JobLocator {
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
        public BootstrapClient accept(WaitTimeout timeout, HeartbeatTimeouts silence) {
            return ProcessBootstrap.join(rendezvous, launched, timeout, silence);
        }
    }
}
