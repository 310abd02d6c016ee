package dev.tutti.runtime.pointtopoint;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.PointToPoint;
import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.call.OperationNames;
import dev.tutti.datatype.CodecSignature;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Primitives;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.CallCounters;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's standard and synchronous sends, its receives and its probes. The communicator inherits them, which
 * saves a delegating method on the way of each call.
 */
public abstract class PointToPointCalls implements PointToPoint {
    static final String DATA = "data";
    static final String TAG = "tag";

    private static final long OVERLAPPED_BYTES = 64 << 10;

    protected final CommunicatorState state;
    protected final ProgressEngine engine;
    protected final Members members;

    private final MatchingContext matching;
    private final int firstTarget;
    private final int targets;

    PointToPointCalls(CommunicatorState state) {
        this.state = state;
        engine = state.engine();
        members = state.members();
        matching = members.matching();
        firstTarget = members.firstTarget();
        targets = matching.peers() - firstTarget;
    }

    @Override
    public final void send(Data data, int destination, int tag) {
        send(data, destination, tag, false);
    }

    @Override
    public final void ssend(Data data, int destination, int tag) {
        send(data, destination, tag, true);
    }

    @Override
    public final Request isend(Data data, int destination, int tag) {
        return isend(data, destination, tag, false);
    }

    @Override
    public final Request issend(Data data, int destination, int tag) {
        return isend(data, destination, tag, true);
    }

    @Override
    @NotInlined
    public final Status recv(Data data, int source, int tag) {
        UserReceive receive = newReceive(data, DATA, source, tag, TAG);
        engine.enter();
        try {
            start(receive, source, tag);
            receive.await();
            return receive.status();
        } finally {
            engine.exit();
        }
    }

    @Override
    @NotInlined
    public final Request irecv(Data data, int source, int tag) {
        UserReceive receive = newReceive(requireShared(data), DATA, source, tag, TAG);
        engine.enter();
        try {
            start(receive, source, tag);
            overlapIfLong(receive, data);
            return new OperationRequest(engine, receive);
        } finally {
            engine.exit();
        }
    }

    @Override
    @NotInlined
    public final Status sendrecv(Data send, int destination, int sendTag, Data receive, int source, int receiveTag) {
        Send outgoing = newSend(send, "send", destination, sendTag, "sendTag");
        UserReceive incoming = newReceive(receive, "receive", source, receiveTag, "receiveTag");
        if (destination != NULL_RANK && source != NULL_RANK && send.overlaps(receive)) {
            throw new BadArgumentException("receive", "overlaps send. Give separate memory.");
        }
        return exchange(outgoing, destination, sendTag, incoming, source, receiveTag);
    }

    final Status exchange(
            Send outgoing, int destination, int sendTag, UserReceive incoming, int source, int receiveTag) {
        engine.enter();
        try {
            start(incoming, source, receiveTag);
            start(outgoing, destination, sendTag, false);
            outgoing.await();
            incoming.await();
            return incoming.status();
        } catch (TuttiException e) {
            incoming.abort(e);
            throw e;
        } finally {
            engine.exit();
        }
    }

    @Override
    public final Status probe(int source, int tag) {
        return probeWith(source, tag, true, this::statusOf).orElseThrow();
    }

    @Override
    public final Optional<Status> iprobe(int source, int tag) {
        return probeWith(source, tag, false, this::statusOf);
    }

    @Override
    public final int primitivesOf(Status probed) {
        return probeWith(
                        probed.source(),
                        probed.tag(),
                        false,
                        unexpected -> unexpected == null ? 0 : Primitives.set(unexpected.signature()))
                .orElse(0);
    }

    @Override
    public final Message mprobe(int source, int tag) {
        return probeWith(source, tag, true, this::setAside).orElseThrow();
    }

    @Override
    public final Optional<Message> improbe(int source, int tag) {
        return probeWith(source, tag, false, this::setAside);
    }

    /** Wakes the progress thread for a long message. A short one takes less time than the wake-up. */
    static void overlapIfLong(AsyncOperation<?> operation, Data data) {
        if (data.bytes() >= OVERLAPPED_BYTES) {
            operation.continueInBackground();
        }
    }

    static Data requireShared(Data data) {
        if (data != null && data.isConfined()) {
            throw OperationRequest.confined(DATA);
        }
        return data;
    }

    @NotInlined
    final UserReceive newReceive(Data data, String argument, int source, int tag, String tagArgument) {
        checkGiven(data, argument);
        if (data.isReadOnly() && data.bytes() > 0) {
            throw new BadArgumentException(argument, "is read-only, and cannot receive.");
        }
        if (data.overlapsItself()) {
            throw new BadArgumentException(
                    argument, "overlaps itself, and cannot receive. Give each element its own place.");
        }
        checkSource(source, tag, tagArgument);
        return new UserReceive(engine, members, data, argument, source);
    }

    @NotInlined
    private void send(Data data, int destination, int tag, boolean synchronous) {
        Send send = newSend(data, DATA, destination, tag, TAG);
        engine.enter();
        try {
            start(send, destination, tag, synchronous);
            send.await();
        } finally {
            engine.exit();
        }
    }

