package dev.tutti.runtime.request;

import dev.tutti.Request;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.Arrays;
import java.util.List;

/**
 * A wait for any of some requests that the program has not awaited yet. An interrupt or the timeout ends the wait, and
 * leaves the requests as they are.
 */
final class WaitAny implements Awaited {
    private final ProgressEngine engine;
    private final OperationRequest[] requests;

    WaitAny(ProgressEngine engine, OperationRequest[] requests) {
        this.engine = engine;
        this.requests = requests;
    }

    /** Returns the index of the first that has ended, or throws if that one has failed. */
    @NotInlined
    int awaitOne() {
        engine.await(this);
        for (int index = 0; index < requests.length; index++) {
            if (isUnreported(requests[index])) {
                requests[index].awaited = true;
                requests[index].throwIfFailed();
                return index;
            }
        }
        return Request.NONE;
    }

    /** Returns the indexes of all that have ended. */
    @NotInlined
    int[] some(boolean wait) {
        if (wait) {
            engine.await(this);
        } else {
            // Also when some have ended: a program that polls a list must see the others end too.
            boolean _ = engine.test(new WaitAll(engine, requests));
        }
        int[] found = new int[requests.length];
        int count = 0;
        for (int index = 0; index < requests.length; index++) {
            if (isUnreported(requests[index])) {
                requests[index].checkOutcome();
                found[count++] = index;
            }
        }
        return Arrays.copyOf(found, count);
    }

    @Override
    @NotInlined
    public boolean ready() {
        boolean anyLeft = false;
        for (OperationRequest request : requests) {
            if (isUnreported(request)) {
                return true;
            }
            anyLeft |= !request.awaited;
        }
        return !anyLeft;
    }

    @Override
    public int operation() {
        return firstPending().operation.operation;
    }

    @Override
    public String describe() {
        return firstPending().describeAmong(requests.length);
    }

    private OperationRequest firstPending() {
        int pending = 0;
        while (pending < requests.length - 1 && requests[pending].operation.ready()) {
            pending++;
        }
        return requests[pending];
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        OperationRequest.addDependencies(requests, dependencies);
    }

    @Override
    public boolean waitsForAll() {
        return false;
    }

    private static boolean isUnreported(OperationRequest request) {
        return !request.awaited && request.operation.ready();
    }
}
