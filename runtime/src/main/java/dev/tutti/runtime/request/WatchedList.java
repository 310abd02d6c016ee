package dev.tutti.runtime.request;

import dev.tutti.Request;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Waits for any or some of a long list of requests, again and again, without reading the whole list each time.
 *
 * <p>Each request remembers where in the list it was seen, and joins a queue when it ends. The program may change the
 * list between calls, so that place is only a hint, and is checked. Only reading the whole list can show that none has
 * ended, so that is done before the thread sleeps, and before it reports that all have been awaited.
 */
final class WatchedList implements Awaited {
    /** A shorter list is read faster than it is watched. */
    static final int SHORTEST = 32;

    /** Higher, because a wait for some promises all that have ended, and only reading the list is sure to find those. */
    static final int SHORTEST_FOR_SOME = 1024;

    /** For how long, for each request, a wait for some trusts the places. Reading then takes a small share of the time. */
    private static final long TRUST_NANOS_PER_REQUEST = 1000;

    private static final int[] NO_INDEXES = {};

    /** About what reading one request costs. A call polls for as long as reading the list would take. */
    private static final long NANOS_PER_REQUEST = 20;

    /** A request's place in the list. */
    static final class Place extends ListNode<Place> implements Runnable {
        final OperationRequest request;
        WatchedList list;
        int index;

        Place(OperationRequest request, WatchedList list) {
            this.request = request;
            this.list = list;
        }

        @Override
        public void run() {
            request.ended();
        }

        /** Notes that the request has begun a run, or ended one. */
        void update() {
            if (request.operation.ready()) {
                list.ended.add(this);
            } else {
                list.running.add(this);
                request.operation.onEnd(this);
            }
        }
    }

    /** Ready once no request of the list runs. */
    private final class AllEnded implements Awaited {
        @Override
        public boolean ready() {
            return running.isEmpty();
        }

        @Override
        public String describe() {
            return WatchedList.this.describe();
        }
    }

    private final ProgressEngine engine;
    private final IntrusiveList<Place> running = new IntrusiveList<>();
    private final IntrusiveList<Place> ended = new IntrusiveList<>();

    /** The list's length when the places were last right. */
    private int length;

    private int lastReturned;

    /** The calls until the whole list is read anyway, so that a request that was slipped in is not passed over for ever. */
    private int callsLeft;

    private boolean inUse;

    /** Whether the last call was a wait for some, and no other list has taken a request from this one since. */
    private boolean trusted;

    private long trustedUntil;
    private int[] lastSome = NO_INDEXES;

    /** Whether {@link #watchAll} has met a request twice. A place holds only one index. */
    private boolean hasDuplicates;

    private WatchedList(ProgressEngine engine) {
        this.engine = engine;
    }

    /** Implements {@link Request#awaitAny(List)}; {@code first} is the list's first request. */
    static int awaitAny(OperationRequest first, List<? extends Request> requests) {
        WatchedList list = of(first, requests);
        if (list.inUse) {
            return first.firstByReading(requests);
        }
        list.inUse = true;
        list.trusted = false;
        try {
            return list.awaitOne(first, requests);
        } finally {
            list.inUse = false;
        }
    }

    /** Implements {@link Request#awaitSome}, or {@link Request#testSome}; {@code first} is the list's first request. */
    static int[] some(OperationRequest first, List<? extends Request> requests, boolean wait) {
        WatchedList list = of(first, requests);
        if (list.inUse) {
            return first.someByReading(requests, wait);
        }
        list.inUse = true;
        try {
            return list.findSome(first, requests, wait);
        } finally {
            list.inUse = false;
        }
    }

    private static WatchedList of(OperationRequest first, List<? extends Request> requests) {
        // The program may have replaced the first request since the last call, but seldom the second as well.
        Place known = first.place != null ? first.place : first.own(requests.get(1)).place;
        return known != null ? known.list : new WatchedList(first.engine);
    }

