package dev.tutti.transport.verbs.ibv;

import static dev.tutti.transport.verbs.ibv.Constants.QPS_INIT;
import static dev.tutti.transport.verbs.ibv.Constants.QPS_RTR;
import static dev.tutti.transport.verbs.ibv.Constants.QPS_RTS;
import static dev.tutti.transport.verbs.ibv.Constants.QP_ACCESS_FLAGS;
import static dev.tutti.transport.verbs.ibv.Constants.QP_AV;
import static dev.tutti.transport.verbs.ibv.Constants.QP_DEST_QPN;
import static dev.tutti.transport.verbs.ibv.Constants.QP_MAX_DEST_RD_ATOMIC;
import static dev.tutti.transport.verbs.ibv.Constants.QP_MAX_QP_RD_ATOMIC;
import static dev.tutti.transport.verbs.ibv.Constants.QP_MIN_RNR_TIMER;
import static dev.tutti.transport.verbs.ibv.Constants.QP_PATH_MTU;
import static dev.tutti.transport.verbs.ibv.Constants.QP_PKEY_INDEX;
import static dev.tutti.transport.verbs.ibv.Constants.QP_PORT;
import static dev.tutti.transport.verbs.ibv.Constants.QP_QKEY;
import static dev.tutti.transport.verbs.ibv.Constants.QP_RETRY_CNT;
import static dev.tutti.transport.verbs.ibv.Constants.QP_RNR_RETRY;
import static dev.tutti.transport.verbs.ibv.Constants.QP_RQ_PSN;
import static dev.tutti.transport.verbs.ibv.Constants.QP_SQ_PSN;
import static dev.tutti.transport.verbs.ibv.Constants.QP_STATE;
import static dev.tutti.transport.verbs.ibv.Constants.QP_TIMEOUT;

import dev.tutti.transport.verbs.ibv.Structs.Qp;
import dev.tutti.transport.verbs.ibv.Structs.QpAttr;
import dev.tutti.transport.verbs.ibv.Structs.QpInitAttr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A queue pair that receives from the shared queue, and has a completion for each request. */
public final class QueuePair implements AutoCloseable {
    /** What both ends of a reliable connection agree on. A packet is sent again after 4.096 µs × 2^ackTimeout. */
    public record Path(Route route, int mtu, int reads, int ackTimeout) {}

    private static final int WANTED_INLINE = 128;
    /** The field takes 7, but Soft-RoCE then never gives up, and a read from a dead rank would never end. */
    private static final int RETRIES = 6;

    private static final int RETRY_FOR_EVER = 7;

    /** The code for 0.64 ms, after which a sender tries again if the receive queue was empty. */
    private static final int NOT_READY_PAUSE = 12;

    final long handle;
    final int maxInline;
    private final Device device;
    private final int number;
    private boolean receiving;

