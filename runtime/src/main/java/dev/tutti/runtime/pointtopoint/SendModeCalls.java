package dev.tutti.runtime.pointtopoint;

import dev.tutti.Data;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.SendMode;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.BufferedSends;
import dev.tutti.runtime.messaging.Primitives;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.runtime.request.RestartableRequest;
import dev.tutti.spi.IncomingValue;
import dev.tutti.spi.ValueTransfers;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls that build on the plain point-to-point ones: send modes, persistent requests, sendrecvReplace, and the
 * transfers of values.
 */
public abstract class SendModeCalls extends PointToPointCalls implements ValueTransfers<Data, Request> {
    private final BufferedSends buffered;

    protected SendModeCalls(CommunicatorState state, BufferedSends buffered) {
        super(state);
        this.buffered = buffered;
    }

    @Override
    public final void send(Data data, int destination, int tag, SendMode mode) {
        switch (mode) {
            case STANDARD, READY -> send(data, destination, tag);
            case SYNCHRONOUS -> ssend(data, destination, tag);
            case BUFFERED -> isend(data, destination, tag, mode).await();
        }
    }

    @Override
    public final Request isend(Data data, int destination, int tag, SendMode mode) {
        Send send = newSend(mode == SendMode.BUFFERED ? data : requireShared(data), DATA, destination, tag, TAG);
        engine.enter();
        try {
            Runnable guard = guard(data, destination, tag, mode);
            start(send, data, destination, tag, mode);
            return new OperationRequest(engine, send).guardedBy(guard);
        } finally {
            engine.exit();
        }
    }

    @Override
    public final PersistentRequest persistentSend(Data data, int destination, int tag, SendMode mode) {
        Send send = newSend(requireShared(data), DATA, destination, tag, TAG);
        return restartable(
                send, () -> start(send, data, destination, tag, mode), () -> guard(data, destination, tag, mode));
    }

    @Override
    public final PersistentRequest persistentRecv(Data data, int source, int tag) {
        UserReceive receive = newReceive(requireShared(data), DATA, source, tag, TAG);
        return restartable(
                receive,
                () -> {
                    receive.resetBuffer(data);
                    start(receive, source, tag);
                    overlapIfLong(receive, data);
                },
                () -> null);
    }

    @Override
    public final Status sendrecvReplace(Data data, int destination, int sendTag, int source, int receiveTag) {
        checkGiven(data, DATA);
        Data copy = BufferedSends.copy(data);
        Send outgoing = newSend(copy, "send", destination, sendTag, "sendTag");
        // The copy is plain bytes, which would match any receive.
        outgoing.setBuffer(copy, 0, data.bytes(), Primitives.withOrder(data, 0, data.bytes()));
        UserReceive incoming = newReceive(data, "receive", source, receiveTag, "receiveTag");
        return exchange(outgoing, destination, sendTag, incoming, source, receiveTag);
    }

    @Override
    public final Request receiveValue(IncomingValue<Data, ?> value, int source, int tag) {
        return ValueReceive.start(this, value, source, tag);
    }

    @Override
    public final long exchangeMessages(
            boolean shuffle, Map<Integer, Data> messages, int codecSignature, Inbox<Data> inbox, long vote) {
        engine.enter();
        try {
            state.checkUsable();
            return state.collectives().exchange(shuffle, messages, codecSignature, inbox, vote);
        } finally {
            engine.exit();
        }
    }

    /** In buffered mode a copy is sent instead, and {@code send} is never started, so its request has ended at once. */
    private void start(Send send, Data data, int destination, int tag, SendMode mode) {
        if (mode == SendMode.BUFFERED) {
            Send copy = buffered.sendOf(data);
            start(copy, destination, tag, false);
            overlapIfLong(copy, data);
        } else {
            send.setBuffer(data, 0, data.bytes(), Primitives.withOrder(data, 0, data.bytes()));
            start(send, destination, tag, mode == SendMode.SYNCHRONOUS);
            overlapIfLong(send, data);
        }
    }

    private @Nullable Runnable guard(Data data, int destination, int tag, SendMode mode) {
        return mode == SendMode.BUFFERED ? null : state.guard(data, destination, tag);
    }

    private PersistentRequest restartable(
            AsyncOperation<?> operation, Runnable start, Supplier<@Nullable Runnable> guard) {
        var request = new Object() {
            boolean closed;
        };
        Runnable restart = () -> {
            if (request.closed) {
                throw new TuttiException("The persistent request is closed.");
            }
            if (!operation.ready()) {
                throw new TuttiException("The persistent request is still running. Await it before starting it again.");
            }
            start.run();
        };
        return new RestartableRequest(
                engine,
                operation,
                restart,
                () -> {
                    request.closed = true;
                    operation.abort(new TuttiException("A persistent request was closed while it ran."));
                },
                guard);
    }
}
