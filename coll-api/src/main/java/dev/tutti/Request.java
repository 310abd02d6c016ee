package dev.tutti;

import dev.tutti.spi.MultipleCompletion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A call that is under way. It goes on whether or not the program waits for it. Until it ends, the program must not
 * change the memory that it sends, nor touch the memory that it receives into.
 */
public interface Request {
    /** What {@link #awaitAny(List)} returns when no request is left. */
    int NONE = -1;

    /**
     * Waits for the call to end, and throws if it failed. Later calls give the same answer. An interrupt fails the
     * call and leaves the thread's flag set.
     */
    Status await();

    /** Returns whether the call has ended, without waiting; throws if it failed. */
    boolean test();

    /**
     * Returns a future that completes when the call ends, with no further call from the program. Its dependents run on
     * a virtual thread and may call Tutti. Cancelling it does not cancel the call.
     */
    CompletableFuture<Status> future();

    /**
     * Withdraws a receive that no message has matched, or a send that still waits for its receive; that may take a word
     * with the receiver. It then ends with {@link Status#EMPTY}.
     *
     * @return false if it is too late, or the call is a collective; the call then goes on
     */
    boolean cancel();

    /** Returns whether {@link #cancel} ended the call, on whichever thread. Ask once a wait or test has told of its end. */
    boolean isCancelled();

    /** As {@link #awaitAll(List)}. */
    static List<Status> awaitAll(Request... requests) {
        return requests.length == 0 ? new ArrayList<>() : own(requests[0]).allOf(requests);
    }

    /** Waits for all requests, and returns their statuses in order. Throws as soon as any one has failed. */
    static List<Status> awaitAll(List<? extends Request> requests) {
        return awaitAll(toArray(requests));
    }

    /** As {@link #awaitAny(List)}. */
    static int awaitAny(Request... requests) {
        return awaitAny(Arrays.asList(requests));
    }

    /**
     * Waits until one of the requests that have not been awaited yet ends, and throws if that one failed. Its
     * {@link #await} then gives its status at once. The list may be changed between calls, but not during one.
     *
     * @return its index, or {@link #NONE} if all have been awaited
     */
    static int awaitAny(List<? extends Request> requests) {
        return requests.isEmpty() ? NONE : own(requests.getFirst()).firstOf(requests);
    }

    /**
     * Waits until one of the requests that have not been awaited yet has ended, well or not, and returns the indexes of
     * all such; none if all have been awaited. The {@link #await} of each then gives its outcome at once.
     *
     * <p>A list of 1,024 or more is not read whole in each call. A new request is seen at once at the end of the list,
     * or at an index that the last call returned; elsewhere within a microsecond for each request in the list.
     */
    static int[] awaitSome(List<? extends Request> requests) {
        return requests.isEmpty() ? new int[0] : own(requests.getFirst()).someOf(requests, true);
    }

    /** As {@link #awaitSome}, without waiting. */
    static int[] testSome(List<? extends Request> requests) {
        return requests.isEmpty() ? new int[0] : own(requests.getFirst()).someOf(requests, false);
    }

    private static Request[] toArray(List<? extends Request> requests) {
        return requests.toArray(new Request[0]);
    }

    @SuppressWarnings("unchecked") // Only the runtime implements it, and with these arguments.
    private static MultipleCompletion<Request, Status> own(Request request) {
        if (request instanceof MultipleCompletion<?, ?> own) {
            return (MultipleCompletion<Request, Status>) own;
        }
        throw new BadArgumentException("requests", request + " did not come from a communicator.");
    }
}
