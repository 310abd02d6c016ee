package dev.tutti.runtime.request;

import dev.tutti.Request;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.List;

/**
 * Waits for any of a long list of requests, again and again, without reading the whole list each time.
 *
 * <p>Each request remembers where in the list it was seen, and joins a queue when it ends. The program may change the
 * list between calls, so that place is only a hint, and is checked. Only reading the whole list can show that none has
 * ended, so that is done before the thread sleeps, and before it returns {@link Request#NONE}.
 */
final class WatchedList implements Awaited {
    /** A shorter list is read faster than it is watched. */
    static final int SHORTEST = 32;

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

    private final ProgressEngine engine;
    private final IntrusiveList<Place> running = new IntrusiveList<>();
    private final IntrusiveList<Place> ended = new IntrusiveList<>();

    /** The list's length when the places were last right. */
    private int length;

    private int lastReturned;

    /** The calls until the whole list is read anyway, so that a request that was slipped in is not passed over for ever. */
    private int callsLeft;

    private boolean inUse;

    private WatchedList(ProgressEngine engine) {
        this.engine = engine;
    }

    /** Implements {@link Request#awaitAny(List)}; {@code first} is the list's first request. */
    static int awaitAny(OperationRequest first, List<? extends Request> requests) {
        // Of two requests, one call has replaced at most one.
        Place known = first.place != null ? first.place : first.own(requests.get(1)).place;
        WatchedList list = known != null ? known.list : new WatchedList(first.engine);
        if (list.inUse) {
            return first.firstByReading(requests);
        }
        list.inUse = true;
        try {
            return list.awaitOne(first, requests);
        } finally {
            list.inUse = false;
        }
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

    private boolean watchAll(OperationRequest first, List<? extends Request> requests) {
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
