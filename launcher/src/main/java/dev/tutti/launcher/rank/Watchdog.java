package dev.tutti.launcher.rank;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Ends a rank whose launcher has been killed, or which has failed and is stuck in a shutdown hook.
 *
 * <p>It polls, because a thread that is blocked on a pipe or socket delays every exit of the JVM by 300 ms.
 */
final class Watchdog implements Runnable {
    private static final long PERIOD_NANOS = 250_000_000;
    private static final long REPORT_SECONDS = 3;
    private static final int PERIODS_FOR_HOOKS = 3;
    private static final int SIGHUP_STATUS = 129;

    private final long launcher;
    private final JobFolder folder;
    private volatile int failedWith;
    private volatile boolean exiting;

    private Watchdog(long launcher, JobFolder folder) {
        this.launcher = launcher;
        this.folder = folder;
    }

    static Watchdog start(long launcher, JobFolder folder) {
        Watchdog watchdog = new Watchdog(launcher, folder);
        Thread.ofPlatform().daemon().name("tutti-watchdog").start(watchdog);
        // The rank may lose the coordinator and exit before the next poll. A lambda here would slow its start.
        Runtime.getRuntime().addShutdownHook(new Thread("tutti-watchdog-exit") {
            @Override
            public void run() {
                watchdog.exiting = true;
                watchdog.haltIfOrphaned();
                watchdog.awaitStatusReport();
            }
        });
        return watchdog;
    }

    /** Returns whether the shutdown hooks have been started. */
    boolean isExiting() {
        return exiting;
    }

    void haltSoon(int status) {
        failedWith = status;
    }

    @Override
    public void run() {
        int periodsSinceFailure = 0;
        while (failedWith == 0 || periodsSinceFailure++ < PERIODS_FOR_HOOKS || jobIsStopping()) {
            LockSupport.parkNanos(PERIOD_NANOS);
            var _ = Thread.interrupted();
            try {
                haltIfOrphaned();
            } catch (OutOfMemoryError _) {
                // The program has filled the heap; it may yet recover, and must still be watched.
            }
        }
        Runtime.getRuntime().halt(failedWith);
    }

    /** The launcher then gives the hooks their grace. */
    private boolean jobIsStopping() {
        try {
            return folder.isReleased();
        } catch (OutOfMemoryError _) {
            return false;
        }
    }

    /** A terminal sends Ctrl-C to the ranks too, and the launcher has yet to ask them what they were doing. */
    private void awaitStatusReport() {
        if (CtrlC.count() > 0) {
            CtrlC.awaitUnlessRepeated(folder::isReleased, Duration.ofSeconds(REPORT_SECONDS));
        }
    }

    /** A process gets a new parent as soon as the old one dies, even while that is still a zombie. */
    private void haltIfOrphaned() {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        // The parent is unknown only if the program has used up its file descriptors.
        if (parent.isPresent() && parent.get().pid() != launcher) {
            ProcessHandle.current().descendants().toList().forEach(ProcessHandle::destroyForcibly);
            folder.delete();
            Runtime.getRuntime().halt(SIGHUP_STATUS);
        }
    }
}
