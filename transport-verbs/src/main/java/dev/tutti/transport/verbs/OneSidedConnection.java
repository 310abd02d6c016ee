package dev.tutti.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import dev.tutti.transport.verbs.ibv.WorkRequest;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The one-sided operations to one peer, in order. */
final class OneSidedConnection extends VerbsConnection {
    private final RdmaCounters counters;
    private final Queue<Runnable> failures;
    private final Queue<OneSidedRequest> waiting = new ArrayDeque<>();
    private final Queue<OneSidedRequest> posted = new ArrayDeque<>();

    /** A ring with a word for each atomic operation that can be under way. */
    private @Nullable MemoryRegion results;

    private long atomicsPosted;
    private long atomicsDone;

    /** The reports of failures are added to {@code failures}, for the next poll. */
    OneSidedConnection(ConnectionManager manager, int peer, RdmaCounters counters, Queue<Runnable> failures) {
        super(manager, Lane.ONE_SIDED, peer, manager.adapter.completions);
        this.counters = counters;
        this.failures = failures;
    }

    /** Queues it until the next {@link #writable}. */
    void add(OneSidedRequest operation) {
        waiting.add(operation);
    }

    @Override
    protected void writable() {
        while (!waiting.isEmpty() && hasRoom()) {
            OneSidedRequest operation = waiting.remove();
            MemoryRegion local = operation.local();
            // An inline write is copied by the processor, which would crash on freed memory.
            if (local != null && !local.isUsable()) {
                fail(operation, "its local memory is no longer registered");
                continue;
            }
            posted.add(operation);
            try {
                post(describe(operation));
            } catch (IOException e) {
                end(String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    protected void succeeded() {
        OneSidedRequest operation = posted.remove();
        long fetched = 0;
        switch (operation.kind()) {
            case WRITE, SIGNAL -> counters.written += operation.length();
            case PROBE -> {}
            case READ -> counters.read += operation.length();
            case FETCH_ADD, COMPARE_SWAP -> {
                counters.atomics++;
                fetched = Objects.requireNonNull(results).memory().get(JAVA_LONG, resultOffset(atomicsDone++));
            }
        }
        writable();
        if (operation.completion() != null) {
            operation.completion().completed(fetched);
        }
    }

    @Override
    protected void ended(String reason) {
        for (Queue<OneSidedRequest> queue : List.of(posted, waiting)) {
            queue.forEach(operation -> fail(operation, reason));
            queue.clear();
        }
        atomicsDone = atomicsPosted;
    }

    private void fail(OneSidedRequest operation, String status) {
        Rdma.Completion completion = operation.completion();
        if (completion != null) {
            failures.add(() -> completion.failed(peer, status));
        }
    }

    private WorkRequest describe(OneSidedRequest operation) throws IOException {
        WorkRequest request = operation.local() == null
                ? adapter.request.of(results(), resultOffset(atomicsPosted++), Long.BYTES)
                : adapter.request.of(operation.local(), operation.offset(), operation.length());
        long address = operation.address();
        int key = operation.key();
        return switch (operation.kind()) {
            case WRITE -> request.write(address, key);
            case SIGNAL -> request.write(address, key, (int) operation.first());
            case PROBE -> request.send(0);
            case READ -> request.read(address, key);
            case FETCH_ADD -> request.fetchAdd(address, key, operation.first());
            case COMPARE_SWAP -> request.compareSwap(address, key, operation.first(), operation.second());
        };
    }

    private MemoryRegion results() throws IOException {
        if (results == null) {
            results = new MemoryRegion(
                    adapter.device, adapter.arena.allocate(JAVA_LONG, depth), MemoryRegion.Access.LOCAL);
        }
        return results;
    }

    private long resultOffset(long atomic) {
        return atomic % depth * Long.BYTES;
    }
}
