package dev.tutti.runtime.pointtopoint;

import dev.tutti.Data;
import dev.tutti.Request;
import dev.tutti.TuttiException;
import dev.tutti.ValueRequest;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.spi.IncomingValue;
import org.jspecify.annotations.Nullable;

/** A receive that gets its buffer only when a message matches, and so takes one of any length. */
final class ValueReceive extends UserReceive {
    private final IncomingValue<Data, ?> value;

    private ValueReceive(PointToPointCalls calls, IncomingValue<Data, ?> value, int source) {
        super(calls.engine, calls.members, Data.empty(), PointToPointCalls.DATA, source);
        this.value = value;
    }

    /** Starts one, and returns its {@link ValueRequest}. */
    static Request start(PointToPointCalls calls, IncomingValue<Data, ?> value, int source, int tag) {
        calls.checkSource(source, tag, PointToPointCalls.TAG);
        ValueReceive receive = new ValueReceive(calls, value, source);
        calls.engine.enter();
        try {
            calls.start(receive, source, tag);
            PointToPointCalls.overlapIfLong(receive, receive.data);
            return new Handle<>(receive, value);
        } finally {
            calls.engine.exit();
        }
    }

    @Override
    protected @Nullable TuttiException checkEnvelope(long messageLength, long signature) {
        try {
            setBuffer(value.allocate(messageLength), 0, false);
        } catch (TuttiException | OutOfMemoryError e) {
            // A transport is delivering, and an exception there would lose frames.
            return Failures.of(e, "The heap has no room for a value of " + messageLength + " B");
        }
        return super.checkEnvelope(messageLength, signature);
    }

    private static final class Handle<T> extends OperationRequest implements ValueRequest<T> {
        private final IncomingValue<Data, T> incoming;

        Handle(ValueReceive receive, IncomingValue<Data, T> incoming) {
            super(receive.engine, receive);
            this.incoming = incoming;
        }

        @Override
        public T value() {
            int source = await().source();
            if (isCancelled()) {
                throw new TuttiException("The receive was cancelled, and has no value.");
            }
            return incoming.decode(source);
        }
    }
}