    @Override
    public boolean ready() {
        return !ended.isEmpty() || running.isEmpty();
    }

    @Override
    public String describe() {
        Place oldest = running.first();
        return oldest == null ? "a request" : oldest.request.describeAmong(length);
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        for (Place place = running.first(); place != null; place = place.next()) {
            place.request.operation.addDependencies(dependencies);
        }
    }

    @Override
    public int operation() {
        Place first = running.first();
        return first == null ? Awaited.super.operation() : first.request.operation.operation;
    }

    @Override
    public boolean waitsForAll() {
        return false;
    }

    private int awaitOne(OperationRequest first, List<? extends Request> requests) {
        int index = --callsLeft >= 0 && watchUsualChanges(first, requests) ? poll(requests) : Request.NONE;
        while (index == Request.NONE) {
            if (!watchAll(first, requests)) {
                return first.firstByReading(requests);
            }
            if (ended.isEmpty() && running.isEmpty()) {
                return Request.NONE;
            }
            engine.await(this);
            index = takeEnded(requests);
        }
        lastReturned = index;
        OperationRequest request = first.own(requests.get(index));
        request.awaited = true;
        request.throwIfFailed();
        return index;
    }

    /** Looks at the request that has replaced the last one returned, and at those that have been appended. */
    private boolean watchUsualChanges(OperationRequest first, List<? extends Request> requests) {
        int size = requests.size();
        boolean watched = size < length || watch(first.own(requests.get(lastReturned)), lastReturned);
        while (watched && length < size) {
            watched = watch(first.own(requests.get(length)), length);
            length++;
        }
        return watched;
    }

    private int[] findSome(OperationRequest first, List<? extends Request> requests, boolean wait) {
        boolean known = trusted
                && System.nanoTime() - trustedUntil < 0
                && watchChangesAfterSome(first, requests)
                && passesSpotCheck(first, requests);
        int[] found = known ? pollSome(requests, wait) : null;
        while (found == null || (wait && found.length == 0)) {
            if (!watchAll(first, requests) || hasDuplicates) {
                return first.someByReading(requests, wait);
            }
            if (ended.isEmpty() && running.isEmpty()) {
                return NO_INDEXES;
            }
            trusted = true;
            trustedUntil = System.nanoTime() + TRUST_NANOS_PER_REQUEST * length;
            if (wait) {
                engine.await(this);
            }
            found = pollSome(requests, wait);
        }
        lastSome = found.clone();
        return found;
    }

    /** Looks at the indexes last returned, and at appended requests. Returns false if the whole list must be read. */
    private boolean watchChangesAfterSome(OperationRequest first, List<? extends Request> requests) {
        int size = requests.size();
        // The program may have removed each request that was returned, before it appended others.
        int tail = length - lastSome.length;
        boolean watched = size >= tail;
        for (int index : lastSome) {
            watched = watched && (index >= size || rewatch(first.own(requests.get(index)), index, tail, requests));
        }
        for (int index = tail; watched && index < size; index++) {
            watched = rewatch(first.own(requests.get(index)), index, tail, requests);
        }
        length = size;
        lastReturned = 0;
        return watched;
    }

    /**
     * As {@link #watch}, but also returns false if the request is now at two indexes, or has moved from before the
     * tail. The requests after it have then probably moved too.
     */
    private boolean rewatch(OperationRequest request, int index, int tail, List<? extends Request> requests) {
        Place place = request.place;
        if (place != null && place.index != index) {
            // One awaited request may fill many indexes, as the mpi packages' stand-in for null does.
            boolean stillThere = isAt(requests, place.index, place);
            if (stillThere ? !request.awaited : place.index < tail) {
                return false;
            }
        }
        return watch(request, index);
    }

