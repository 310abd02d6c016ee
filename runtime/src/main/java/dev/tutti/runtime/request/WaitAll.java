package dev.tutti.runtime.request;

import dev.tutti.Status;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.ArrayList;
import java.util.List;

/** A wait for all of some requests. An interrupt or the timeout ends the wait, and leaves the requests as they are. */
final class WaitAll implements Awaited {
    private final ProgressEngine engine;
    private final OperationRequest[] requests;

    /** All before this one have ended. */
    private int ended;

    /** The engine's count of failures when the requests were last searched for one. */
    private long failures;

    WaitAll(ProgressEngine engine, OperationRequest[] requests) {
        this.engine = engine;
        this.requests = requests;
        failures = engine.failures();
    }

    /** Returns their statuses, or throws as soon as one has failed. */
    @NotInlined
    List<Status> await() {
        // The whole list is searched again only when something has failed, or a long one would cost its square.
        while (engine.failures() == 0 || !anyFailed()) {
            failures = engine.failures();
            if (ready()) {
                break;
            }
            engine.await(this);
        }
        List<Status> statuses = new ArrayList<>(requests.length);
        for (OperationRequest request : requests) {
            request.throwIfFailed();
            statuses.add(request.operation.status());
        }
        for (OperationRequest request : requests) {
            request.awaited = true;
        }
        return statuses;
    }

    @Override
    @NotInlined
    public boolean ready() {
        while (ended < requests.length && requests[ended].operation.ready()) {
            ended++;
        }
        return ended == requests.length || engine.failures() != failures;
    }

    @Override
    public int operation() {
        return requests[Math.min(ended, requests.length - 1)].operation.operation;
    }

    @Override
    public String describe() {
        return requests[Math.min(ended, requests.length - 1)].describeAmong(requests.length);
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        OperationRequest.addDependencies(requests, dependencies);
    }

    private boolean anyFailed() {
        for (OperationRequest request : requests) {
            if (request.operation.failure() != null) {
                return true;
            }
        }
        return false;
    }
}
