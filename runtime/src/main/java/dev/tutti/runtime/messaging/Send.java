package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.transport.RemoteMemory;
import org.jspecify.annotations.Nullable;

/** A message on its way out. */
public class Send extends MessageOperation<Send> {
    enum Stage {
        /** Nothing has left yet. */
        NEW,
        /** Its offer has left, and waits for an answer. */
        OFFERED,
        /** It was cancelled: nothing had left, or its offer was given back. */
        CANCELLED,
        /** Its receiver has asked for its bytes. */
        CLEARED,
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
    boolean small;

    /** Whether its offer counts against the {@link RtsWindow}'s bound. */
    boolean counted;

    /** Whether the peer was told where to read it. */
    boolean exposed;

    /** What the transport gave for that, until it is taken back. */
    long key = RemoteMemory.NO_KEY;

    /** Whether the peer has yet to say if it gives the offer back. */
    boolean recalling;

    /** The only thread that can read its memory, if that is confined. */
    @Nullable
    Thread owner;

    @Nullable
    Outbound route;

    int destination;

    public Send(ProgressEngine engine) {
        super(engine);
    }

    /** Says what to send. */
    public final void of(Data source, long packedOffset, long packedLength, long messageSignature) {
        data = source;
        offset = packedOffset;
        length = packedLength;
        signature = messageSignature;
        owner = source.isConfined() ? Thread.currentThread() : null;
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
        if (!ready() && stage == Stage.OFFERED && route != null) {
            recalling = true;
            route.control(Frame.RECALL, id, 0);
            engine.await(new Recall(this));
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

    /** The wait for the receiver to give an offer back, or to keep it. */
    private record Recall(Send send) implements Awaited {
        @Override
        public boolean ready() {
            return send.ready() || send.stage != Stage.OFFERED || !send.recalling;
        }

        @Override
        public String describe() {
            return "rank " + send.destination + " to answer the cancelling of a send";
        }
    }
}
