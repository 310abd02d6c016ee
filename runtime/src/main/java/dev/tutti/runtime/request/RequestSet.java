package dev.tutti.runtime.request;

import dev.tutti.Request;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Engine;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** One wait for several requests. An interrupt or the timeout ends the wait, and leaves the requests as they are. */
final class RequestSet {
    private final Engine engine;
    private final List<OperationRequest> requests;

    /** All before this one have ended well. */
    private int ended;

    RequestSet(Engine engine, List<OperationRequest> requests) {
        this.engine = engine;
        this.requests = requests;
    }

    int awaitAny() {
        if (find(request -> !request.awaited) == Request.NONE) {
            return Request.NONE;
        }
        Predicate<OperationRequest> fresh = request -> !request.awaited && request.operation.ready();
        await(() -> find(fresh) != Request.NONE || find(request -> !request.awaited) == Request.NONE);
        int index = find(fresh);
        if (index != Request.NONE) {
            requests.get(index).awaited = true;
            requests.get(index).throwIfFailed();
        }
        return index;
    }

    int[] some(boolean wait) {
        Predicate<OperationRequest> fresh = request -> !request.awaited && request.operation.ready();
        if (wait) {
            await(() -> find(fresh) != Request.NONE || find(request -> !request.awaited) == Request.NONE);
        } else {
            // Also when some have ended: a program that polls a list must see the others end too.
            var _ = engine.test(until(() -> find(request -> !request.operation.ready()) == Request.NONE));
        }
        int[] found = IntStream.range(0, requests.size())
                .filter(i -> fresh.test(requests.get(i)))
                .toArray();
        for (int index : found) {
            requests.get(index).reveal();
        }
        return found;
    }

    void awaitAll() {
        // The whole list is searched again only when something has failed, or a long one would cost its square.
        while (find(request -> request.operation.failure() != null) == Request.NONE && !allEnded()) {
            long failures = engine.failures();
            await(() -> allEnded() || engine.failures() != failures);
        }
        requests.forEach(OperationRequest::throwIfFailed);
    }

    private boolean allEnded() {
        while (ended < requests.size() && requests.get(ended).operation.ready()) {
            ended++;
        }
        return ended == requests.size();
    }

    private int find(Predicate<OperationRequest> test) {
        for (int i = 0; i < requests.size(); i++) {
            if (test.test(requests.get(i))) {
                return i;
            }
        }
        return Request.NONE;
    }

    private void await(BooleanSupplier condition) {
        if (!condition.getAsBoolean()) {
            engine.await(until(condition));
        }
    }

    private Awaited until(BooleanSupplier condition) {
        return new Awaited() {
            @Override
            public boolean ready() {
                return condition.getAsBoolean();
            }

            @Override
            public String describe() {
                int pending = Math.max(0, find(request -> !request.operation.ready()));
                return requests.get(pending).operation.describe() + ", one of " + requests.size() + " requests";
            }
        };
    }
}
