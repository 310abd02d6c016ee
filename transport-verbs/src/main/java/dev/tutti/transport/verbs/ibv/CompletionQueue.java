package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.Context;
import dev.tutti.transport.verbs.ibv.Structs.Wc;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A completion queue, and a cursor over what has been fetched from it. */
public final class CompletionQueue {
    private static final int BATCH = 16;

    final long handle;
    private final Library library;
    private final MemorySegment poll;
    private final MemorySegment notify;
    private final MemorySegment batch;
    private int fetched;
    private int taken;
    private long current;

    public CompletionQueue(Device device, int capacity, @Nullable EventChannel events) throws IOException {
        library = device.library;
        handle = device.create(
                "ibv_create_cq", "ibv_destroy_cq", device.context, capacity, 0, events == null ? 0 : events.handle, 0);
        poll = device.provider(Context.OPS__POLL_CQ);
        notify = device.provider(Context.OPS__REQ_NOTIFY_CQ);
        batch = device.structs.allocate((long) BATCH * Wc.SIZE, Long.BYTES);
    }

    /** Asks the device for more unless some are at hand, and returns whether any are. */
    public boolean fetch() {
        if (taken == fetched) {
            int count = Library.callProvider(poll, handle, BATCH, batch.address());
            if (count < 0) {
                throw new IllegalStateException("The RDMA device has failed: ibv_poll_cq returned " + count);
            }
            taken = 0;
            fetched = count;
        }
        return taken < fetched;
    }

    /** Moves to the next completion at hand, if there is one. */
    public boolean next() {
        if (taken == fetched) {
            return false;
        }
        current = (long) taken++ * Wc.SIZE;
        return true;
    }

    /** Asks for one event at the next completion, and returns whether it will come. */
    public boolean requestEvent() {
        return Library.callProvider(notify, handle, 0, 0) == 0;
    }

    public long id() {
        return Wc.WR_ID.get(batch, current);
    }

    public boolean succeeded() {
        return Wc.STATUS.get(batch, current) == Constants.WC_SUCCESS;
    }

    public String status() {
        long status = Wc.STATUS.get(batch, current);
        return library.text("ibv_wc_status_str", status) + ", status " + status;
    }

    public int queuePair() {
        return (int) Wc.QP_NUM.get(batch, current);
    }

    /** Returns whether a receive was used up by a write with immediate data, rather than filled by a send. */
    public boolean isWrite() {
        return Wc.OPCODE.get(batch, current) == Constants.WC_RECV_RDMA_WITH_IMM;
    }

    public long length() {
        return Wc.BYTE_LEN.get(batch, current);
    }

    public int immediate() {
        return networkOrder((int) Wc.IMM_DATA.get(batch, current));
    }

    static int networkOrder(int value) {
        return ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? value : Integer.reverseBytes(value);
    }
}
