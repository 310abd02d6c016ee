package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.AsyncOperation;
import org.jspecify.annotations.Nullable;

/** One access that takes time. It ends when its buffers are free. */
final class RmaOperation extends AsyncOperation<RmaOperation> {
    final int kind;
    final Data origin;
    final Data result;
    final @Nullable Update update;
    final TargetBuffer place;
    final long bytes;

    /** Its place among the accesses to its target, and how many bytes it has asked for and been given. */
    long number;

    long sent;
    long received;

    private final WindowState fate;
    private final int target;

    RmaOperation(
            WindowState fate,
            int target,
            int kind,
            Data origin,
            Data result,
            @Nullable Update update,
            TargetBuffer place,
            long bytes) {
        super(fate.engine);
        this.fate = fate;
        this.target = target;
        this.kind = kind;
        this.origin = origin;
        this.result = result;
        this.update = update;
        this.place = place;
        this.bytes = bytes;
    }

    /** Returns a read of nothing, whose reply shows that all before it is done. */
    static RmaOperation probe(WindowState fate, int target) {
        return new RmaOperation(fate, target, RmaProtocol.GET, Data.empty(), Data.empty(), null, TargetBuffer.NOWHERE, 0);
    }

    /** Returns whether a chain, which is in order, holds none of the transfers up to that number. */
    static boolean arePast(IntrusiveList<RmaOperation> transfers, long number) {
        RmaOperation oldest = transfers.first();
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

    /** Half an access cannot be taken back, so this fails the window. */
    @Override
    public void abort(TuttiException cause) {
        if (!ready()) {
            fate.fail(cause);
            fate.port.push();
        }
    }

    @Override
    public String describe() {
        return "rank " + target + " to serve an access of " + bytes + " B to its window";
    }
}
