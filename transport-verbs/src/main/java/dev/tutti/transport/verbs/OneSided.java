package dev.tutti.transport.verbs;

import dev.tutti.transport.Rdma;
import dev.tutti.transport.verbs.OneSidedRequest.Kind;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The transport's one-sided service: it checks each operation, and cuts it into what the device takes. */
final class OneSided implements Rdma {
    final PathProbes probes;
    private final ConnectionManager manager;
    private final MemoryRegistry registry;
    private final RdmaCounters counters;
    private final long maxMessage;
    private final @Nullable OneSidedConnection[] connections;
    private final Queue<Runnable> failures = new ArrayDeque<>();
    private final IntPredicate abandoned;
    private boolean closed;

    /** {@code abandoned} tells the peers for which the runtime has given this transport up. */
    OneSided(ConnectionManager manager, MemoryRegistry registry, RdmaCounters counters, IntPredicate abandoned) {
        this.abandoned = abandoned;
        probes = new PathProbes(manager);
        this.manager = manager;
        this.registry = registry;
        this.counters = counters;
        maxMessage = manager.adapter.maxMessage();
        connections = new OneSidedConnection[manager.context.size()];
    }

    @Override
    public Registration allocate(long bytes) throws IOException {
        requireOpen();
        return registry.allocate(bytes);
    }

    @Override
    public Registration register(MemorySegment memory) throws IOException {
        requireOpen();
        return registry.register(memory);
    }

    @Override
    public boolean connect(int peer) throws IOException {
        requireOpen();
        if (probes.hasPassed(peer)) {
            return true;
        } else if (abandoned.test(peer)) {
            throw new IOException("verbs does not connect to rank " + peer);
        }
        probes.ask(connection(peer));
        return false;
    }

    @Override
    public void write(
            int peer, Registration source, long from, Key target, long to, long length, Completion completion) {
        copy(Kind.WRITE, peer, region(source, from, length), from, target, to, length, 0, completion);
    }

    @Override
    public void writeAndSignal(
            int peer,
            Registration source,
            long from,
            Key target,
            long to,
            long length,
            int value,
            Completion completion) {
        Objects.checkIndex(length, maxMessage + 1);
        int immediate = MemoryRegistry.immediate(target, Objects.checkIndex(value, MAX_SIGNAL + 1));
        copy(Kind.SIGNAL, peer, region(source, from, length), from, target, to, length, immediate, completion);
    }

    @Override
    public long maxSignalledWrite() {
        return maxMessage;
    }

    @Override
    public void read(
            int peer, Key source, long from, Registration target, long to, long length, Completion completion) {
        copy(Kind.READ, peer, region(target, to, length), to, source, from, length, 0, completion);
    }

    @Override
    public boolean hasAtomics() {
        return manager.adapter.device.limits().atomics();
    }

    @Override
    public void fetchAdd(int peer, Key target, long at, long addend, Completion completion) {
        atomic(Kind.FETCH_ADD, peer, target, at, addend, 0, completion);
    }

    @Override
    public void compareSwap(int peer, Key target, long at, long expected, long replacement, Completion completion) {
        atomic(Kind.COMPARE_SWAP, peer, target, at, expected, replacement, completion);
    }

    @Override
    public Counters counters() {
        return counters.snapshot();
    }

    OneSidedConnection connection(int peer) {
        if (!manager.knows(peer)) {
            throw new IllegalArgumentException("verbs does not reach rank " + peer + ".");
        }
        OneSidedConnection connection = connections[peer];
        if (connection == null) {
            connection = new OneSidedConnection(manager, peer, counters, failures);
            connections[peer] = connection;
        }
        return connection;
    }

    boolean hasFailures() {
        return !failures.isEmpty();
    }

    /** Reports those so far; a completion that tries again cannot keep the poll from ending. */
    void reportFailures() {
        for (int left = failures.size(); left > 0; left--) {
            failures.remove().run();
        }
    }

    void close() {
        closed = true;
    }

    private void requireOpen() {
        if (closed) {
            throw new IllegalStateException("The transport verbs is closed.");
        }
    }

    private MemoryRegion region(Registration registration, long offset, long length) {
        if (!(registration instanceof MemoryRegistry.Entry entry && entry.isIn(registry) && entry.region.isUsable())) {
            throw new IllegalStateException("The memory is not registered with this transport, or no longer.");
        }
        Objects.checkFromIndexSize(offset, length, entry.memory().byteSize());
        return entry.region;
    }

    private void copy(
            Kind kind,
            int peer,
            MemoryRegion local,
            long offset,
            Key remote,
            long at,
            long length,
            int immediate,
            Completion completion) {
        long address = remote.address() + Objects.checkFromIndexSize(at, length, remote.length());
        int key = MemoryRegistry.deviceKey(remote);
        OneSidedConnection connection = connection(peer);
        long done = 0;
        do {
            long piece = Math.min(maxMessage, length - done);
            Completion last = done + piece == length ? completion : null;
            connection.add(
                    new OneSidedRequest(kind, local, offset + done, piece, address + done, key, immediate, 0, last));
            done += piece;
        } while (done < length);
        connection.writable();
    }

    private void atomic(Kind kind, int peer, Key target, long at, long first, long second, Completion completion) {
        requireOpen();
        long address = target.address() + Objects.checkFromIndexSize(at, Long.BYTES, target.length());
        if (!hasAtomics()) {
            throw new UnsupportedOperationException("The device has no atomic operations.");
        } else if (address % Long.BYTES != 0) {
            throw new IllegalArgumentException("The address of an atomic operation must be a multiple of 8.");
        }
        OneSidedConnection connection = connection(peer);
        connection.add(new OneSidedRequest(
                kind, null, 0, Long.BYTES, address, MemoryRegistry.deviceKey(target), first, second, completion));
        connection.writable();
    }
}
