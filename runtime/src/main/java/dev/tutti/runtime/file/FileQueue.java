package dev.tutti.runtime.file;

import dev.tutti.Communicator;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.collective.CollectiveOperation;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs non-blocking calls on a file as their blocking forms, one after another, on a virtual thread that lives while there
 * are any. The engine's lock guards the queue, and is not held while a call runs.
 */
final class FileQueue {
    /** How long an aborted call may take to come back from the disk. */
    private static final Duration ABORT_LIMIT = Duration.ofSeconds(10);

    private final CommunicatorState communicator;
    private final ProgressEngine engine;
    private final boolean collective;
    private final Consumer<TuttiException> failFile;

    /** The first is running. */
    private final Deque<Operation> pending = new ArrayDeque<>();

    FileQueue(CommunicatorState communicator, boolean collective, Consumer<TuttiException> failFile) {
        this.communicator = communicator;
        this.collective = collective;
        this.failFile = failFile;
        engine = communicator.engine();
    }

    static Status statusOf(long bytes) {
        return new Status(Communicator.NULL_RANK, Communicator.ANY_TAG, bytes);
    }

    /** Queues a call, which returns how many bytes it has moved. */
    Request start(String description, LongSupplier call) {
        engine.enter();
        try {
            Operation operation = new Operation(description, call);
            if (pending.isEmpty()) {
                Thread.ofVirtual().name("tutti-file").start(() -> runFrom(operation));
            }
            pending.add(operation);
            return new OperationRequest(engine, operation);
        } finally {
            engine.exit();
        }
    }

    /** Waits until the calls that have been started have ended, well or not. */
    void drain() {
        engine.enter();
        try {
            if (!pending.isEmpty()) {
                engine.await(pending.getLast());
            }
        } finally {
            engine.exit();
        }
    }

    /** As {@link #drain}, for a rank that is leaving and holds the lock. Returns false if a call outlasts the limit. */
    boolean finish(Duration limit) {
        for (Operation operation : List.copyOf(pending)) {
            engine.awaitUninterruptibly(operation, limit);
            if (!operation.ready()) {
                return false;
            }
        }
        return true;
    }

    private void runFrom(Operation first) {
        for (Operation operation = first; operation != null; ) {
            TuttiException failure = operation.run();
            engine.enter();
            try {
                operation.finish(failure);
                pending.removeFirst();
                operation = pending.peekFirst();
            } finally {
                engine.exit();
            }
        }
    }

    private final class Operation extends AsyncOperation<Operation> {
        private final String description;
        private final LongSupplier call;
        private long bytes;

        Operation(String description, LongSupplier call) {
            super(communicator.engine());
            this.description = description;
            this.call = call;
            begin();
        }

        @Nullable
        TuttiException run() {
            try {
                bytes = call.getAsLong();
                return null;
            } catch (RuntimeException | Error e) {
                return Failures.of(e, description + " failed");
            }
        }

        void finish(@Nullable TuttiException failure) {
            if (!ready()) {
                end(failure);
            }
        }

        /** A system call cannot be taken back, so this closes the file, and waits until the call has left its data alone. */
        @Override
        public void abort(TuttiException cause) {
            if (!ready()) {
                failFile.accept(cause);
                engine.awaitUninterruptibly(this, ABORT_LIMIT);
                finish(cause);
            }
        }

        @Override
        public Status status() {
            return statusOf(bytes);
        }

        @Override
        public String describe() {
            return description;
        }

        @Override
        public void addDependencies(List<WaitDependency> dependencies) {
            List<CollectiveOperation> steps = communicator.collectives().pending();
            if (collective && !steps.isEmpty()) {
                steps.getFirst().addDependencies(dependencies);
            } else {
                dependencies.add(WaitDependency.other());
            }
        }
    }
}