    /**
     * Returns whether the list seems to be the one that is watched. Lists that begin with the same request are led to
     * the same instance, and one of them might else never be read.
     */
    private boolean passesSpotCheck(OperationRequest first, List<? extends Request> requests) {
        Place oldest = running.first();
        int index = ThreadLocalRandom.current().nextInt(requests.size());
        OperationRequest sample = first.own(requests.get(index));
        Place place = sample.place;
        return oldest != null
                && isAt(requests, oldest.index, oldest)
                && (sample.awaited || (place != null && place.list == this && place.index == index));
    }

    /** Makes progress without sleeping, and returns what {@link #endedIndexes} then does. */
    private int @Nullable [] pollSome(List<? extends Request> requests, boolean wait) {
        if (!wait) {
            // Also when some have ended: a program that polls a list must see the others end too.
            boolean _ = engine.test(new AllEnded());
            return endedIndexes(requests);
        }
        int[] found = endedIndexes(requests);
        long deadline = System.nanoTime() + NANOS_PER_REQUEST * length;
        while (found != null && found.length == 0 && !running.isEmpty() && System.nanoTime() - deadline < 0) {
            found = engine.test(this) ? endedIndexes(requests) : found;
        }
        return found;
    }

    /** Returns the indexes of the requests that have ended and are not awaited, or null if one of them has moved. */
    private int @Nullable [] endedIndexes(List<? extends Request> requests) {
        List<Place> places = ended.snapshot();
        int[] found = new int[places.size()];
        int count = 0;
        for (Place place : places) {
            if (place.request.awaited) {
                place.unlink();
            } else if (isAt(requests, place.index, place)) {
                place.request.checkOutcome();
                found[count++] = place.index;
            } else {
                return null;
            }
        }
        Arrays.sort(found, 0, count);
        return Arrays.copyOf(found, count);
    }

    private boolean watchAll(OperationRequest first, List<? extends Request> requests) {
        trusted = false;
        hasDuplicates = false;
        callsLeft = 0;
        forget(running);
        forget(ended);
        length = requests.size();
        for (int index = 0; index < length; index++) {
            if (!watch(first.own(requests.get(index)), index)) {
                return false;
            }
        }
        lastReturned = 0;
        callsLeft = length;
        return true;
    }

    /** Returns false if another thread waits for the request, and so must be the one to hear of its end. */
    private boolean watch(OperationRequest request, int index) {
        Place place = request.place;
        if (place == null) {
            place = new Place(request, this);
            request.place = place;
        } else if (place.list != this && place.list.inUse) {
            return false;
        }
        if (place.list != this) {
            place.list.trusted = false;
        }
        hasDuplicates |= place.isIn(running) || place.isIn(ended);
        place.list = this;
        place.index = index;
        if (request.awaited) {
            place.unlink();
        } else if (!place.isIn(ended)) {
            place.update();
        }
        return true;
    }

    private int poll(List<? extends Request> requests) {
        int index = takeEnded(requests);
        if (index == Request.NONE) {
            long deadline = System.nanoTime() + NANOS_PER_REQUEST * length;
            while (index == Request.NONE && !running.isEmpty() && System.nanoTime() - deadline < 0) {
                index = engine.test(this) ? takeEnded(requests) : Request.NONE;
            }
        }
        return index;
    }

    private int takeEnded(List<? extends Request> requests) {
        for (Place place = ended.first(); place != null; place = ended.first()) {
            place.unlink();
            if (!place.request.awaited) {
                // A program that removes what has ended moves the rest up.
                int moved = place.index - (length - requests.size());
                if (isAt(requests, place.index, place)) {
                    return place.index;
                } else if (isAt(requests, moved, place)) {
                    return moved;
                }
            }
        }
        return Request.NONE;
    }

    private static boolean isAt(List<? extends Request> requests, int index, Place place) {
        return index >= 0 && index < requests.size() && requests.get(index) == place.request;
    }

    private static void forget(IntrusiveList<Place> places) {
        for (Place place = places.first(); place != null; place = places.first()) {
            place.unlink();
        }
    }
}
