package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.request.OperationRequest;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside; the null rank's has none. */
final class ProbedMessage implements Message {
    private final Messenger messenger;
    private final @Nullable UnexpectedMessage unexpected;
    private final Status status;
    private boolean received;

    ProbedMessage(Messenger messenger, @Nullable UnexpectedMessage unexpected, Status status) {
        this.messenger = messenger;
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
        return start(Messenger.shared(data));
    }

    private Request start(Data data) {
        ProgramReceive receive = messenger.newReceive(data, "data", status.source(), status.tag(), "tag");
        messenger.engine.enter();
        try {
            messenger.checkUsable();
            if (received) {
                throw new TuttiException("The message has been received already.");
            }
            received = true;
            if (unexpected != null) {
                messenger.members.matching().receive(receive, unexpected);
            }
            return new OperationRequest(messenger.engine, receive);
        } finally {
            messenger.engine.exit();
        }
    }
}
