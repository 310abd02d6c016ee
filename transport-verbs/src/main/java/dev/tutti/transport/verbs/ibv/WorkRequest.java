package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.Context;
import dev.tutti.transport.verbs.ibv.Structs.SendWr;
import dev.tutti.transport.verbs.ibv.Structs.Sge;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** The one work request that a rank fills in again and again: first its local bytes, then what to do, then where. */
public final class WorkRequest {
    private final Library library;
    private final MemorySegment post;
    private final MemorySegment request;
    private final MemorySegment entry;
    private final MemorySegment refused;
    private long length;
    private boolean outgoing;

    public WorkRequest(Device device) {
        library = device.library;
        post = device.provider(Context.OPS__POST_SEND);
        request = device.structs.allocate(SendWr.SIZE, Long.BYTES);
        entry = device.structs.allocate(Sge.SIZE, Long.BYTES);
        refused = device.structs.allocate(Long.BYTES, Long.BYTES);
        SendWr.SG_LIST.set(request, entry.address());
    }

    public WorkRequest of(MemoryRegion region, long offset, long bytes) {
        length = bytes;
        region.describe(entry, offset, bytes);
        // To some devices an entry of length 0 means 2 GiB.
        SendWr.NUM_SGE.set(request, bytes == 0 ? 0 : 1);
        return this;
    }

    public WorkRequest send(int immediate) {
        SendWr.IMM_DATA.set(request, CompletionQueue.networkOrder(immediate));
        return operation(Constants.WR_SEND_WITH_IMM, true);
    }

    public WorkRequest datagram(long addressHandle, int queuePair, int queueKey) {
        SendWr.WR__UD__AH.set(request, addressHandle);
        SendWr.WR__UD__REMOTE_QPN.set(request, queuePair);
        SendWr.WR__UD__REMOTE_QKEY.set(request, queueKey);
        return operation(Constants.WR_SEND, true);
    }

    public WorkRequest write(long address, int key) {
        return remote(address, key).operation(Constants.WR_RDMA_WRITE, true);
    }

    public WorkRequest write(long address, int key, int immediate) {
        SendWr.IMM_DATA.set(request, CompletionQueue.networkOrder(immediate));
        return remote(address, key).operation(Constants.WR_RDMA_WRITE_WITH_IMM, true);
    }

    public WorkRequest read(long address, int key) {
        return remote(address, key).operation(Constants.WR_RDMA_READ, false);
    }

    public WorkRequest fetchAdd(long address, int key, long addend) {
        return atomic(address, key, addend, 0).operation(Constants.WR_ATOMIC_FETCH_AND_ADD, false);
    }

    public WorkRequest compareSwap(long address, int key, long expected, long replacement) {
        return atomic(address, key, expected, replacement).operation(Constants.WR_ATOMIC_CMP_AND_SWP, false);
    }

    /** Posts it, inline if it is short enough, which saves the device a trip to memory. It will have a completion. */
    public void post(QueuePair queuePair, long id) throws IOException {
        SendWr.WR_ID.set(request, id);
        SendWr.SEND_FLAGS.set(request, outgoing && length <= queuePair.maxInline ? Constants.SEND_INLINE : 0);
        int error = Library.callProvider(post, queuePair.handle, request.address(), refused.address());
        if (error != 0) {
            throw new IOException("ibv_post_send: " + library.text("strerror", Math.abs(error)));
        }
    }

    private WorkRequest remote(long address, int key) {
        SendWr.WR__RDMA__REMOTE_ADDR.set(request, address);
        SendWr.WR__RDMA__RKEY.set(request, key);
        return this;
    }

    private WorkRequest atomic(long address, int key, long first, long second) {
        SendWr.WR__ATOMIC__REMOTE_ADDR.set(request, address);
        SendWr.WR__ATOMIC__RKEY.set(request, key);
        SendWr.WR__ATOMIC__COMPARE_ADD.set(request, first);
        SendWr.WR__ATOMIC__SWAP.set(request, second);
        return this;
    }

    private WorkRequest operation(int opcode, boolean carriesBytes) {
        SendWr.OPCODE.set(request, opcode);
        outgoing = carriesBytes;
        return this;
    }
}
