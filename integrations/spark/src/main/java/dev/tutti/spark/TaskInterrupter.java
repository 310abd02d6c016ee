package dev.tutti.spark;

import java.time.Duration;
import org.apache.spark.TaskContext;

/**
 * Interrupts a task that Spark has killed. By default Spark only sets a flag, which a rank that waits for a lost
 * executor to join would never look at; its slot would be taken for ever.
 */
final class TaskInterrupter {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** Time for a rank to hear which peer it has lost, which says more than an interrupt. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Thread rank = Thread.currentThread();
    private final Thread watcher;
    private boolean stopped;

    TaskInterrupter(TaskContext task) {
        watcher = Thread.ofPlatform()
                .daemon()
                .name("tutti-spark-task-interrupter")
                .start(() -> watch(task));
    }

    /** After this the task's thread, which goes on to other tasks, is never interrupted. */
    synchronized void stop() {
        stopped = true;
        watcher.interrupt();
    }

    private void watch(TaskContext task) {
        try {
            while (!task.isInterrupted()) {
                Thread.sleep(POLL_INTERVAL);
            }
            Thread.sleep(GRACE);
            interruptRank();
        } catch (InterruptedException _) {
            // The task has ended.
        }
    }

    private synchronized void interruptRank() {
        if (!stopped) {
            rank.interrupt();
        }
    }
}
