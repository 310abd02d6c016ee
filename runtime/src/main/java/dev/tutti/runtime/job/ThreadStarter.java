package dev.tutti.runtime.job;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.Coordinators;
import dev.tutti.runtime.bootstrap.ThreadBootstrap;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import dev.tutti.runtime.bootstrap.spawn.ProcessManager;
import dev.tutti.runtime.bootstrap.spawn.SpawnRequest;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Does for a job of threads what the launcher does for one of processes: it starts more ranks, and serves their domains. */
final class ThreadStarter implements ProcessManager {
    private final ThreadJob<?> job;
    private final ThreadBootstrap first;
    private final int firstSize;
    private @Nullable Coordinators coordinators;

    ThreadStarter(ThreadJob<?> job, ThreadBootstrap first, int firstSize) {
        this.job = job;
        this.first = first;
        this.firstSize = firstSize;
    }

    @Override
    public Invitation spawn(SpawnRequest request, WaitTimeout timeout) {
        if (!request.applications().isEmpty()) {
            throw new TuttiException(
                    "Ranks that are threads cannot spawn another program. Start the job with tutti run,"
                            + " or call grow() for more ranks of this one.");
        }
        Invitation invitation = coordinators().open(request);
        for (int i = 0; i < request.copies(); i++) {
            job.startNewcomer(invitation, request.members().size() + i, invitation.firstNumber() + i);
        }
        return invitation;
    }

    List<RankJob> ranks() {
        return job.ranks();
    }

    /** Notes that a rank's thread has ended, or never began; "Rank 3" precedes {@code how}. */
    synchronized void exited(int number, String how) {
        if (coordinators != null) {
            coordinators.exited(number, how);
        }
    }

    synchronized void close() {
        if (coordinators != null) {
            coordinators.close();
        }
    }

    private synchronized Coordinators coordinators() {
        if (coordinators == null) {
            coordinators =
                    new Coordinators(true, JobParameters.portRange(job.configuration), first.secretText(), firstSize);
            coordinators.shareNamesOf(first);
        }
        return coordinators;
    }
}
