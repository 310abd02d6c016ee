package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Bootstrap;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Calls the program's store or allgather on a thread of its own, so that the join can end while that call blocks. */
final class ExchangeCall {
    private static final long CHECK_MILLIS = 20;

    /** How long an interrupted call has to end. One that ignores interrupts keeps its thread until it returns. */
    private static final long STOP_MILLIS = 100;

    /** The store or the allgather has thrown. */
    static final class FailedException extends TuttiException {
        private static final long serialVersionUID = 1;

        private FailedException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    private ExchangeCall() {}

    /** Returns the call's result; {@code name} begins the sentence "... threw". */
    static <T extends @Nullable Object> T run(Bootstrap job, String name, WaitTimeout.Wait wait, Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread thread = Thread.ofPlatform()
                .daemon()
                .name("tutti-bootstrap-" + job.rank())
                .start(task);
        try {
            while (true) {
                Threads.join(thread, CHECK_MILLIS);
                if (task.isDone()) {
                    return result(task, job, name);
                }
                wait.check();
            }
        } finally {
            task.cancel(true);
            Threads.join(thread, STOP_MILLIS);
        }
    }

    private static <T extends @Nullable Object> T result(FutureTask<T> done, Bootstrap job, String name) {
        if (done.state() == Future.State.SUCCESS) {
            return done.resultNow();
        }
        Throwable cause = done.exceptionNow();
        throw new FailedException("Cannot join the job as " + job + ": " + name + " threw " + cause, cause);
    }
}
