package dev.tutti.transport.verbs.ibv;

import static dev.tutti.transport.verbs.ibv.FakeLibrary.at;

import dev.tutti.transport.verbs.ibv.FakeFabric.Card;
import dev.tutti.transport.verbs.ibv.FakeLibrary.Buffer;
import dev.tutti.transport.verbs.ibv.FakeLibrary.Completion;
import dev.tutti.transport.verbs.ibv.FakeLibrary.Completions;
import dev.tutti.transport.verbs.ibv.FakeLibrary.Destination;
import dev.tutti.transport.verbs.ibv.Structs.QpAttr;
import dev.tutti.transport.verbs.ibv.Structs.QpInitAttr;
import dev.tutti.transport.verbs.ibv.Structs.SendWr;
import dev.tutti.transport.verbs.ibv.Structs.Sge;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * A queue pair on a {@link FakeFabric}. A reliable request whose packets are lost is tried for ever. The error state takes
 * a few polls to take effect, and until then a read that has begun may land.
 */
final class FakeQueuePair {
    private static final int FLUSHED = 5;
    private static final int REMOTE_ACCESS_ERROR = 10;
    private static final int RETRIES_EXCEEDED = 12;
    private static final int RECEIVED = 128;
    private static final int ROUTING_HEADER = 40;
    private static final int POLLS_UNTIL_FLUSH = 3;

    record Request(
            long id, long opcode, long address, long length, long localKey, long immediate, long remote, long key) {}

    final FakeLibrary owner;
    final boolean reliable;
    final Queue<Request> requests = new ArrayDeque<>();

    private final FakeFabric fabric;
    private final Card card;
    private final long handle;
    private final int number;
    private final long depth;
    private final Completions completions;
    private long state;
    private int partitionKey;
    private Destination destination;
    private int peerNumber;
    private int pollsUntilFlush;

    /** Taken from the shared queue for a message that has begun to come. */
    private Buffer filling;

    FakeQueuePair(FakeLibrary owner, Card card, long handle, MemorySegment attributes) {
        this.owner = owner;
        this.card = card;
        this.handle = handle;
        fabric = owner.fabric;
        number = ++fabric.lastNumber;
        reliable = QpInitAttr.QP_TYPE.get(attributes) == Constants.QPT_RC;
        depth = QpInitAttr.CAP__MAX_SEND_WR.get(attributes);
        completions = owner.object(QpInitAttr.SEND_CQ.get(attributes), Completions.class);
        Structs.Qp.QP_NUM.set(at(handle), number);
        fabric.queuePairs.put(number, this);
    }

    boolean modify(MemorySegment attributes) {
        long next = QpAttr.QP_STATE.get(attributes);
        if (next == Constants.QPS_INIT) {
            partitionKey = card.partitionKeys().get((int) QpAttr.PKEY_INDEX.get(attributes));
        } else if (next == Constants.QPS_RTR && reliable) {
            destination = new Destination(QpAttr.AH_ATTR.in(attributes));
            peerNumber = (int) QpAttr.DEST_QP_NUM.get(attributes);
            if (card.needsGrh() && !destination.global()) {
                return false;
            }
        } else if (next == Constants.QPS_ERR && state != next) {
            pollsUntilFlush = POLLS_UNTIL_FLUSH;
        }
        state = next;
        return true;
    }

    void post(MemorySegment work) {
        MemorySegment entry = at(SendWr.SG_LIST.get(work));
        Request request = new Request(
                SendWr.WR_ID.get(work),
                SendWr.OPCODE.get(work),
                Sge.ADDR.get(entry),
                Sge.LENGTH.get(entry),
                Sge.LKEY.get(entry),
                SendWr.IMM_DATA.get(work),
                SendWr.WR__RDMA__REMOTE_ADDR.get(work),
                SendWr.WR__RDMA__RKEY.get(work));
        if (state == Constants.QPS_ERR && pollsUntilFlush == 0) {
            complete(request, FLUSHED);
        } else if (reliable) {
            requests.add(request);
            if (requests.size() > depth) {
                fabric.mistakes.add("a send queue overran");
            }
            advance();
        } else {
            FakeQueuePair peer = fabric.queuePairs.get((int) SendWr.WR__UD__REMOTE_QPN.get(work));
            Destination to = owner.object(SendWr.WR__UD__AH.get(work), Destination.class);
            if (isListening(peer) && reaches(peer, to, request) && peer.takeBuffer()) {
                peer.receive(request, ROUTING_HEADER);
            }
            complete(request, Constants.WC_SUCCESS);
        }
    }