    private QueuePair(Device device, int type, int depth, CompletionQueue completions, ReceiveQueue receives)
            throws IOException {
        this.device = device;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(QpInitAttr.SIZE, Long.BYTES);
            QpInitAttr.SEND_CQ.set(attributes, completions.handle);
            QpInitAttr.RECV_CQ.set(attributes, completions.handle);
            QpInitAttr.SRQ.set(attributes, receives.handle);
            QpInitAttr.CAP__MAX_SEND_WR.set(attributes, depth);
            QpInitAttr.CAP__MAX_SEND_SGE.set(attributes, 1);
            QpInitAttr.QP_TYPE.set(attributes, type);
            QpInitAttr.SQ_SIG_ALL.set(attributes, 1);
            handle = create(device, attributes);
            maxInline = (int) QpInitAttr.CAP__MAX_INLINE_DATA.get(attributes);
        }
        number = (int) Qp.QP_NUM.at(handle);
    }

    /** Makes one end of a reliable connection. */
    public static QueuePair reliable(Device device, int depth, CompletionQueue completions, ReceiveQueue receives)
            throws IOException {
        return new QueuePair(device, Constants.QPT_RC, depth, completions, receives);
    }

    /** Makes a queue pair that is ready for datagrams which carry that key. */
    public static QueuePair datagrams(
            Device device, int depth, CompletionQueue completions, ReceiveQueue receives, int key) throws IOException {
        QueuePair pair = new QueuePair(device, Constants.QPT_UD, depth, completions, receives);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(QpAttr.SIZE, Long.BYTES);
            QpAttr.QKEY.set(attributes, key);
            pair.initialise(attributes, QP_QKEY);
            pair.enter(QPS_RTR, attributes, 0);
            pair.enter(QPS_RTS, attributes, QP_SQ_PSN);
        }
        return pair;
    }

    /** A device does not tell how much it takes inline; it refuses too much, and else reports what it grants. */
    private static long create(Device device, MemorySegment attributes) throws IOException {
        for (int inline = WANTED_INLINE; ; inline = inline > 32 ? inline / 2 : 0) {
            QpInitAttr.CAP__MAX_INLINE_DATA.set(attributes, inline);
            try {
                return device.create("ibv_create_qp", "ibv_destroy_qp", device.domain, attributes.address());
            } catch (IOException e) {
                if (inline == 0) {
                    throw e;
                }
            }
        }
    }

    public int number() {
        return number;
    }

    /** Joins it to the other end; each end numbers its packets from its own first sequence number. */
    public void connect(Path path, int firstSent, int peer, int firstReceived) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(QpAttr.SIZE, Long.BYTES);
            QpAttr.QP_ACCESS_FLAGS.set(attributes, MemoryRegion.remoteAccess(device));
            initialise(attributes, QP_ACCESS_FLAGS);

            path.route().describe(QpAttr.AH_ATTR.in(attributes), device.port());
            QpAttr.PATH_MTU.set(attributes, path.mtu());
            QpAttr.DEST_QP_NUM.set(attributes, peer);
            QpAttr.RQ_PSN.set(attributes, firstReceived);
            QpAttr.MAX_DEST_RD_ATOMIC.set(attributes, path.reads());
            QpAttr.MIN_RNR_TIMER.set(attributes, NOT_READY_PAUSE);
            enter(
                    QPS_RTR,
                    attributes,
                    QP_AV | QP_PATH_MTU | QP_DEST_QPN | QP_RQ_PSN | QP_MAX_DEST_RD_ATOMIC | QP_MIN_RNR_TIMER);

            QpAttr.SQ_PSN.set(attributes, firstSent);
            QpAttr.TIMEOUT.set(attributes, path.ackTimeout());
            QpAttr.RETRY_CNT.set(attributes, RETRIES);
            QpAttr.RNR_RETRY.set(attributes, RETRY_FOR_EVER);
            QpAttr.MAX_RD_ATOMIC.set(attributes, path.reads());
            enter(QPS_RTS, attributes, QP_SQ_PSN | QP_TIMEOUT | QP_RETRY_CNT | QP_RNR_RETRY | QP_MAX_QP_RD_ATOMIC);
        }
    }

    /**
     * Stops it, so that the device completes its requests with an error. Returns false if no completion is to be expected:
     * it has never been able to receive, or the device has failed.
     */
    public boolean enterErrorState() {
        try (Arena arena = Arena.ofConfined()) {
            if (receiving) {
                enter(Constants.QPS_ERR, arena.allocate(QpAttr.SIZE, Long.BYTES), 0);
            }
            return receiving;
        } catch (IOException _) {
            return false;
        }
    }

    private void initialise(MemorySegment attributes, int members) throws IOException {
        QpAttr.PORT_NUM.set(attributes, device.port().number());
        QpAttr.PKEY_INDEX.set(attributes, device.partition().index());
        enter(QPS_INIT, attributes, QP_PKEY_INDEX | QP_PORT | members);
    }

    private void enter(int state, MemorySegment attributes, int members) throws IOException {
        QpAttr.QP_STATE.set(attributes, state);
        device.library.check("ibv_modify_qp", handle, attributes.address(), QP_STATE | members);
        receiving |= state == QPS_RTR;
    }

    /** Destroys it. Its requests touch no memory after this, and may never complete. */
    @Override
    public void close() {
        device.destroy(handle);
    }
}
