package dev.tutti.runtime.request;

import dev.tutti.BadArgumentException;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A wait for requests of several progress engines, such as one of the world and one of a spawned group. The thread
 * waits in the engine of the first that is pending, and the others' progress threads wake it. The engine of one that has
 * ended may be closed. The thread holds one lock at a time.
 */
final class MixedRequests implements Awaited {
    /** Ends the usual wait, which has met a request of another engine. */
    static final class Found extends RuntimeException {
        private static final long serialVersionUID = 1;

        Found() {
            super(null, null, false, false);
        }
    }

    private final List<OperationRequest> requests = new ArrayList<>();
    private final Map<ProgressEngine, List<Integer>> indexes = new LinkedHashMap<>();
    private volatile ProgressEngine home;
    private volatile boolean anyEnded;
    private volatile boolean idle;

    MixedRequests(List<? extends Request> given) {
        for (Request each : given) {
            if (!(each instanceof OperationRequest request)) {
                throw new BadArgumentException("requests", each + " did not come from a communicator.");
            }
            indexes.computeIfAbsent(request.engine, _ -> new ArrayList<>()).add(requests.size());
            requests.add(request);
        }
        home = requests.getFirst().engine;
    }

    int first() {
        int[] ended = some(true);
        if (ended.length == 0) {
            return Request.NONE;
        }
        var _ = requests.get(ended[0]).await();
        return ended[0];
    }

    int[] some(boolean wait) {
        BitSet wanted = new BitSet();
        IntStream.range(0, requests.size()).forEach(index -> wanted.set(index, !requests.get(index).awaited));
        return endedAmong(wanted, wait).stream().toArray();
    }

    List<Status> all() {
        BitSet wanted = new BitSet();
        wanted.set(0, requests.size());
        while (!wanted.isEmpty()) {
            BitSet ended = endedAmong(wanted, true);
            // Throws for one that has failed.
            ended.stream().forEach(index -> requests.get(index).test());
            wanted.andNot(ended);
        }
        return new ArrayList<>(requests.stream().map(Request::await).toList());
    }

    /** Called when a request has ended, with the lock of its engine. */
    void wake() {
        anyEnded = true;
        home.post(home::noteEvent);
    }

    @Override
    public boolean ready() {
        return anyEnded;
    }

    @Override
    public String describe() {
        return "one of " + requests.size() + " requests";
    }

    /** Returns whether its thread has returned, and so needs no news. */
    boolean isIdle() {
        return idle;
    }

    private BitSet endedAmong(BitSet wanted, boolean wait) {
        idle = false;
        try {
            while (true) {
                anyEnded = false;
                BitSet ended = look(wanted);
                if (!wait || !ended.isEmpty() || wanted.isEmpty()) {
                    return ended;
                }
                awaitNews(requests.get(wanted.nextSetBit(0)).engine);
            }
        } finally {
            idle = true;
        }
    }

    private void awaitNews(ProgressEngine engine) {
        home = engine;
        countAsFuture(1);
        engine.enter();
        try {
            engine.await(this);
        } finally {
            engine.exit();
            countAsFuture(-1);
        }
    }

    /** Returns those that have ended, and has the others report their end. */
    private BitSet look(BitSet wanted) {
        BitSet ended = new BitSet();
        indexes.forEach((engine, own) -> {
            engine.enter();
            try {
                boolean _ = engine.test(
                        new WaitAll(engine, own.stream().map(requests::get).toArray(OperationRequest[]::new)));
                for (int index : own) {
                    OperationRequest request = requests.get(index);
                    if (wanted.get(index) && request.operation.ready()) {
                        var _ = request.checkOutcome();
                        ended.set(index);
                    } else if (wanted.get(index)) {
                        request.wakeAtEnd(this);
                    }
                }
            } finally {
                engine.exit();
            }
        });
        return ended;
    }

    /** A progress thread takes over sooner while a future is pending. */
    private void countAsFuture(int change) {
        for (ProgressEngine engine : indexes.keySet()) {
            if (!engine.equals(home)) {
                engine.enter();
                engine.progressThread().countFutures(change);
                engine.exit();
            }
        }
    }
}
