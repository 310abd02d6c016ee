package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;

/** This rank's accesses to one target by active messages. They leave, are applied and are answered in order. */
final class Requests implements Pump.Source {
    /** A request that waits for the bytes of a transfer up to an offset. */
    private record Question(Transfer transfer, long end, int cost) {}

    private final Fate fate;
    private final Pump pump;
    private final ActiveMessagePort port;
    private final int target;
    private final IntrusiveList<Transfer> queued = new IntrusiveList<>();
    private final IntrusiveList<Transfer> asked = new IntrusiveList<>();
    private final Queue<Question> questions = new ArrayDeque<>(0);
    private int budget = Protocol.REPLY_BUDGET;

    /** The numbers of the last transfer, of the last that has a reply, and of the last that is known to be done. */
    private long last;

    private long lastAsked;
    private long confirmed;

    Requests(Fate fate, Pump pump, int target) {
        this.fate = fate;
        this.pump = pump;
        this.target = target;
        port = fate.port;
    }

    void add(Transfer transfer) {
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
        return Transfer.arePast(queued, number) && Transfer.arePast(asked, number);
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
        Transfer transfer = question.transfer();
        Protocol.require(bytes <= question.end() - transfer.received, "it is longer than was asked for");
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
        for (Transfer transfer = queued.first(); transfer != null; transfer = queued.first()) {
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

    private boolean sendNext(Transfer transfer) {
        Stripes stripes = nextStripes(transfer);
        Update update = transfer.update;
        int cost = transfer.hasReply() ? Protocol.cost(transfer.kind, stripes) : 0;
        long operands = update != null
                ? update.operandBytes(stripes.bytes())
                : transfer.kind == Protocol.PUT ? stripes.bytes() : 0;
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

    private Stripes nextStripes(Transfer transfer) {
        Place place = transfer.place;
        int payload = port.maxPayload(target);
        int most =
                place.type().isContiguous(place.count()) ? 1 : Math.min(Stripes.MOST, payload / 2 / Stripes.BYTES_EACH);
        long limit = transfer.bytes - transfer.sent;
        if (transfer.kind != Protocol.GET) {
            limit = Math.min(limit, payload - most * Stripes.BYTES_EACH);
        }
        if (transfer.update == null) {
            return Stripes.of(place, transfer.sent, limit, most);
        }
        Stripes stripes = Stripes.of(place, transfer.sent, Math.min(limit, Protocol.MOST_OPERANDS), most);
        long partial = stripes.bytes() % transfer.update.unit();
        return partial == 0 ? stripes : Stripes.of(place, transfer.sent, stripes.bytes() - partial, most);
    }
}
