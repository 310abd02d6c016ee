package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A receive request, from when it is posted until the last byte of its message is in place. */
public abstract class Receive extends MessageOperation<Receive> {
    protected Data data = Data.empty();
    protected long offset;

    /** The matched message's length; how much of it is in place; and its tag and its sender's rank in the job. */
    protected long length;

    protected long received;
    protected int tag;
    protected int sender;

    /** Its place among all posted receives, which decides between a wildcard and a receive that names its source. */
    long order;

    long rtsId;
    boolean matched;
    private boolean cancelled;

    @Nullable
    Inbound route;

    /** The only thread that can write its memory, if that is confined. */
    private @Nullable Thread owner;

    /** The fragments that another thread took from the transport, for the owner to place. */
    private @Nullable ArrayDeque<byte[]> deferredFragments;

    protected Receive(ProgressEngine engine) {
        super(engine);
    }

    /** Returns why the matched message cannot be received, or null if it can. */
    protected abstract @Nullable TuttiException checkEnvelope(long messageLength, long signature);

    /** Copies the next fragment into the buffer. */
    protected void place(PackedBuffer buffer, long at, int bytes) {
        buffer.get(at, data, offset + received, bytes);
    }

    /** Returns the memory that the whole message could be read straight into. */
    protected Optional<MemorySegment> directTarget() {
        return isOnOtherThread() ? Optional.empty() : data.nativeSegment(offset, length);
    }

    protected final void setBuffer(Data target, long packedOffset, boolean confined) {
        data = target;
        offset = packedOffset;
        owner = confined ? Thread.currentThread() : null;
    }

    @Override
    public final void abort(TuttiException cause) {
        if (!ready()) {
            if (route != null) {
                route.abandon(this);
            }
            finish(cause);
        }
    }

    @Override
    public final boolean cancel() {
        if (ready() || matched) {
            return false;
        }
        cancelled = true;
        finish(null);
        return true;
    }

    @Override
    public final boolean isCancelled() {
        return cancelled && !matched && ready() && failure() == null;
    }

    protected final boolean isMatched() {
        return matched;
    }

    final void restart(long wantedContext, int wantedTag) {
        begin();
        context = wantedContext;
        tag = wantedTag;
        matched = false;
        received = 0;
        route = null;
    }

    /** Takes a message's envelope, and returns whether its bytes are wanted. */
    @NotInlined
    final boolean match(Inbound from, int messageTag, long messageLength, long signature) {
        unlink();
        matched = true;
        route = from;
        sender = from.peer();
        tag = messageTag;
        length = messageLength;
        TuttiException mismatch = checkEnvelope(messageLength, signature);
        if (mismatch != null) {
            finish(mismatch);
        }
        return mismatch == null;
    }

    /** Takes the next fragment, and returns false if it was kept for the owner to {@link #placeDeferred}. */
    @NotInlined
    final boolean accept(PackedBuffer buffer, long at, int bytes) {
        if (owner != null && (isOnOtherThread() || deferredFragments != null)) {
            if (deferredFragments == null) {
                deferredFragments = new ArrayDeque<>();
            }
            deferredFragments.add(buffer.segment().asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE));
            return false;
        }
        try {
            place(buffer, at, bytes);
        } catch (RuntimeException | Error e) {
            abort(Failures.of(e, "A receive failed"));
            return true;
        }
        received += bytes;
        if (received == length) {
            finish(null);
        }
        return true;
    }

    /** Takes bytes from the heap. They pass through a native buffer, so that {@link #place} sees one kind of memory. */
    @NotInlined
    final void accept(byte[] stored, int bytes, PackedBuffer bounce) {
        Data source = Data.of(stored);
        int room = (int) bounce.segment().byteSize();
        int done = 0;
        do {
            int piece = Math.min(room, bytes - done);
            bounce.put(0, source, done, piece);
            boolean _ = accept(bounce, 0, piece);
            done += piece;
        } while (done < bytes && !ready());
    }

    /** Places the deferred fragments, and returns false if this thread is not their owner. */
    final boolean placeDeferred(PackedBuffer bounce) {
        ArrayDeque<byte[]> pieces = deferredFragments;
        if (pieces != null && isOnOtherThread()) {
            return false;
        }
        deferredFragments = null;
        while (pieces != null && !pieces.isEmpty() && !ready()) {
            byte[] piece = pieces.remove();
            accept(piece, piece.length, bounce);
        }
        return true;
    }

    final void finish(@Nullable TuttiException cause) {
        data = Data.empty();
        deferredFragments = null;
        end(cause);
    }

    private boolean isOnOtherThread() {
        return owner != null && owner != Thread.currentThread();
    }
}