    @NotInlined
    private Request isend(Data data, int destination, int tag, boolean synchronous) {
        Send send = newSend(requireShared(data), DATA, destination, tag, TAG);
        engine.enter();
        try {
            Runnable guard = state.guard(data, destination, tag);
            start(send, destination, tag, synchronous);
            overlapIfLong(send, data);
            return new OperationRequest(engine, send).guardedBy(guard);
        } finally {
            engine.exit();
        }
    }

    @NotInlined
    final Send newSend(Data data, String argument, int destination, int tag, String tagArgument) {
        checkGiven(data, argument);
        checkRank(destination, "destination", ".");
        if (tag < 0) {
            throw new BadArgumentException(tagArgument, tag + " is negative.");
        }
        Send send = new Send(engine) {
            @Override
            public String describe() {
                return super.describe() + " on " + members.name();
            }

            @Override
            public void addDependencies(List<WaitDependency> dependencies) {
                dependencies.add(members.dependency(WaitDependency.Kind.SEND, destination(), 0));
            }
        };
        long bytes = data.bytes();
        send.setBuffer(data, 0, bytes, Primitives.withOrder(data, 0, bytes) | CodecSignature.inMessage(data.type()));
        return send;
    }

    final void start(Send send, int destination, int tag, boolean synchronous) {
        state.checkUsable();
        if (destination != NULL_RANK) {
            send.operation = count(OperationNames.SEND, send, destination, tag, send.length());
            matching.send(send, firstTarget + destination, 0, tag, synchronous);
        }
    }

    final void start(UserReceive receive, int source, int tag) {
        state.checkUsable();
        if (source != NULL_RANK) {
            receive.operation = count(OperationNames.RECV, receive, source, tag, 0);
            matching.receive(receive, peer(source), 0, tag);
        }
    }

    /**
     * Counts a call that is about to start, has its run observed if anything observes, and returns its index in the
     * counters. A probe has no run.
     */
    @NotInlined
    final int count(int operation, @Nullable AsyncOperation<?> run, int peer, int tag, long bytes) {
        int index = state.isSubgroup() ? CallCounters.UNREPORTED : operation;
        CallCounters counters = engine.counters;
        counters.calls[index]++;
        counters.bytes[index] += bytes;
        if (run != null && (counters.recordedJob != null || state.observers() != null)) {
            new ObservedCall(state, operation, peer, tag, bytes).endWith(run);
        }
        return index;
    }

    private @Nullable UnexpectedMessage awaitMessage(int source, int tag) {
        Probe probe = new Probe(state, peer(source), source, tag, count(OperationNames.PROBE, null, source, tag, 0));
        if (engine.counters.recordedJob == null && state.observers() == null) {
            return probe.find(true);
        }
        ObservedCall call = new ObservedCall(state, OperationNames.PROBE, source, tag, 0);
        UnexpectedMessage found = null;
        try {
            found = probe.find(true);
            return found;
        } finally {
            call.end(statusOf(found), found == null);
        }
    }

    /** Probes, and gives the message to {@code found}. That gets null if the source is the null rank. */
    private <T> Optional<T> probeWith(
            int source, int tag, boolean wait, Function<@Nullable UnexpectedMessage, T> found) {
        checkSource(source, tag, TAG);
        engine.enter();
        try {
            state.checkUsable();
            if (source == NULL_RANK) {
                return Optional.of(found.apply(null));
            }
            UnexpectedMessage unexpected = wait
                    ? awaitMessage(source, tag)
                    : new Probe(state, peer(source), source, tag, CallCounters.UNREPORTED).find(false);
            return unexpected == null ? Optional.empty() : Optional.of(found.apply(unexpected));
        } finally {
            engine.exit();
        }
    }

    private Status statusOf(@Nullable UnexpectedMessage unexpected) {
        return unexpected == null
                ? Status.EMPTY
                : new Status(members.sourceOf(unexpected.sender()), unexpected.tag(), unexpected.length());
    }

    private Message setAside(@Nullable UnexpectedMessage unexpected) {
        if (unexpected != null) {
            matching.setAside(unexpected);
        }
        return new ProbedMessage(this, unexpected, statusOf(unexpected));
    }

    private int peer(int source) {
        return source == ANY_SOURCE ? source : firstTarget + source;
    }

    final void checkSource(int source, int tag, String tagArgument) {
        if (source != ANY_SOURCE) {
            checkRank(source, "source", " or ANY_SOURCE.");
        }
        if (tag < 0 && tag != ANY_TAG) {
            throw new BadArgumentException(tagArgument, tag + " is negative, and not ANY_TAG.");
        }
    }

    private void checkRank(int rank, String argument, String ending) {
        if ((rank < 0 || rank >= targets) && rank != NULL_RANK) {
            throw noSuchRank(rank, argument, ending);
        }
    }

    private BadArgumentException noSuchRank(int rank, String argument, String ending) {
        return new BadArgumentException(
                argument, rank + " is not from 0 to " + (targets - 1) + ", nor NULL_RANK" + ending);
    }

    static void checkGiven(@Nullable Data data, String argument) {
        if (data == null) {
            throw new BadArgumentException(argument, "is missing. Data.empty() makes a message without contents.");
        }
    }
}
