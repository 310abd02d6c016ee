package dev.tutti;

import static dev.tutti.PoolProtocol.MASTER;
import static dev.tutti.PoolProtocol.REPORT;
import static dev.tutti.PoolProtocol.REPORTS;
import static dev.tutti.PoolProtocol.RESULT;
import static dev.tutti.PoolProtocol.STOP;
import static dev.tutti.PoolProtocol.TASK;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The worker's side of a {@link TaskPool}. */
record TaskRunner<T, R>(Codec<T> tasks, Codec<R> results, TaskPool.Work<T, R> work) {
    /** A result, or else the report of what was thrown. */
    record Outcome(@Nullable EncodedValue result, List<String> report) {}

    /** Runs the master's tasks until it says stop, and closes the communicator. */
    void serve(Communicator team) {
        try {
            while (team.probe(MASTER, Communicator.ANY_TAG).tag() == TASK) {
                // Unlike recv, irecv uses up a message that the heap has no room for.
                reply(team, run(() -> team.irecv(tasks, MASTER, TASK).value()));
            }
        } catch (RuntimeException | Error e) {
            try {
                // The program may catch this and stay in the job, and the master would then wait for ever.
                team.send(REPORTS, List.of(wellFormed(e.toString())), MASTER, REPORT);
            } catch (TuttiException _) {
                // The master is gone, or this rank is.
            }
            throw e;
        } finally {
            team.close();
        }
    }

    /** Decodes a task, runs it, and encodes its result. */
    Outcome run(Supplier<T> task) {
        try {
            R result = work.run(task.get());
            if (result == null) {
                throw new NullPointerException("The work returned null, which cannot be sent.");
            }
            return new Outcome(EncodedValue.pack(results, result), List.of());
        } catch (Throwable e) {
            StringWriter trace = new StringWriter();
            e.printStackTrace(new PrintWriter(trace));
            return new Outcome(
                    null, List.of(e.getClass().getName(), wellFormed(e.toString()), wellFormed(trace.toString())));
        } finally {
            // As in a thread pool, a task that leaves the flag set does not end its worker.
            boolean _ = Thread.interrupted();
        }
    }

    private void reply(Communicator team, Outcome outcome) {
        try {
            team.send(REPORTS, outcome.report(), MASTER, REPORT);
            if (outcome.result() != null) {
                team.send(outcome.result().markedData(results), MASTER, RESULT);
            }
        } catch (TuttiException e) {
            // A master that closes the pool does not wait for cancelled tasks.
            if (team.iprobe(MASTER, STOP).isEmpty()) {
                throw e;
            }
        }
    }

    /** Replaces the halves of surrogate pairs, which the codec refuses. */
    private static String wellFormed(String text) {
        return new String(text.getBytes(UTF_8), UTF_8);
    }
}
