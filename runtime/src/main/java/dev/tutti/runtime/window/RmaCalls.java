package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.request.OperationRequest;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The puts, gets and accumulates of a window. Each is checked first. If the target's memory is mapped, it is then done
 * at once, with no lock and no allocation; otherwise it becomes an {@link RmaOperation}.
 */
abstract class RmaCalls implements Window {
    final WindowState state;
    final ProgressEngine engine;
    final Target[] targets;

    /** Null unless the window is dynamic. */
    final @Nullable AttachmentDirectory directory;

    private final BoundsCheck bounds;

    RmaCalls(WindowState state, Target[] targets, @Nullable AttachmentDirectory directory) {
        this.state = state;
        this.targets = targets;
        this.directory = directory;
        engine = state.engine;
        bounds = new BoundsCheck(
                directory == null ? null : (target, address) -> callLocked(() -> directory.find(target, address)));
    }

    @Override
    public final void put(Data origin, int target, long displacement, long count, Datatype type) {
        write(origin, target, displacement, count, type);
    }

    @Override
    public final Request rput(Data origin, int target, long displacement, long count, Datatype type) {
        return request(write(origin, target, displacement, count, type));
    }

    @Override
    public final void get(Data result, int target, long displacement, long count, Datatype type) {
        read(result, target, displacement, count, type);
    }

    @Override
    public final Request rget(Data result, int target, long displacement, long count, Datatype type) {
        return request(read(result, target, displacement, count, type));
    }

    @Override
    public final void accumulate(Data origin, int target, long displacement, long count, Datatype type, Op op) {
        update(origin, null, target, displacement, count, type, op);
    }

    @Override
    public final Request raccumulate(Data origin, int target, long displacement, long count, Datatype type, Op op) {
        return request(update(origin, null, target, displacement, count, type, op));
    }

    @Override
    public final void getAccumulate(
            Data origin, Data result, int target, long displacement, long count, Datatype type, Op op) {
        update(origin, OriginBuffers.given(result), target, displacement, count, type, op);
    }

    @Override
    public final Request rgetAccumulate(
            Data origin, Data result, int target, long displacement, long count, Datatype type, Op op) {
        return request(update(origin, OriginBuffers.given(result), target, displacement, count, type, op));
    }

    @Override
    public final void fetchAndOp(Data origin, Data result, int target, long displacement, Op op) {
        MappedMemory mapped =
                OriginBuffers.areLongs(origin, result) && MappedMemory.hasInstruction(op, Datatype.LONG, 0)
                        ? wordOf(target, displacement)
                        : null;
        if (mapped == null) {
            update(
                    origin,
                    result,
                    target,
                    displacement,
                    1,
                    OriginBuffers.given(result).type(),
                    op);
            return;
        }
        try {
            mapped.fetchAndOp(origin, result, displacement * targets[target].unit, Datatype.LONG, op);
        } catch (IllegalStateException e) {
            throw freed(e);
        }
    }

    @Override
    public final long fetchAndOp(long operand, int target, long displacement, Op op) {
        MappedMemory mapped = wordOf(target, displacement);
        if (mapped != null && MappedMemory.hasInstruction(op, Datatype.LONG, 0)) {
            try {
                return mapped.fetchAndOp(operand, displacement * targets[target].unit, op);
            } catch (IllegalStateException e) {
                throw freed(e);
            }
        }
        long[] old = {0};
        request(update(Data.of(new long[] {operand}), Data.of(old), target, displacement, 1, Datatype.LONG, op))
                .await();
        return old[0];
    }

    @Override
    public final void compareAndSwap(Data origin, Data compare, Data result, int target, long displacement) {
        swap(origin, compare, result, target, displacement);
    }

    @Override
    public final long compareAndSwap(long value, long compare, int target, long displacement) {
        MappedMemory mapped = wordOf(target, displacement);
        if (mapped != null) {
            try {
                return mapped.compareAndSwap(value, compare, displacement * targets[target].unit);
            } catch (IllegalStateException e) {
                throw freed(e);
            }
        }
        long[] old = {0};
        request(swap(Data.of(new long[] {value}), Data.of(new long[] {compare}), Data.of(old), target, displacement))
                .await();
        return old[0];
    }

    final Target member(int rank, String argument) {
        if (rank < 0 || rank >= targets.length) {
            throw new BadArgumentException(argument, rank + " is not from 0 to " + (targets.length - 1) + ".");
        }
        return targets[rank];
    }

    /** Returns a target that may be accessed now, or null for the null rank. */
    final @Nullable Target openTarget(int rank) {
        if (rank == Communicator.NULL_RANK) {
            return null;
        }
        Target target = member(rank, "target");
        if (!target.open) {
            runLocked(() -> checkOpen(target));
        }
        return target;
    }

    /**
     * Runs a call under the engine's lock if the window is usable, and then sends the signals that the call has queued.
     */
    final void runLocked(Runnable call) {
        callLocked(() -> {
            call.run();
            return true;
        });
    }

