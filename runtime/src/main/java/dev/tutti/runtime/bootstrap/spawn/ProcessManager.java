package dev.tutti.runtime.bootstrap.spawn;

import dev.tutti.runtime.progress.WaitTimeout;

/** What has started a rank, and can start more: our launcher, or a job of threads. */
public interface ProcessManager {
    /**
     * Opens the coordinator of a new domain, and has the newcomers started. One that ends without having joined is then
     * reported there as failed. Throws, with the cause and the fix, if none can be started.
     */
    Invitation spawn(SpawnRequest request, WaitTimeout timeout);
}
