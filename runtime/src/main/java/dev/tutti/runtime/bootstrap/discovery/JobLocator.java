package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/** A process's rank in a job of processes, and how to reach that job's coordinator. */
public sealed interface JobLocator
        permits JobLocator.KnownAddress, JobLocator.Invited, PublishedAddress, ExchangeLocator {
    int rank();

    /** Connects to the coordinator, and waits for it to start if need be. */
    BootstrapClient connect(JoinSettings settings);

    /** As {@link #connect}, in a rank that means to join, and not only to report its failure. */
    default BootstrapClient join(JoinSettings settings) {
        return connect(settings);
    }

    /** Returns the job's secret if this process comes into a running job, and so connects to a later domain. */
    default Optional<String> runningJobsSecret() {
        return Optional.empty();
    }

    /** Returns the address that the user or our launcher has given the job, at which newcomers can come; or "". */
    default String address() {
        return "";
    }

    /** Returns whether that {@link #address} is our launcher's. */
    default boolean launched() {
        return false;
    }

    /** Returns how long a rank that cannot start looks for its job, to say so. */
    Duration failureReportLimit();

    /** A process that our launcher has started for a running job. */
    record Invited(Invitation invitation, int rank, String secret) implements JobLocator {
        @Override
        public Duration failureReportLimit() {
            return Duration.ofSeconds(5);
        }

        @Override
        public BootstrapClient connect(JoinSettings settings) {
            return ProcessBootstrap.joinInvited(invitation, rank, secret, settings);
        }

        @Override
        public BootstrapClient join(JoinSettings settings) {
            try {
                return connect(settings);
            } catch (TuttiException e) {
                throw e.getCause() instanceof IOException
                        ? new TuttiException(
                                e.getMessage() + " A process that grow or spawn has started joins only once.", e)
                        : e;
            }
        }

        @Override
        public Optional<String> runningJobsSecret() {
            return Optional.of(secret);
        }

        /** Leaves the secrets out. */
        @Override
        public String toString() {
            return "a newcomer at " + invitation.address();
        }
    }

    /**
     * A job whose coordinator's address has been given.
     *
     * @param launched whether the coordinator is in our launcher, rather than in rank 0
     */
    record KnownAddress(Rendezvous rendezvous, boolean launched) implements JobLocator {
        @Override
        public int rank() {
            return rendezvous.rank();
        }

        @Override
        public String address() {
            return rendezvous.address();
        }

        /** The other ranks may never be started, and the user is waiting for this one's error. */
        @Override
        public Duration failureReportLimit() {
            return Duration.ofSeconds(5);
        }

        @Override
        public BootstrapClient connect(JoinSettings settings) {
            return ProcessBootstrap.join(rendezvous, launched, settings);
        }

        @Override
        public BootstrapClient join(JoinSettings settings) {
            return launched ? connect(settings) : LastJob.join(this, settings);
        }
    }
}
