package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.transport.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** A send request, from when it is started until its buffer may be used again. */
public class Send extends MessageOperation<Send> {
    enum Stage {
        /** Nothing has left yet. */
        NEW,
        /** Its RTS has left, and waits for a reply. */
        RTS_SENT,
        /** It was cancelled: nothing had left, or the receiver has dropped its RTS. */
        CANCELLED,
        /** Its receiver has asked for its bytes. */
        CTS_RECEIVED,
        /** Its first frame has left. */
        STREAMING
    }

    Data data = Data.empty();
    long offset;
    long length;
    int tag;
    long signature;
    boolean eager;
    Stage stage = Stage.NEW;
    long id;
    long sent;

    /** Whether it would be eager if there were credit. */
    boolean eagerSized;

    /** Whether it holds a place in the {@link RtsWindow}. */
    boolean inRtsWindow;

    /** Whether its RTS gave the buffer's address, for a single copy. */
    boolean exposed;

    /** The transport's remote key for the buffer, until that is given back. */
    long key = RemoteMemory.NO_KEY;

    /** Whether a CANCEL has been sent and not yet answered. */
    boolean cancelPending;

    /** The only thread that can read its memory, if that is confined. */
    @Nullable
    Thread owner;

    @Nullable
    Outbound route;

    int destination;

    public Send(ProgressEngine engine) {
        super(engine);
    }

    public final void setBuffer(Data source, long packedOffset, long packedLength, long messageSignature) {
        data = source;
        offset = packedOffset;
        length = packedLength;
        signature = messageSignature;
        owner = source.isConfined() ? Thread.currentThread() : null;
    }

    public final long length() {
        return length;
    }

    /** Returns the peer in its communicator that it goes to. */
    public final int destination() {
        return destination;
    }

    @Override
    public final void abort(TuttiException cause) {
        if (!ready() && route != null) {
            route.abandon(this);
            finish(cause);
        }
    }

    @Override
    public final boolean cancel() {
        if (!ready() && stage == Stage.RTS_SENT && route != null) {
            cancelPending = true;
            route.control(Frame.CANCEL, id, 0);
            engine.await(new CancelReply(this));
            return stage == Stage.CANCELLED;
        }
        if (ready() || stage != Stage.NEW || route == null) {
            return false;
        }
        route.abandon(this);
        stage = Stage.CANCELLED;
        finish(null);
        return true;
    }

    @Override
    public final boolean isCancelled() {
        return stage == Stage.CANCELLED;
    }

    @Override
    public String describe() {
        return "rank " + destination + " to receive " + length + " B with tag " + tag;
    }

    void restart() {
        begin();
        stage = Stage.NEW;
        sent = 0;
        exposed = false;
    }

    final void finish(@Nullable TuttiException cause) {
        if (key != RemoteMemory.NO_KEY && route != null) {
            route.conceal(this);
        }
        data = Data.empty();
        end(cause);
    }

    /** The wait for the receiver's reply to a CANCEL. */
    private record CancelReply(Send send) implements Awaited {
        @Override
        public boolean ready() {
            return send.ready() || send.stage != Stage.RTS_SENT || !send.cancelPending;
        }

        @Override
        public String describe() {
            return "rank " + send.destination + " to answer the cancelling of a send";
        }
    }
}
