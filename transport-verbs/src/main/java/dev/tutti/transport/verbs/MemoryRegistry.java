package dev.tutti.transport.verbs;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The memory that peers may reach. A registration's number tells the target of a signal whom to give it to; numbers
 * come round again only after 16 million, so a late signal finds nobody.
 *
 * <pre>
 * a key's token:    0:8 | number:24 | the device's key:32
 * immediate data:   number:24 | value:8
 * </pre>
 */
final class MemoryRegistry {
    private static final int NUMBERS = 1 << 24;

    private final Device device;
    private final Map<Integer, Entry> entries = new HashMap<>();

    /** Regions of memory whose arena is somebody else's. */
    private final List<MemoryRegion> borrowed = new ArrayList<>();

    private int lastNumber;

    MemoryRegistry(Device device) {
        this.device = device;
    }

    static int deviceKey(Rdma.Key key) {
        return (int) key.token();
    }

    static int immediate(Rdma.Key key, int value) {
        return (int) (key.token() >>> 32) << 8 | value;
    }

    @SuppressWarnings("MustBeClosedChecker") // The entry owns the arena.
    Entry allocate(long bytes) throws IOException {
        Arena arena = Arena.ofShared();
        try {
            return add(arena.allocate(bytes, Adapter.PAGE), arena);
        } catch (IOException | RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    Entry register(MemorySegment memory) throws IOException {
        if (!memory.isNative() || memory.isReadOnly() || !memory.scope().isAlive()) {
            throw new IllegalArgumentException("Only writable native memory of an open arena can be registered.");
        }
        Entry entry = add(memory, null);
        watch(entry.region);
        return entry;
    }

    void watch(MemoryRegion region) {
        borrowed.add(region);
    }

    void release(MemoryRegion region) {
        borrowed.remove(region);
        region.close();
    }

    /** Ends the registrations whose memory has been freed. */
    void sweep() {
        for (int i = borrowed.size() - 1; i >= 0; i--) {
            if (!borrowed.get(i).isUsable()) {
                borrowed.remove(i).close();
            }
        }
    }

    void signalled(int peer, int immediate, long length) {
        Entry entry = entries.get(immediate >>> 8);
        if (entry != null && entry.listener != null) {
            entry.listener.signalled(peer, immediate & Rdma.MAX_SIGNAL, length);
        }
    }

    void close() {
        List.copyOf(entries.values()).forEach(Entry::close);
    }

    private Entry add(MemorySegment memory, @Nullable Arena arena) throws IOException {
        // Devices refuse to register nothing.
        MemorySegment registered =
                memory.byteSize() > 0 ? memory : Arena.ofAuto().allocate(1);
        MemoryRegion region = new MemoryRegion(device, registered, MemoryRegion.Access.PEERS_CHANGE);
        do {
            lastNumber = (lastNumber + 1) % NUMBERS;
        } while (entries.containsKey(lastNumber));
        Entry entry = new Entry(lastNumber, memory, region, arena);
        entries.put(lastNumber, entry);
        return entry;
    }

    final class Entry implements Rdma.Registration {
        final MemoryRegion region;
        private final int number;
        private final MemorySegment memory;
        private final @Nullable Arena arena;
        private Rdma.@Nullable Listener listener;

        private Entry(int number, MemorySegment memory, MemoryRegion region, @Nullable Arena arena) {
            this.number = number;
            this.memory = memory;
            this.region = region;
            this.arena = arena;
        }

        boolean isIn(MemoryRegistry registry) {
            return registry == MemoryRegistry.this;
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public Rdma.Key key() {
            long token = (long) number << 32 | Integer.toUnsignedLong(region.remoteKey());
            return new Rdma.Key(region.memory().address(), memory.byteSize(), token);
        }

        @Override
        public void listen(Rdma.Listener heard) {
            listener = heard;
        }

        @Override
        public void close() {
            if (entries.remove(number, this)) {
                release(region);
                if (arena != null) {
                    arena.close();
                }
            }
        }
    }
}
