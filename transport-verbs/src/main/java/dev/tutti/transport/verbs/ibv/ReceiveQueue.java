package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.Context;
import dev.tutti.transport.verbs.ibv.Structs.RecvWr;
import dev.tutti.transport.verbs.ibv.Structs.Sge;
import dev.tutti.transport.verbs.ibv.Structs.SrqInitAttr;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** A shared receive queue. */
public final class ReceiveQueue {
    final long handle;
    private final MemorySegment post;
    private final MemorySegment request;
    private final MemorySegment entry;
    private final MemorySegment refused;

    public ReceiveQueue(Device device, int capacity) throws IOException {
        MemorySegment attributes = device.structs.allocate(SrqInitAttr.SIZE, Long.BYTES);
        SrqInitAttr.ATTR__MAX_WR.set(attributes, capacity);
        SrqInitAttr.ATTR__MAX_SGE.set(attributes, 1);
        handle = device.create("ibv_create_srq", "ibv_destroy_srq", device.domain, attributes.address());
        post = device.provider(Context.OPS__POST_SRQ_RECV);
        request = device.structs.allocate(RecvWr.SIZE, Long.BYTES);
        entry = device.structs.allocate(Sge.SIZE, Long.BYTES);
        refused = device.structs.allocate(Long.BYTES, Long.BYTES);
        RecvWr.SG_LIST.set(request, entry.address());
        RecvWr.NUM_SGE.set(request, 1);
    }

    public void post(long id, MemoryRegion region, long offset, int length) {
        RecvWr.WR_ID.set(request, id);
        region.describe(entry, offset, length);
        int error = Library.callProvider(post, handle, request.address(), refused.address());
        if (error != 0) {
            throw new IllegalStateException("The RDMA device has failed: ibv_post_srq_recv returned " + error);
        }
    }
}
