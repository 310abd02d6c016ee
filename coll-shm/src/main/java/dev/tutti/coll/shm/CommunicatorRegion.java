package dev.tutti.coll.shm;

import dev.tutti.coll.AllOrNone;
import dev.tutti.coll.CollContext;
import dev.tutti.transport.SharedMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The shared memory of one communicator. Rank 0 creates it, and the others map it by its token. */
final class CommunicatorRegion implements AllOrNone.Resource {
    /** Offsets in the region are ints. */
    private static final long LONGEST = 1 << 30;

    final SharedMemory service;
    private final CollContext context;
    private final long bytes;
    private SharedMemory.@Nullable Region region;

    CommunicatorRegion(CollContext context, long bytes) {
        this.context = context;
        this.bytes = bytes;
        service = context.service(SharedMemory.class).orElseThrow();
    }

    @Override
    public byte[] acquire() throws IOException {
        if (context.rank() != 0) {
            return new byte[0];
        }
        if (service.bytesCreated() + bytes > context.parameters().get(ShmCollComponent.MEMORY_LIMIT)) {
            throw new IOException("it would exceed " + context.parameters().describe(ShmCollComponent.MEMORY_LIMIT));
        }
        if (bytes > LONGEST) {
            throw new IOException("it would exceed 1 GiB. Lower coll_shm_slot_size");
        }
        region = service.create(bytes);
        return region.token();
    }

    @Override
    public void connect(List<byte[]> tokens) throws IOException {
        if (region == null) {
            region = service.map(tokens.getFirst());
        }
        if (region.memory().byteSize() < bytes) {
            throw new IOException("the memory that rank 0 made is too short");
        }
    }

    /** Returns the memory, once it has been set up. */
    MemorySegment memory() {
        return Objects.requireNonNull(region).memory();
    }

    void close() {
        if (region != null) {
            region.close();
            region = null;
        }
    }
}
