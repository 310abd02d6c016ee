package dev.tutti;

/**
 * A task of a {@link TaskPool} threw on its worker. Exceptions do not travel as objects, so this holds its class's name
 * and its message. The cause's message is the stack trace on the worker.
 */
public final class TaskFailedException extends TuttiException {
    private final String type;

    TaskFailedException(int rank, String type, String summary, String trace) {
        super("The task failed on rank " + rank + ": " + summary, new WorkerTrace(trace));
        this.type = type;
    }

    /** Returns the name of the class that was thrown, as {@link Class#getName} gives it. */
    public String type() {
        return type;
    }

    private static final class WorkerTrace extends Exception {
        WorkerTrace(String trace) {
            super(trace.stripTrailing(), null, false, false);
        }
    }
}
