package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;

/** This rank's accesses to one target by active messages. They leave, are applied and are answered in order. */
final class OutgoingRequests implements SendRetries.Source {
    /** A request whose reply is outstanding. The reply brings the operation's bytes up to the offset {@code end}. */
    private record PendingReply(RmaOperation operation, long end, int cost) {}

    private final WindowState state;
    private final SendRetries retries;
    private final ActiveMessagePort port;
    private final int target;
    private final IntrusiveList<RmaOperation> queued = new IntrusiveList<>();
    private final IntrusiveList<RmaOperation> asked = new IntrusiveList<>();
    private final Queue<PendingReply> pendingReplies = new ArrayDeque<>(0);
    private int budget = RmaProtocol.REPLY_BUDGET;

    /** The numbers of the last operation, of the last that has a reply, and of the last that is known to be done. */
    private long last;

    private long lastAsked;
    private long confirmed;

    OutgoingRequests(WindowState state, SendRetries retries, int target) {
        this.state = state;
        this.retries = retries;
        this.target = target;
        port = state.port;
    }

    void add(RmaOperation operation) {
        last = operation.number;
        if (operation.hasReply()) {
            lastAsked = last;
        }
        queued.add(operation);
        retries.push(this);
    }

    /**
     * Returns whether the last operation has no reply, so that a flush must send an empty get to learn that it is done.
     */
    boolean needsProbe() {
        return lastAsked < last;
    }

    /** Returns whether the operations up to that number have ended. */
    boolean haveEnded(long number) {
        return RmaOperation.noneLeftUpTo(queued, number) && RmaOperation.noneLeftUpTo(asked, number);
    }

    /** Returns whether they are also done at the target. */
    boolean areDone(long number) {
        return confirmed >= Math.min(number, last);
    }

    void abort(TuttiException cause) {
        pendingReplies.clear();
        asked.snapshot().forEach(operation -> operation.finish(cause));
        queued.snapshot().forEach(operation -> operation.finish(cause));
    }

    void reply(MemorySegment memory, long at, int bytes) {
        PendingReply request = pendingReplies.element();
        RmaOperation operation = request.operation();
        RmaProtocol.require(bytes <= request.end() - operation.received, "it is longer than was asked for");
        operation.result.unpack(operation.received, memory, at, bytes);
        operation.received += bytes;
        if (operation.received == request.end()) {
            budget += pendingReplies.remove().cost();
            if (operation.received == operation.bytes) {
                confirmed = operation.number;
                operation.finish(null);
            }
        }
    }

    @Override
    public boolean push() {
        for (RmaOperation operation = queued.first(); operation != null; operation = queued.first()) {
            if (!sendNext(operation)) {
                return false;
            }
            state.engine.noteEvent();
            if (operation.sent == operation.bytes) {
                if (operation.hasReply()) {
                    asked.add(operation);
                } else {
                    operation.finish(null);
                }
            }
        }
        return true;
    }

    private boolean sendNext(RmaOperation operation) {
        Stripes stripes = nextStripes(operation);
        Update update = operation.update;
        int cost = operation.hasReply() ? RmaProtocol.cost(operation.kind, stripes) : 0;
        long operands = update != null
                ? update.operandBytes(stripes.bytes())
                : operation.kind == RmaProtocol.PUT ? stripes.bytes() : 0;
        long at = cost > budget ? Endpoint.FULL : port.claim(target, stripes.encodedBytes() + (int) operands);
        if (at == Endpoint.FULL) {
            return false;
        }
        MemorySegment memory = port.memory(target);
        stripes.write(memory, at);
        at += stripes.encodedBytes();
        if (operands > 0) {
            operation.origin.pack(operation.sent, memory, at, stripes.bytes());
        }
        if (update != null && update.compare() != null) {
            update.compare().pack(0, memory, at + stripes.bytes(), stripes.bytes());
        }
        port.commit(
                target,
                operation.kind,
                update == null ? 0 : update.encode(),
                stripes.list().size());
        operation.sent += stripes.bytes();
        if (operation.hasReply()) {
            budget -= cost;
            pendingReplies.add(new PendingReply(operation, operation.sent, cost));
        }
        return true;
    }

    private Stripes nextStripes(RmaOperation operation) {
        TargetBuffer buffer = operation.buffer;
        int payload = port.maxPayload(target);
        int most = buffer.type().isContiguous(buffer.count())
                ? 1
                : Math.min(Stripes.MOST, payload / 2 / Stripes.BYTES_EACH);
        long limit = operation.bytes - operation.sent;
        if (operation.kind != RmaProtocol.GET) {
            limit = Math.min(limit, payload - most * Stripes.BYTES_EACH);
        }
        if (operation.update == null) {
            return Stripes.of(buffer, operation.sent, limit, most);
        }
        Stripes stripes = Stripes.of(buffer, operation.sent, Math.min(limit, RmaProtocol.MOST_OPERANDS), most);
        long partial = stripes.bytes() % operation.update.unit();
        return partial == 0 ? stripes : Stripes.of(buffer, operation.sent, stripes.bytes() - partial, most);
    }
}
