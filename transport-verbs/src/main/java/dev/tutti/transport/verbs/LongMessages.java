package dev.tutti.transport.verbs;

import dev.tutti.transport.RemoteMemory;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;

/**
 * Long messages in native memory, to and from one peer, by RDMA read. Both ends register a message for its transfer
 * alone: a cache would need to hear when memory is freed, and Java does not tell. Whatever fails, frames take over.
 * A read is never given up: its caller waits until the device is done with the target, which cannot be freed meanwhile.
 */
final class LongMessages extends VerbsConnection implements RemoteMemory {
    /** Set in every key, so that none is {@link #NO_KEY}. */
    private static final long KEYED = 1L << 32;

    private static final int SPINS = 1000;

    private final MemoryRegistry registry;
    private final RdmaCounters counters;
    private final long threshold;
    private final Map<Long, MemoryRegion> exposed = new HashMap<>();

    /** How many bytes of the last read are in place. */
    private long fetched;

    LongMessages(ConnectionManager manager, int peer, MemoryRegistry registry, RdmaCounters counters) {
        super(manager, Lane.LONG_MESSAGES, peer, manager.adapter.readCompletions);
        this.registry = registry;
        this.counters = counters;
        threshold = manager.context.parameters().get(VerbsComponent.READ_THRESHOLD);
    }

    @Override
    public long threshold() {
        return threshold;
    }

    /** The first long message makes the connection, and travels as frames meanwhile. */
    @Override
    public long expose(MemorySegment source) {
        if (!hasRoom()) {
            return NOT_EXPOSED;
        }
        try {
            MemoryRegion region = new MemoryRegion(adapter.device, source, MemoryRegion.Access.PEERS_READ);
            long key = KEYED | Integer.toUnsignedLong(region.remoteKey());
            exposed.put(key, region);
            registry.watch(region);
            return key;
        } catch (IOException e) {
            manager.log("a long message travels as frames: " + e.getMessage());
            return NOT_EXPOSED;
        }
    }

    @Override
    public void conceal(long key) {
        MemoryRegion region = exposed.remove(key);
        if (region != null) {
            registry.release(region);
        }
    }

    /** No memory can be read by its address alone. */
    @Override
    public boolean read(long address, MemorySegment target) {
        return false;
    }

    @Override
    public boolean read(long address, long key, MemorySegment target) {
        // The peer exposes nothing until its own end is connected.
        boolean read = isConnected()
                && target.isNative()
                && !target.isReadOnly()
                && adapter.arenaGuard().whileOpen(target, () -> fetch(address, (int) key, target))
                && fetched == target.byteSize();
        counters.read += read ? fetched : 0;
        return read;
    }

    private void fetch(long address, int key, MemorySegment target) {
        fetched = 0;
        try (MemoryRegion region = new MemoryRegion(adapter.device, target, MemoryRegion.Access.LOCAL)) {
            while (fetched < target.byteSize() && isConnected()) {
                long length = Math.min(adapter.maxMessage(), target.byteSize() - fetched);
                post(adapter.request.of(region, fetched, length).read(address + fetched, key));
                awaitRead();
                fetched += isConnected() ? length : 0;
            }
        } catch (IOException e) {
            manager.log("a long message travels as frames: " + e.getMessage());
        }
    }

    /** The device ends the wait: with the bytes, or with an error once its retries are spent. */
    @SuppressWarnings("ThreadPriorityCheck")
    private void awaitRead() {
        for (long polls = 0; underWay() > 0; polls++) {
            if (adapter.readCompletions.fetch() && adapter.readCompletions.next()) {
                complete();
            } else if (polls > SPINS) {
                Thread.yield();
            }
        }
    }

    // A read polls its own completion, so these callbacks have nothing to do.

    @Override
    protected void writable() {}

    @Override
    protected void succeeded() {}

    @Override
    protected void ended(String reason) {}
}
