package dev.tutti.runtime.pointtopoint;

import dev.tutti.Status;
import dev.tutti.call.OperationNames;
import dev.tutti.coll.MessageObserver;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.metrics.PointToPointEvent;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.slf4j.LoggerFactory;

/** Shows one point-to-point call, from its start to its end, to the modules' observers and to Flight Recorder. */
final class ObservedCall {
    private final List<MessageObserver.EndListener> listeners = new ArrayList<>(2);
    private final Status atStart;

    ObservedCall(CommunicatorState communicator, int operation, int peer, int tag, long bytes) {
        atStart = new Status(peer, tag, bytes);
        String job = communicator.engine().counters.recordedJob;
        if (job != null && !communicator.isSubgroup()) {
            beginEvent(job, communicator.members(), operation);
        }
        MessageObserver.Call call = switch (operation) {
            case OperationNames.SEND -> MessageObserver.Call.SEND;
            case OperationNames.RECV -> MessageObserver.Call.RECV;
            default -> MessageObserver.Call.PROBE;
        };
        for (MessageObserver observer :
                Objects.requireNonNullElse(communicator.observers(), List.<MessageObserver>of())) {
            try {
                listeners.add(observer.started(call, peer, tag, bytes));
            } catch (RuntimeException e) {
                warn(e);
            }
        }
    }

    void endWith(AsyncOperation<?> run) {
        run.observe(() -> end(run.status(), run.failure() != null));
    }

    /** The status is {@link Status#EMPTY} for a send, and for a call that has met no message. */
    void end(Status status, boolean failed) {
        for (MessageObserver.EndListener listener : listeners) {
            try {
                listener.ended(status.source() < 0 ? atStart : status, failed);
            } catch (RuntimeException e) {
                warn(e);
            }
        }
    }

    private void beginEvent(String job, Members members, int operation) {
        PointToPointEvent event = new PointToPointEvent();
        if (event.isEnabled()) {
            event.begin();
            listeners.add((message, failed) -> {
                event.peer = message.source();
                event.tag = message.tag();
                int rank = members.number(members.rank());
                event.commit(job, rank, OperationNames.of(operation), message.bytes(), members.commonName(), failed);
            });
        }
    }

    // A call may end while a transport delivers, and an exception there would lose frames.
    private static void warn(RuntimeException e) {
        LoggerFactory.getLogger(ObservedCall.class).warn("A coll module's observer of messages failed.", e);
    }
}
