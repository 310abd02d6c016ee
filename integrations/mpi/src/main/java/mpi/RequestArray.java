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
            Handle first = firstOwner();
            // This throws for the request that failed, unless it was the wait that did.
            var _ = finish(ended(false));
            throw first.raise(e);
        }
        Status[] statuses = new Status[all.length];
        for (int i = 0; i < all.length; i++) {
            statuses[i] = (all[i] == null ? Status.empty() : all[i].finish()).at(i);
        }
        return statuses;
    }

    @Nullable
    Status any(boolean wait) throws MPIException {
        if (calls.isEmpty()) {
            return Status.empty().at(MPI.UNDEFINED);
        }
        int[] ended = ended(wait);
        return ended.length == 0 ? null : all[ended[0]].waitStatus().at(ended[0]);
    }

    Status @Nullable [] some(boolean wait) throws MPIException {
        return calls.isEmpty() ? null : finish(ended(wait));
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
            throw firstOwner().raise(e);
        }
    }

    /** Completes the requests at these indexes, and then reports the first that failed. */
    private Status[] finish(int[] ended) throws MPIException {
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

    private Handle firstOwner() {
        return all[places[0]].owner();
    }
}
