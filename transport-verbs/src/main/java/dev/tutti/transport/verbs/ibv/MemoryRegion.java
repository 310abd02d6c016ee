package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.Mr;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Registered memory. It keeps the segment reachable, so the collector cannot free it first. */
public final class MemoryRegion implements AutoCloseable {
    /** Who may do what with it. */
    public enum Access {
        LOCAL,
        PEERS_READ,
        PEERS_CHANGE
    }

    private final Device device;
    private final MemorySegment memory;
    private final int localKey;
    private final int remoteKey;
    private long handle;

    public MemoryRegion(Device device, MemorySegment memory, Access access) throws IOException {
        this.device = device;
        this.memory = memory;
        int flags = switch (access) {
            case LOCAL -> Constants.ACCESS_LOCAL_WRITE;
            case PEERS_READ -> Constants.ACCESS_REMOTE_READ;
            case PEERS_CHANGE -> Constants.ACCESS_LOCAL_WRITE | remoteAccess(device);
        };
        try {
            handle = device.create(
                    "ibv_reg_mr", "ibv_dereg_mr", device.domain, memory.address(), memory.byteSize(), flags);
        } catch (IOException e) {
            throw new IOException("cannot register " + memory.byteSize() + " B: " + e.getMessage(), e);
        }
        localKey = (int) Mr.LKEY.at(handle);
        remoteKey = (int) Mr.RKEY.at(handle);
    }

    static int remoteAccess(Device device) {
        return Constants.ACCESS_REMOTE_READ
                | Constants.ACCESS_REMOTE_WRITE
                | (device.limits().atomics() ? Constants.ACCESS_REMOTE_ATOMIC : 0);
    }

    public MemorySegment memory() {
        return memory;
    }

    public int remoteKey() {
        return remoteKey;
    }

    /** Returns whether it is still registered, and its memory still there. */
    public boolean isUsable() {
        return handle != 0 && memory.scope().isAlive();
    }

    void describe(MemorySegment entry, long offset, long length) {
        Structs.Sge.ADDR.set(entry, memory.address() + offset);
        Structs.Sge.LENGTH.set(entry, length);
        Structs.Sge.LKEY.set(entry, localKey);
    }

    @Override
    public void close() {
        device.destroy(handle);
        handle = 0;
    }
}
