package mpi;

import dev.tutti.TuttiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One wait or test of an array of requests, in which null and inactive ones are passed over. */
final class RequestArray {
    private final Request[] all;

    /** The active ones' calls, and their places in the array. */
    private final List<dev.tutti.Request> calls = new ArrayList<>();

    private final int[] places;

    RequestArray(Request[] all) {
        this.all = all;
        places = new int[all.length];
        for (int i = 0; i < all.length; i++) {
            dev.tutti.Request call = all[i] == null ? null : all[i].active;
            if (call != null) {
                places[calls.size()] = i;
                calls.add(call);
            }
        }
    }

    boolean allEnded() throws MPIException {
        return ended(false).length == calls.size();
    }

    Status[] awaitAll() throws MPIException {
        try {
            var _ = dev.tutti.Request.awaitAll(calls);
        } catch (TuttiException e) {
            Handle first = all[places[0]].owner();
            // This throws for the request that failed, unless it was the wait that did.
            var _ = finish(all, ended(false));
            throw first.raise(e);
        }
        Status[] statuses = new Status[all.length];
        for (int i = 0; i < all.length; i++) {
            statuses[i] = (all[i] == null ? Status.empty() : all[i].finish()).at(i);
        }
        return statuses;
    }

    /** Completes one request, and returns its status; null if none has ended and it is not to wait. */
    static @Nullable Status any(Request[] all, boolean wait) throws MPIException {
        try {
            WatchedArray watched = WatchedArray.of(all);
            if (watched != null) {
                int index = watched.any(all, wait);
                if (index != WatchedArray.NONE) {
                    return all[index].waitStatus().at(index);
                }
                return firstActiveOwner(all) == null ? Status.empty().at(MPI.UNDEFINED) : null;
            }
        } catch (TuttiException e) {
            throw raise(all, e);
        }
        return new RequestArray(all).any(wait);
    }

    /** Completes all requests that have ended, and returns their statuses; null if none is active. */
    static Status @Nullable [] some(Request[] all, boolean wait) throws MPIException {
        try {
            WatchedArray watched = wait ? WatchedArray.of(all) : null;
            int[] ended = watched == null ? new int[0] : watched.awaitSome(all);
            if (ended.length > 0) {
                return finish(all, ended);
            }
        } catch (TuttiException e) {
            throw raise(all, e);
        }
        return new RequestArray(all).some(wait);
    }

    private @Nullable Status any(boolean wait) throws MPIException {
        if (calls.isEmpty()) {
            return Status.empty().at(MPI.UNDEFINED);
        }
        int[] ended = ended(wait);
        return ended.length == 0 ? null : all[ended[0]].waitStatus().at(ended[0]);
    }

    private Status @Nullable [] some(boolean wait) throws MPIException {
        return calls.isEmpty() ? null : finish(all, ended(wait));
    }

    private int[] ended(boolean wait) throws MPIException {
        try {
            int[] ended = wait ? dev.tutti.Request.awaitSome(calls) : dev.tutti.Request.testSome(calls);
            if (wait && ended.length == 0) {
                // All have been awaited already. That happens to an iDup whose communicator is used before the wait.
                return Arrays.copyOf(places, calls.size());
            }
            for (int i = 0; i < ended.length; i++) {
                ended[i] = places[ended[i]];
            }
            return ended;
        } catch (TuttiException e) {
            throw raise(all, e);
        }
    }

    /** Completes the requests at these indexes, and then reports the first that failed. */
    private static Status[] finish(Request[] all, int[] ended) throws MPIException {
        Status[] statuses = new Status[ended.length];
        MPIException error = null;
        for (int i = 0; i < ended.length; i++) {
            Handle owner = all[ended[i]].owner;
            try {
                statuses[i] = all[ended[i]].finish().at(ended[i]);
            } catch (TuttiException e) {
                String message = "Request " + ended[i] + " failed with "
                        + Errors.translate(e).getMessage();
                error = error != null
                        ? error
                        : Objects.requireNonNull(owner).raise(new ErrorClassException(MPI.ERR_IN_STATUS, message, e));
            }
        }
        if (error != null) {
            throw error;
        }
        return statuses;
    }

    /** Hands the failure of a wait itself to the error handler of the first active request. */
    private static MPIException raise(Request[] all, TuttiException failure) {
        Handle owner = firstActiveOwner(all);
        return owner == null ? Errors.raise(Errors.defaultHandler(), failure) : owner.raise(failure);
    }

    private static @Nullable Handle firstActiveOwner(Request[] all) {
        for (Request request : all) {
            if (request != null && request.active != null) {
                return request.owner;
            }
        }
        return null;
    }
}