    /** Carries out the requests that can be. */
    void advance() {
        while (state == Constants.QPS_RTS && !requests.isEmpty()) {
            Request request = requests.element();
            FakeQueuePair peer = fabric.queuePairs.get(peerNumber);
            boolean needsBuffer = request.opcode() == Constants.WR_SEND_WITH_IMM
                    || request.opcode() == Constants.WR_RDMA_WRITE_WITH_IMM;
            if (!isListening(peer)) {
                fail(RETRIES_EXCEEDED);
            } else if (!reaches(peer, destination, request)
                    || (needsBuffer && !peer.takeBuffer())
                    || fabric.stalled.contains(owner.rank)) {
                return;
            } else if (request.opcode() != Constants.WR_SEND_WITH_IMM
                    && request.length() > 0
                    && !peer.owner.keys.contains(request.key())) {
                fail(REMOTE_ACCESS_ERROR);
            } else {
                transfer(request);
                if (needsBuffer) {
                    peer.receive(request, 0);
                }
                complete(requests.remove(), Constants.WC_SUCCESS);
            }
        }
    }

    void timePasses() {
        if (pollsUntilFlush > 0 && --pollsUntilFlush == 0) {
            Request begun = requests.peek();
            if (begun != null && begun.opcode() == Constants.WR_RDMA_READ && owner.keys.contains(begun.localKey())) {
                transfer(begun);
            }
            flush();
        }
    }

    /** Discards its completions, and with them the buffers that they would have given back. */
    void destroy() {
        fabric.queuePairs.remove(number);
        completions.entries.removeIf(completion -> completion.queuePair() == number);
        if (reliable && isListening(this)) {
            fabric.mistakes.add("a queue pair was destroyed without being moved to the error state");
        }
        fabric.advance();
    }

    private static boolean isListening(FakeQueuePair peer) {
        return peer != null && peer.state >= Constants.QPS_RTR && peer.state != Constants.QPS_ERR;
    }

    private boolean reaches(FakeQueuePair peer, Destination to, Request request) {
        return to.lid() == peer.owner.lid()
                && (to.global() || !peer.card.needsGrh())
                && (partitionKey & 0x7fff) == (peer.partitionKey & 0x7fff)
                && Math.max(partitionKey, peer.partitionKey) > 0x8000
                && (peer.owner == owner || !fabric.loss.drops(owner.rank, peer.owner.rank, reliable, request.length()));
    }

    private boolean takeBuffer() {
        filling = filling == null ? owner.receives.poll() : filling;
        return filling != null;
    }

    private void transfer(Request request) {
        if (request.opcode() == Constants.WR_RDMA_READ) {
            copy(request.remote(), request.address(), request.length());
        } else if (request.opcode() != Constants.WR_SEND_WITH_IMM) {
            copy(request.address(), request.remote(), request.length());
            fabric.bytesWritten += request.length();
        }
    }

    private void receive(Request request, int offset) {
        boolean write = request.opcode() == Constants.WR_RDMA_WRITE_WITH_IMM;
        copy(request.address(), filling.address() + offset, write ? 0 : request.length());
        int opcode = write ? Constants.WC_RECV_RDMA_WITH_IMM : RECEIVED;
        completions.add(new Completion(
                filling.id(), Constants.WC_SUCCESS, opcode, offset + request.length(), request.immediate(), number));
        filling = null;
    }

    private static void copy(long from, long to, long length) {
        MemorySegment.copy(at(from), 0, at(to), 0, length);
    }

    private void fail(int status) {
        complete(requests.remove(), status);
        state = Constants.QPS_ERR;
        flush();
    }

    private void flush() {
        while (!requests.isEmpty()) {
            complete(requests.remove(), FLUSHED);
        }
        if (filling != null) {
            completions.add(new Completion(filling.id(), FLUSHED, 0, 0, 0, number));
            filling = null;
        }
        owner.lastWqeReached(handle);
    }

    private void complete(Request request, int status) {
        completions.add(new Completion(request.id(), status, 0, 0, 0, number));
    }
}
