package mpi;

import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call that is under way. Once a wait or a test has reported its end, it is a null request. */
public class Request implements Freeable {
    /** The communicator or window, which it keeps open and whose error handler it uses; null in a null request. */
    @Nullable
    Handle owner;

    /** The call, until its end has been reported. */
    dev.tutti.@Nullable Request active;

    /** Makes a null request. */
    Request() {}

    Request(Handle owner, dev.tutti.@Nullable Request active) {
        this.owner = owner;
        this.active = active;
        owner.retain();
    }

    /** Waits for its end. */
    public final void waitFor() throws MPIException {
        var _ = waitStatus();
    }

    /** Waits for its end, and returns its status. */
    public final Status waitStatus() throws MPIException {
        Handle handle = owner;
        if (handle == null) {
            return Status.empty();
        }
        try {
            return finish();
        } catch (TuttiException e) {
            throw handle.raise(e);
        }
    }

    /** Returns whether it has ended. */
    public final boolean test() throws MPIException {
        return testStatus() != null;
    }

    /** Returns its status if it has ended, or else null. */
    public final @Nullable Status testStatus() throws MPIException {
        return hasEnded() ? waitStatus() : null;
    }

    /** As {@link #testStatus}, but leaves the request as it is. */
    public final @Nullable Status getStatus() throws MPIException {
        dev.tutti.Request call = active;
        if (call == null) {
            return Status.empty();
        }
        // Not await: waitAny and waitSome skip a call that has been awaited.
        return owner().compute(call::test) ? statusOf(call.future().join(), call.isCancelled()) : null;
    }

    /** Withdraws it, unless it is too late. It must still be waited for, and its status tells which. */
    public final void cancel() throws MPIException {
        Handle handle = Errors.compute(this::owner);
        dev.tutti.Request call = active;
        if (call != null) {
            var _ = handle.compute(call::cancel);
        }
    }

    /** Makes it a null request, if it is none yet: programs free one after they have waited. Its call goes on. */
    @Override
    public final void free() throws MPIException {
        Handle handle = owner;
        if (handle == null) {
            return;
        }
        dev.tutti.Request call = active;
        owner = null;
        active = null;
        if (call == null) {
            handle.release();
        } else {
            var _ = call.future().thenAccept(ended -> statusOf(ended, false)).whenComplete((_, _) -> handle.release());
        }
    }

    /** Returns whether it stands for no call any more. */
    public final boolean isNull() {
        return owner == null;
    }

    /** Waits for all. */
    public static void waitAll(Request[] requests) throws MPIException {
        var _ = waitAllStatus(requests);
    }

    /** Waits for all, and returns their statuses in order. */
    @NotInlined
    public static Status[] waitAllStatus(Request[] requests) throws MPIException {
        return new RequestArray(requests).awaitAll();
    }

    /** Returns whether all have ended. Unless they have, it changes none. */
    public static boolean testAll(Request[] requests) throws MPIException {
        return testAllStatus(requests) != null;
    }

    /** As {@link #testAll}, with their statuses or null. */
    public static Status @Nullable [] testAllStatus(Request[] requests) throws MPIException {
        RequestArray all = new RequestArray(requests);
        return all.allEnded() ? all.awaitAll() : null;
    }

    /** Waits for one, and returns its index; {@link MPI#UNDEFINED} if none is active. */
    public static int waitAny(Request[] requests) throws MPIException {
        return waitAnyStatus(requests).getIndex();
    }

    /** As {@link #waitAny}, with a status that holds the index. */
    public static Status waitAnyStatus(Request[] requests) throws MPIException {
        return Objects.requireNonNull(RequestArray.any(requests, true));
    }

    /** Returns the index of one that has ended, or {@link MPI#UNDEFINED}. */
    public static int testAny(Request[] requests) throws MPIException {
        Status status = testAnyStatus(requests);
        return status == null ? MPI.UNDEFINED : status.getIndex();
    }

    /** As {@link #waitAnyStatus}, but returns null rather than wait. */
    public static @Nullable Status testAnyStatus(Request[] requests) throws MPIException {
        return RequestArray.any(requests, false);
    }

    /** Waits for one, and returns the indexes of all that have ended; null if none is active. */
    public static int @Nullable [] waitSome(Request[] requests) throws MPIException {
        return indexes(waitSomeStatus(requests));
    }

    /** As {@link #waitSome}, with statuses that hold the indexes. */
    public static Status @Nullable [] waitSomeStatus(Request[] requests) throws MPIException {
        return RequestArray.some(requests, true);
    }

    /** As {@link #waitSome}, without waiting. */
    public static int @Nullable [] testSome(Request[] requests) throws MPIException {
        return indexes(testSomeStatus(requests));
    }

    /** As {@link #waitSomeStatus}, without waiting. */
    public static Status @Nullable [] testSomeStatus(Request[] requests) throws MPIException {
        return RequestArray.some(requests, false);
    }

    /** Waits for the call, and makes this request inactive, also if the call has failed. */
    final Status finish() {
        dev.tutti.Request call = active;
        if (call == null) {
            return Status.empty();
        }
        try {
            return statusOf(call.await(), call.isCancelled());
        } finally {
            active = null;
            deallocate();
        }
    }

    /** Called before the program learns that the call has ended well, and maybe more than once. */
    Status statusOf(dev.tutti.Status ended, boolean cancelled) {
        return new Status(ended, cancelled);
    }

    void deallocate() {
        owner().release();
        owner = null;
    }

    final Handle owner() {
        return MpiArguments.notNull(owner, MPI.ERR_REQUEST, "The request has ended, has been freed, or");
    }

    private boolean hasEnded() {
        dev.tutti.Request call = active;
        try {
            return call == null || call.test();
        } catch (TuttiException _) {
            // The wait that follows throws it again.
            return true;
        }
    }

    private static int @Nullable [] indexes(Status @Nullable [] statuses) {
        return statuses == null
                ? null
                : Arrays.stream(statuses).mapToInt(Status::getIndex).toArray();
    }
}