    final <T> T callLocked(Supplier<T> call) {
        engine.enter();
        try {
            state.checkNotFailed();
            T result = call.get();
            state.port.push();
            return result;
        } finally {
            engine.exit();
        }
    }

    // These four return null for an access that is complete already.

    private @Nullable RmaOperation write(Data origin, int rank, long displacement, long count, Datatype type) {
        OriginBuffers.checkPut(origin, count, type);
        Target target = openTarget(rank);
        if (target == null) {
            return null;
        }
        long address = bounds.locate(target, displacement, count, type);
        if (origin.bytes() == 0) {
            return null;
        }
        if (target.mapped == null) {
            return start(target, RmaProtocol.PUT, origin, Data.empty(), null, new TargetBuffer(address, count, type));
        }
        try {
            target.mapped.put(origin, address, count, type);
            return null;
        } catch (IllegalStateException e) {
            throw freed(e);
        }
    }

    private @Nullable RmaOperation read(Data result, int rank, long displacement, long count, Datatype type) {
        OriginBuffers.checkGet(result, count, type);
        Target target = openTarget(rank);
        if (target == null) {
            return null;
        }
        long address = bounds.locate(target, displacement, count, type);
        if (count * type.size() == 0) {
            return null;
        }
        if (target.mapped == null) {
            return start(target, RmaProtocol.GET, Data.empty(), result, null, new TargetBuffer(address, count, type));
        }
        try {
            target.mapped.get(result, address, count, type);
            return null;
        } catch (IllegalStateException e) {
            throw freed(e);
        }
    }

    private @Nullable RmaOperation update(
            Data origin, @Nullable Data result, int rank, long displacement, long count, Datatype type, Op op) {
        Datatype element = OriginBuffers.checkAccumulate(origin, result, count, type, op);
        Target target = openTarget(rank);
        if (target == null) {
            return null;
        }
        long address = bounds.locate(target, displacement, count, type);
        if (target.mapped == null || target.busy || count != 1 || !MappedMemory.hasInstruction(op, type, address)) {
            return apply(new Update(op, element, null), origin, result, target, new TargetBuffer(address, count, type));
        }
        try {
            target.mapped.fetchAndOp(origin, result, address, type, op);
            return null;
        } catch (IllegalStateException e) {
            throw freed(e);
        }
    }

    private @Nullable RmaOperation swap(Data origin, Data compare, Data result, int rank, long displacement) {
        OriginBuffers.checkSwap(origin, compare, result);
        Target target = openTarget(rank);
        if (target == null) {
            return null;
        }
        Datatype type = result.type();
        TargetBuffer buffer = new TargetBuffer(bounds.locate(target, displacement, 1, type), 1, type);
        return apply(new Update(Op.REPLACE, type, compare), origin, result, target, buffer);
    }

    // An update in mapped memory must not overtake one that went by messages.
    private @Nullable RmaOperation apply(
            Update update, Data origin, @Nullable Data result, Target target, TargetBuffer buffer) {
        try {
            if (buffer.bytes() == 0
                    || (target.mapped != null
                            && !target.busy
                            && target.mapped.tryUpdate(update, origin, result, buffer))) {
                return null;
            }
        } catch (IllegalStateException e) {
            throw freed(e);
        }
        return result == null
                ? start(target, RmaProtocol.ACCUMULATE, origin, Data.empty(), update, buffer)
                : start(target, RmaProtocol.FETCH, origin, result, update, buffer);
    }

    private RmaOperation start(
            Target target, int kind, Data origin, Data result, @Nullable Update update, TargetBuffer buffer) {
        long bytes = kind == RmaProtocol.PUT ? origin.bytes() : buffer.bytes();
        RmaOperation operation = new RmaOperation(state, target.rank, kind, origin, result, update, buffer, bytes);
        engine.enter();
        try {
            target.throttle();
            AddressRange within = directory == null ? target.range : directory.find(target.rank, buffer.lowest());
            checkOpen(target);
            target.start(operation, within);
            state.checkNotFailed();
            return operation;
        } finally {
            engine.exit();
        }
    }

    /** Returns the memory in which the processor can update the long at that displacement now, if there is any. */
    private @Nullable MappedMemory wordOf(int rank, long displacement) {
        Target target = openTarget(rank);
        return target != null && !target.busy && BoundsCheck.holdsWord(target, displacement) ? target.mapped : null;
    }

    private void checkOpen(Target target) {
        state.checkNotFailed();
        state.checkPresent(target.rank);
        if (!target.open) {
            throw new TuttiException("Rank " + state.rank + " has no epoch open to rank " + target.rank
                    + " of the window. Call fence, start, lock or lockAll first.");
        }
    }

    private Request request(@Nullable RmaOperation operation) {
        return new OperationRequest(engine, operation != null ? operation : RmaOperation.probe(state, state.rank));
    }

    private static TuttiException freed(IllegalStateException e) {
        return new TuttiException("The window was closed during an access, or the arena of a buffer is.", e);
    }
}
