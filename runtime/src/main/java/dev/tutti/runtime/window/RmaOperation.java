package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.AsyncOperation;
import org.jspecify.annotations.Nullable;

/** A put, get or accumulate that goes by messages or by RDMA. It ends when the origin's buffers are free again. */
final class RmaOperation extends AsyncOperation<RmaOperation> {
    final int kind;
    final Data origin;
    final Data result;
    final @Nullable Update update;
    final TargetBuffer buffer;
    final long bytes;

    /**
     * Its sequence number among the operations to its target, and how many of its bytes have been sent and received.
     */
    long number;

    long sent;
    long received;

    private final WindowState state;
    private final int target;

    RmaOperation(
            WindowState state,
            int target,
            int kind,
            Data origin,
            Data result,
            @Nullable Update update,
            TargetBuffer buffer,
            long bytes) {
        super(state.engine);
        this.state = state;
        this.target = target;
        this.kind = kind;
        this.origin = origin;
        this.result = result;
        this.update = update;
        this.buffer = buffer;
        this.bytes = bytes;
    }

    /** Returns a read of nothing, whose reply shows that all before it is done. */
    static RmaOperation probe(WindowState state, int target) {
        return new RmaOperation(
                state, target, RmaProtocol.GET, Data.empty(), Data.empty(), null, TargetBuffer.NOWHERE, 0);
    }

    /** Returns whether a list, which is in order, holds none of the operations up to that number. */
    static boolean noneLeftUpTo(IntrusiveList<RmaOperation> operations, long number) {
        RmaOperation oldest = operations.first();
        return oldest == null || oldest.number > number;
    }

    boolean hasReply() {
        return kind == RmaProtocol.GET || kind == RmaProtocol.FETCH;
    }

    void start(long ordinal) {
        number = ordinal;
        begin();
    }

    void finish(@Nullable TuttiException cause) {
        end(cause);
    }

    /** Fails the whole window, because an access that is partly done cannot be undone. */
    @Override
    public void abort(TuttiException cause) {
        if (!ready()) {
            state.fail(cause);
            state.port.push();
        }
    }

    @Override
    public String describe() {
        return "rank " + target + " to serve an access of " + bytes + " B to its window";
    }
}
