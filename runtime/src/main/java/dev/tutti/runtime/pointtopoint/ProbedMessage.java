package dev.tutti.runtime.pointtopoint;

import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.call.OperationNames;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.request.OperationRequest;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside. For a probe of the null rank, {@code unexpected} is null. */
final class ProbedMessage implements Message {
    private final PointToPointCalls calls;
    private final @Nullable UnexpectedMessage unexpected;
    private final Status status;
    private boolean received;

    ProbedMessage(PointToPointCalls calls, @Nullable UnexpectedMessage unexpected, Status status) {
        this.calls = calls;
        this.unexpected = unexpected;
        this.status = status;
    }

    @Override
    public Status status() {
        return status;
    }

    @Override
    public Status recv(Data data) {
        return start(data).await();
    }

    @Override
    public Request irecv(Data data) {
        return start(PointToPointCalls.requireShared(data));
    }

    private Request start(Data data) {
        UserReceive receive = calls.newReceive(data, "data", status.source(), status.tag(), "tag");
        calls.engine.enter();
        try {
            calls.state.checkUsable();
            if (received) {
                throw new TuttiException("The message has been received already.");
            }
            received = true;
            if (unexpected != null) {
                receive.operation = calls.count(OperationNames.RECV, receive, status.source(), status.tag(), 0);
                calls.members.matching().receive(receive, unexpected);
            }
            return new OperationRequest(calls.engine, receive);
        } finally {
            calls.engine.exit();
        }
    }
}
