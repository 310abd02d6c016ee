package mpi;

import dev.tutti.TuttiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A send or receive that is under way. Once a wait or test has seen it end, it is null. */
public class Request {
    @Nullable
    PendingTransfer transfer;

    Request(@Nullable PendingTransfer transfer) {
        this.transfer = transfer;
    }

    /** Waits for it to end. A null request gives an empty status at once. */
    public Status Wait() {
        PendingTransfer active = transfer;
        if (active == null) {
            return new Status();
        }
        try {
            Status status = active.finish();
            return active.request().isCancelled() ? Status.cancelled() : status;
        } catch (TuttiException e) {
            throw new MPIException(e);
        } finally {
            transfer = null;
        }
    }

    /** As {@link #Wait} if it has ended; else returns null. */
    public @Nullable Status Test() {
        return hasEnded() ? Wait() : null;
    }

    /** Withdraws it if nothing has matched it yet. It must still be waited for. */
    public void Cancel() {
        PendingTransfer active = transfer;
        if (active != null) {
            var _ = MPIException.translating(active.request()::cancel);
        }
    }

    /** Returns whether it stands for no call. */
    public boolean Is_null() {
        return transfer == null;
    }

    /** Makes it null, and lets its call go on. */
    public void Free() {
        PendingTransfer active = transfer;
        transfer = null;
        if (active != null) {
            var _ = active.request().future().whenComplete((_, _) -> active.finish());
        }
    }

    /** Does nothing: the garbage collector frees it. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM skips one that is empty.
    public void finalize() {}

    /** Waits for all, and returns their statuses in order. */
    public static Status[] Waitall(@Nullable Request[] requests) {
        MPIException.translate(
                () -> dev.tutti.Request.awaitAll(Active.among(requests).calls()));
        return Arrays.stream(requests)
                .map(request -> request == null ? new Status() : request.Wait())
                .toArray(Status[]::new);
    }

    /** As {@link #Waitall} if all have ended; else returns null and changes none. */
    public static Status @Nullable [] Testall(@Nullable Request[] requests) {
        return Active.among(requests).requests().stream().allMatch(Request::hasEnded) ? Waitall(requests) : null;
    }

    /** Waits for one, whose place is the status's index. If all are null, that is {@link MPI#UNDEFINED}. */
    public static Status Waitany(@Nullable Request[] requests) {
        Status status = any(requests, true);
        return status == null ? new Status() : status;
    }

    /** As {@link #Waitany} if one has ended; else, and if all are null, returns null. */
    public static @Nullable Status Testany(@Nullable Request[] requests) {
        return any(requests, false);
    }

    /** Waits for one, and returns a status with an index for each that has ended; none if all are null. */
    public static Status[] Waitsome(@Nullable Request[] requests) {
        return some(requests, true);
    }

    /** As {@link #Waitsome}, without waiting. */
    public static Status[] Testsome(@Nullable Request[] requests) {
        return some(requests, false);
    }

    private static @Nullable Status any(@Nullable Request[] requests, boolean wait) {
        try {
            WatchedArray watched = WatchedArray.of(requests);
            if (watched != null) {
                int index = watched.any(requests, wait);
                return index == WatchedArray.NONE ? null : finish(requests, index);
            }
            int[] ended = Active.among(requests).ended(wait);
            return ended.length == 0 ? null : finish(requests, ended[0]);
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    private static Status[] some(@Nullable Request[] requests, boolean wait) {
        try {
            WatchedArray watched = wait ? WatchedArray.of(requests) : null;
            int[] ended = watched != null
                    ? watched.awaitSome(requests)
                    : Active.among(requests).ended(wait);
            Status[] statuses = new Status[ended.length];
            for (int i = 0; i < ended.length; i++) {
                statuses[i] = finish(requests, ended[i]);
            }
            return statuses;
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    private static Status finish(@Nullable Request[] requests, int index) {
        Status status = Objects.requireNonNull(requests[index]).Wait();
        status.index = index;
        return status;
    }

    private boolean hasEnded() {
        PendingTransfer active = transfer;
        return active == null || active.hasEnded();
    }

    /** The requests of an array that are under way, with Tutti's calls and their places in it. */
    private record Active(List<Request> requests, List<dev.tutti.Request> calls, List<Integer> places) {
        static Active among(@Nullable Request[] all) {
            Active active = new Active(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            for (int place = 0; place < all.length; place++) {
                Request request = all[place];
                if (request != null && request.transfer != null) {
                    active.calls.add(request.transfer.request());
                    active.requests.add(request);
                    active.places.add(place);
                }
            }
            return active;
        }

        /** Returns the places of those that have ended. */
        int[] ended(boolean wait) {
            int[] ended = wait ? dev.tutti.Request.awaitSome(calls) : dev.tutti.Request.testSome(calls);
            for (int i = 0; i < ended.length; i++) {
                ended[i] = places.get(ended[i]);
            }
            return ended;
        }
    }
}
