package dev.tutti.runtime.communicator;

import dev.tutti.Job;

/** The job, as the communicators of one of its domains see it. */
public interface DomainOwner extends Job {
    JoinCalls joinCalls();
}
