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
    /** A request that waits for the bytes of a transfer up to an offset. */
    private record Question(RmaOperation transfer, long end, int cost) {}

    private final WindowState fate;
    private final SendRetries pump;
    private final ActiveMessagePort port;
    private final int target;
    private final IntrusiveList<RmaOperation> queued = new IntrusiveList<>();
    private final IntrusiveList<RmaOperation> asked = new IntrusiveList<>();
    private final Queue<Question> questions = new ArrayDeque<>(0);
    private int budget = RmaProtocol.REPLY_BUDGET;

    /** The numbers of the last transfer, of the last that has a reply, and of the last that is known to be done. */
    private long last;

    private long lastAsked;
    private long confirmed;

    OutgoingRequests(WindowState fate, SendRetries pump, int target) {
        this.fate = fate;
        this.pump = pump;
        this.target = target;
        port = fate.port;
    }

    void add(RmaOperation transfer) {
        last = transfer.number;
        if (transfer.hasReply()) {
            lastAsked = last;
        }
        queued.add(transfer);
        pump.push(this);
    }

    /** Returns whether no reply will tell that the last transfer is done. */
    boolean needsProbe() {
        return lastAsked < last;
    }

    /** Returns whether the transfers up to that number have ended. */
    boolean haveEnded(long number) {
        return RmaOperation.arePast(queued, number) && RmaOperation.arePast(asked, number);
    }

    /** Returns whether they are also done at the target. */
    boolean areDone(long number) {
        return confirmed >= Math.min(number, last);
    }

    void abort(TuttiException cause) {
        questions.clear();
        asked.snapshot().forEach(transfer -> transfer.finish(cause));
        queued.snapshot().forEach(transfer -> transfer.finish(cause));
    }

    void reply(MemorySegment memory, long at, int bytes) {
        Question question = questions.element();
        RmaOperation transfer = question.transfer();
        RmaProtocol.require(bytes <= question.end() - transfer.received, "it is longer than was asked for");
        transfer.result.unpack(transfer.received, memory, at, bytes);
        transfer.received += bytes;
        if (transfer.received == question.end()) {
            budget += questions.remove().cost();
            if (transfer.received == transfer.bytes) {
                confirmed = transfer.number;
                transfer.finish(null);
            }
        }
    }

    @Override
    public boolean push() {
        for (RmaOperation transfer = queued.first(); transfer != null; transfer = queued.first()) {
            if (!sendNext(transfer)) {
                return false;
            }
            fate.engine.noteEvent();
            if (transfer.sent == transfer.bytes) {
                if (transfer.hasReply()) {
                    asked.add(transfer);
                } else {
                    transfer.finish(null);
                }
            }
        }
        return true;
    }

    private boolean sendNext(RmaOperation transfer) {
        Stripes stripes = nextStripes(transfer);
        Update update = transfer.update;
        int cost = transfer.hasReply() ? RmaProtocol.cost(transfer.kind, stripes) : 0;
        long operands = update != null
                ? update.operandBytes(stripes.bytes())
                : transfer.kind == RmaProtocol.PUT ? stripes.bytes() : 0;
        long at = cost > budget ? Endpoint.FULL : port.claim(target, stripes.encodedBytes() + (int) operands);
        if (at == Endpoint.FULL) {
            return false;
        }
        MemorySegment memory = port.memory(target);
        stripes.write(memory, at);
        at += stripes.encodedBytes();
        if (operands > 0) {
            transfer.origin.pack(transfer.sent, memory, at, stripes.bytes());
        }
        if (update != null && update.compare() != null) {
            update.compare().pack(0, memory, at + stripes.bytes(), stripes.bytes());
        }
        port.commit(
                target,
                transfer.kind,
                update == null ? 0 : update.encode(),
                stripes.list().size());
        transfer.sent += stripes.bytes();
        if (transfer.hasReply()) {
            budget -= cost;
            questions.add(new Question(transfer, transfer.sent, cost));
        }
        return true;
    }

    private Stripes nextStripes(RmaOperation transfer) {
        TargetBuffer place = transfer.place;
        int payload = port.maxPayload(target);
        int most =
                place.type().isContiguous(place.count()) ? 1 : Math.min(Stripes.MOST, payload / 2 / Stripes.BYTES_EACH);
        long limit = transfer.bytes - transfer.sent;
        if (transfer.kind != RmaProtocol.GET) {
            limit = Math.min(limit, payload - most * Stripes.BYTES_EACH);
        }
        if (transfer.update == null) {
            return Stripes.of(place, transfer.sent, limit, most);
        }
        Stripes stripes = Stripes.of(place, transfer.sent, Math.min(limit, RmaProtocol.MOST_OPERANDS), most);
        long partial = stripes.bytes() % transfer.update.unit();
        return partial == 0 ? stripes : Stripes.of(place, transfer.sent, stripes.bytes() - partial, most);
    }
}
