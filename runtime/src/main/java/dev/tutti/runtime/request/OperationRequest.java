package dev.tutti.runtime.request;

import dev.tutti.BadArgumentException;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.spi.MultipleCompletion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The program's handle on an operation. */
public class OperationRequest implements Request, MultipleCompletion<Request, Status> {
    final ProgressEngine engine;
    final AsyncOperation<?> operation;

    /** Whether its end has been reported by a wait, so that a wait for any passes it over. */
    boolean awaited;

    @Nullable
    CompletableFuture<Status> future;

    /** Where it is in a long list that the program waits for any of. */
    WatchedList.@Nullable Place place;

    /** Whether {@link #future} waits for the operation's end. */
    private boolean futurePending;

    /** A module's check that the send buffer is unchanged. It runs when the program first learns of the end. */
    private @Nullable Runnable guard;

    private @Nullable TuttiException misuse;

    /** The waits for requests of several engines that this one's end may end, one for each thread. */
    private @Nullable List<MixedRequests> mixedWaits;

    public OperationRequest(ProgressEngine engine, AsyncOperation<?> operation) {
        this.engine = engine;
        this.operation = operation;
    }

    /** Returns the error for confined memory, which the other threads that make a request's progress cannot touch. */
    public static BadArgumentException confined(String argument) {
        return new BadArgumentException(
                argument,
                "belongs to a confined arena, which a non-blocking call cannot use. Allocate it from Arena.ofShared().");
    }

    /** Sets the guard of the run that has just started. */
    public final OperationRequest guardedBy(@Nullable Runnable newGuard) {
        guard = newGuard;
        misuse = null;
        return this;
    }

    @Override
    @NotInlined
    public final Status await() {
        engine.enter();
        try {
            awaited = true;
            operation.await();
            throwIfFailed();
            return operation.status();
        } finally {
            engine.exit();
        }
    }

    @Override
    @NotInlined
    public final boolean test() {
        engine.enter();
        try {
            boolean ended = engine.test(operation);
            throwIfFailed();
            return ended;
        } finally {
            engine.exit();
        }
    }

    @Override
    public final boolean cancel() {
        engine.enter();
        try {
            boolean cancelled = operation.cancel();
            if (cancelled) {
                guard = null;
            }
            return cancelled;
        } finally {
            engine.exit();
        }
    }

    @Override
    public final boolean isCancelled() {
        // Without the lock: the call that told of the end has taken it.
        return operation.isCancelled();
    }

    @Override
    public final CompletableFuture<Status> future() {
        engine.enter();
        try {
            if (future == null) {
                future = watch();
            }
            return future.copy();
        } finally {
            engine.exit();
        }
    }

    @Override
    public final int firstOf(List<? extends Request> requests) {
        engine.enter();
        try {
            return requests.size() >= WatchedList.SHORTEST && requests instanceof RandomAccess
                    ? WatchedList.awaitAny(this, requests)
                    : firstByReading(requests);
        } catch (MixedRequests.Found _) {
            // Waited for below, without this engine's lock.
        } finally {
            engine.exit();
        }
        return new MixedRequests(requests).first();
    }

    @Override
    public final int[] someOf(List<? extends Request> requests, boolean wait) {
        engine.enter();
        try {
            return requests.size() >= WatchedList.SHORTEST_FOR_SOME && requests instanceof RandomAccess
                    ? WatchedList.some(this, requests, wait)
                    : someByReading(requests, wait);
        } catch (MixedRequests.Found _) {
            // Waited for below, without this engine's lock.
        } finally {
            engine.exit();
        }
        return new MixedRequests(requests).some(wait);
    }

    @Override
    @NotInlined
    public final List<Status> allOf(Request[] requests) {
        engine.enter();
        try {
            return new WaitAll(engine, own(requests)).await();
        } catch (MixedRequests.Found _) {
            // Waited for below, without this engine's lock.
        } finally {
            engine.exit();
        }
        return new MixedRequests(Arrays.asList(requests)).all();
    }

    /**
     * Runs the guard if the operation has ended, and returns any failure. Call it before the program learns of the end.
     */
    final @Nullable TuttiException checkOutcome() {
        Runnable check = guard;
        if (check != null && operation.ready() && operation.failure() == null) {
            guard = null;
            try {
                check.run();
            } catch (RuntimeException e) {
                misuse = Failures.of(e, "The memory of a pending send can no longer be read");
            }
        }
        return misuse != null ? misuse : operation.failure();
    }

    final void throwIfFailed() {
        TuttiException failure = checkOutcome();
        if (failure != null) {
            throw Failures.here(failure);
        }
    }

    static void addDependencies(OperationRequest[] requests, List<WaitDependency> dependencies) {
        for (OperationRequest request : requests) {
            if (!request.operation.ready()) {
                request.operation.addDependencies(dependencies);
            }
        }
    }

    final String describeAmong(int requests) {
        return operation.describe() + ", one of " + requests + " requests";
    }

    final int firstByReading(List<? extends Request> requests) {
        return new WaitAny(engine, own(requests.toArray(new Request[0]))).awaitOne();
    }

    final int[] someByReading(List<? extends Request> requests, boolean wait) {
        return new WaitAny(engine, own(requests.toArray(new Request[0]))).some(wait);
    }

    final OperationRequest own(Request other) {
        if (other instanceof OperationRequest mine && mine.engine == engine) {
            return mine;
        }
        throw new MixedRequests.Found();
    }

    /** Has a wait woken, with the lock held, when the pending operation ends. */
    final void wakeAtEnd(MixedRequests wait) {
        List<MixedRequests> waits = mixedWaits == null ? new ArrayList<>(1) : mixedWaits;
        waits.removeIf(other -> other.equals(wait) || other.isIdle());
        waits.add(wait);
        mixedWaits = waits;
        operation.onEnd(this::ended);
    }

    /** Tells all that wait for the end, since the operation has room for only one listener. */
    final void ended() {
        CompletableFuture<Status> result = future;
        if (futurePending && result != null) {
            futurePending = false;
            engine.progressThread().countFutures(-1);
            // The future's dependents are the program's code, and must not run in the middle of progress.
            Thread.ofVirtual().name("tutti-future").start(outcome(result));
        }
        if (place != null) {
            place.update();
        }
        if (mixedWaits != null) {
            mixedWaits.forEach(MixedRequests::wake);
            mixedWaits = null;
        }
    }

    @NotInlined
    private OperationRequest[] own(Request[] requests) {
        OperationRequest[] own = new OperationRequest[requests.length];
        for (int i = 0; i < own.length; i++) {
            own[i] = own(requests[i]);
        }
        return own;
    }

    private CompletableFuture<Status> watch() {
        CompletableFuture<Status> result = new CompletableFuture<>();
        if (operation.ready()) {
            outcome(result).run();
        } else {
            engine.progressThread().countFutures(1);
            futurePending = true;
            operation.onEnd(this::ended);
        }
        return result;
    }

    private Runnable outcome(CompletableFuture<Status> result) {
        TuttiException failure = checkOutcome();
        Status status = operation.status();
        return failure == null
                ? () -> result.complete(status)
                : () -> result.completeExceptionally(Failures.here(failure));
    }
}
