package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.matching.Arrival;
import dev.tutti.runtime.request.OperationRequest;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside; the null rank's has no arrival. */
final class ProbedMessage implements Message {
    private final Messenger messenger;
    private final @Nullable Arrival arrival;
    private final Status status;
    private boolean received;

    ProbedMessage(Messenger messenger, @Nullable Arrival arrival, Status status) {
        this.messenger = messenger;
        this.arrival = arrival;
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
            if (arrival != null) {
                messenger.members.space().receive(receive, arrival);
            }
            return new OperationRequest(messenger.engine, receive);
        } finally {
            messenger.engine.exit();
        }
    }
}
