package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.PeerProcesses;
import dev.tutti.runtime.bootstrap.ProcessBootstrap;
import dev.tutti.runtime.progress.WaitTimeout;
import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What this process remembers of the last job that it joined without our launcher, for the next one at the same place.
 * Between two jobs nobody else sees that a rank's process has ended, and the others would wait for it for ever.
 *
 * @param rendezvous where that job's coordinator was
 */
record LastJob(JobLocator locator, Rendezvous rendezvous, PeerProcesses peers) {
    /** How long another process has to come in place of one that has ended, as when a script runs two in a row. */
    private static final long REPLACEMENT_NANOS = 3_000_000_000L;

    private static final long CHECK_NANOS = 250_000_000;

    private static volatile @Nullable LastJob last;

    /** Connects a rank that means to join. */
    static BootstrapClient join(JobLocator locator, JoinSettings settings) {
        LastJob before = last;
        BootstrapClient client =
                before != null && before.isAt(locator) ? before.rejoin(locator, settings) : locator.connect(settings);
        if (client instanceof ProcessBootstrap process) {
            last = new LastJob(locator, process.rendezvous(), process.peers());
        }
        return client;
    }

    /** A process has one environment, so all that it finds through another launcher is one place. */
    private boolean isAt(JobLocator next) {
        return next instanceof PublishedAddress ? locator instanceof PublishedAddress : locator.equals(next);
    }

    private BootstrapClient rejoin(JobLocator next, JoinSettings settings) {
        // An ended process fails one join. A program that tries again waits for a scheduler to replace it.
        last = new LastJob(locator, rendezvous, new PeerProcesses());
        WaitTimeout timeout = settings.timeout().watching(new Watch(peers));
        JoinSettings watched = new JoinSettings(timeout, settings.heartbeats(), settings.ports(), settings.encrypts());
        BootstrapClient client =
                next instanceof PublishedAddress published && published.store().servesOnce()
                        ? ProcessBootstrap.join(rendezvous, false, watched)
                        : next.connect(watched);
        try {
            var _ = client.layout(timeout);
            return client;
        } catch (TuttiException e) {
            client.fail("could not join: " + e.getMessage());
            throw e;
        }
    }

    /** Throws some time after it has found that a process of the last job has ended. */
    private static final class Watch implements Runnable {
        private final PeerProcesses peers;
        private OptionalInt ended = OptionalInt.empty();
        private long due = System.nanoTime() + CHECK_NANOS;

        Watch(PeerProcesses peers) {
            this.peers = peers;
        }

        @Override
        public void run() {
            if (System.nanoTime() - due < 0) {
                return;
            }
            if (ended.isPresent()) {
                throw new RankFailedException(
                        ended.getAsInt(),
                        "The job cannot start: the process that was rank " + ended.getAsInt()
                                + " of the last job has ended. To wait for one that replaces it, join again.");
            }
            ended = peers.findEnded(pid -> ProcessHandle.of(pid).isEmpty()
                    || new LinuxProcess(Path.of("/proc", Integer.toString(pid))).isZombie());
            due = System.nanoTime() + (ended.isPresent() ? REPLACEMENT_NANOS : CHECK_NANOS);
        }
    }
}
