package mpi;

import dev.tutti.TuttiException;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds a request that has ended in a long array, again and again, without reading the whole array each time.
 *
 * <p>A test reads the array once, and later calls take the other ended requests that it found. A wait hands Tutti a live
 * view of the array, which {@link dev.tutti.Request#awaitAny} watches. The program may change the array between calls, so
 * each remembered index is checked.
 */
final class WatchedArray {
    static final int NONE = dev.tutti.Request.NONE;

    /** A shorter array is read faster than it is watched. */
    private static final int MIN_LENGTH = 32;

    /** No value refers to its key, so an entry goes with its array. */
    private static final Map<Object, WatchedArray> BY_ARRAY = Collections.synchronizedMap(new WeakHashMap<>());

    /** An awaited call, which Tutti skips. It stands for null and inactive requests, so that indexes stay as they are. */
    private final dev.tutti.Request inactive;

    /** The indexes that the last reading found ended, and how many of them have been taken. */
    private int[] ended = new int[0];

    private int taken;

    private WatchedArray(dev.tutti.Request inactive) {
        this.inactive = inactive;
    }

    /** Returns the watcher of an array, or null if the array is short or has never had an active request. */
    static @Nullable WatchedArray of(@Nullable Request[] requests) {
        if (requests.length < MIN_LENGTH) {
            return null;
        }
        WatchedArray watched = BY_ARRAY.get(requests);
        for (int index = 0; watched == null && index < requests.length; index++) {
            Request request = requests[index];
            if (request != null && request.transfer != null) {
                watched = new WatchedArray(request.transfer.delegate().resources.awaitedCall());
                BY_ARRAY.put(requests, watched);
            }
        }
        return watched;
    }

    /**
     * Returns the index of an active request that has ended, well or not. Returns {@link #NONE} if none is active, or if
     * none has ended and it is not to wait. It throws only if the wait itself fails.
     */
    int any(@Nullable Request[] requests, boolean wait) {
        List<dev.tutti.Request> calls = new Calls(requests, inactive);
        while (taken < ended.length) {
            int index = ended[taken++];
            if (calls.get(index) != inactive && hasEnded(calls.get(index))) {
                return index;
            }
        }
        if (!wait) {
            ended = dev.tutti.Request.testSome(calls);
            taken = 0;
            return ended.length == 0 ? NONE : ended[taken++];
        }
        try {
            int index = dev.tutti.Request.awaitAny(calls);
            return index != NONE ? index : awaitedButActive(calls);
        } catch (TuttiException e) {
            int failed = awaitedButActive(calls);
            if (failed == NONE) {
                throw e;
            }
            // A dead peer fails many requests at once, and one search must serve for all of them.
            ended = dev.tutti.Request.testSome(calls);
            taken = 0;
            return failed;
        }
    }

    /** Waits until an active request has ended, and returns the indexes of all that have; none if none is active. */
    int[] awaitSome(@Nullable Request[] requests) {
        return dev.tutti.Request.awaitSome(new Calls(requests, inactive));
    }

    /** Finds a call that Tutti's waits skip from now on, such as the one whose failure awaitAny has thrown. */
    private int awaitedButActive(List<dev.tutti.Request> calls) {
        for (int index = 0; index < calls.size(); index++) {
            dev.tutti.Request call = calls.get(index);
            if (call != inactive && hasEnded(call) && dev.tutti.Request.testSome(List.of(call)).length == 0) {
                return index;
            }
        }
        return NONE;
    }

    private static boolean hasEnded(dev.tutti.Request call) {
        try {
            return call.test();
        } catch (TuttiException _) {
            return true;
        }
    }

    private static final class Calls extends AbstractList<dev.tutti.Request> implements RandomAccess {
        private final @Nullable Request[] requests;
        private final dev.tutti.Request inactive;

        Calls(@Nullable Request[] requests, dev.tutti.Request inactive) {
            this.requests = requests;
            this.inactive = inactive;
        }

        @Override
        public dev.tutti.Request get(int index) {
            Request request = requests[index];
            return request == null || request.transfer == null ? inactive : request.transfer.request();
        }

        @Override
        public int size() {
            return requests.length;
        }
    }
}
