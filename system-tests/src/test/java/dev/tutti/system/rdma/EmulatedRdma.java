package dev.tutti.system.rdma;

import dev.tutti.Collective;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Task;
import dev.tutti.coll.rdma.RdmaComponent;
import dev.tutti.mca.Parameter;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** The component {@code rdma} over a stand-in for a device, whose writes are copies between the threads of one JVM. */
final class EmulatedRdma implements CollComponent {
    final AtomicLong writes = new AtomicLong();
    final Map<Long, Memory> registered = new ConcurrentHashMap<>();

    private final RdmaComponent rdma = new RdmaComponent();
    private final Map<Integer, Device> devices = new ConcurrentHashMap<>();
    private final Set<Integer> ranksWithoutMemory;

    EmulatedRdma(Set<Integer> ranksWithoutMemory) {
        this.ranksWithoutMemory = ranksWithoutMemory;
    }

    @Override
    public String name() {
        return "emulated";
    }

    @Override
    public String description() {
        return rdma.description();
    }

    @Override
    public List<Parameter<?>> parameters() {
        return rdma.parameters();
    }

    @Override
    public Offer query(CollQuery query) {
        Set<String> attributes = Set.of("DAT_IB_COLL_BROADCAST", "DAT_IB_COLL_ALLREDUCE", "DAT_IB_COLL_ALLGATHERV");
        Offer offer = rdma.query(answering(CollQuery.class, query, "attributes", attributes));
        if (!(offer instanceof Offer.Made made)) {
            return offer;
        }
        Device device = devices.computeIfAbsent(query.jobRank(query.rank()), Device::new);
        return new Offer.Made(
                made.priority(),
                made.kinds(),
                context -> new Polling(
                        made.factory().apply(answering(CollContext.class, context, "service", Optional.of(device))),
                        context,
                        device),
                made.role());
    }

    /** Returns an object that is like another, except for what one of its methods returns. */
    private static <T> T answering(Class<T> type, T real, String name, Object answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (_, method, arguments) -> method.getName().equals(name) ? answer : method.invoke(real, arguments)));
    }

    /** Reports the device's events before each test, as a transport's poll would, and keeps the rank from sleeping. */
    private record Polling(CollModule module, CollContext context, Device device) implements CollModule {
        @Override
        public Task prepare(Collective call) {
            Task task = module.prepare(call);
            return new Task() {
                @Override
                public void start() {
                    task.start();
                }

                @Override
                @SuppressWarnings("ThreadPriorityCheck")
                public boolean test() {
                    for (Runnable event = device.events.poll(); event != null; event = device.events.poll()) {
                        event.run();
                    }
                    context.watch().progressed();
                    Thread.yield();
                    return task.test();
                }

                @Override
                public void close() {
                    task.close();
                }
            };
        }

        @Override
        public Task bypass(Collective call, CollModule below) {
            return module.bypass(call, below);
        }

        @Override
        public void close() {
            module.close();
        }
    }

    final class Memory implements Rdma.Registration {
        private final MemorySegment memory;
        private volatile Rdma.Listener listener = (_, _, _) -> {};

        Memory(long bytes) {
            memory = Arena.ofAuto().allocate(bytes, 4096);
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public Rdma.Key key() {
            return new Rdma.Key(memory.address(), memory.byteSize(), ~memory.address());
        }

        @Override
        public void listen(Rdma.Listener heard) {
            listener = heard;
        }

        @Override
        public void close() {
            registered.remove(key().token());
        }
    }

    private final class Device implements Rdma {
        private final Queue<Runnable> events = new ConcurrentLinkedQueue<>();
        private final int rank;

        Device(int rank) {
            this.rank = rank;
        }

        @Override
        public Registration allocate(long bytes) throws IOException {
            if (ranksWithoutMemory.contains(rank)) {
                throw new IOException("cannot register " + bytes + " B");
            }
            Memory memory = new Memory(bytes);
            registered.put(memory.key().token(), memory);
            return memory;
        }

        @Override
        public void write(int peer, Registration source, long from, Key target, long to, long length, Completion done) {
            if (length > 0) {
                MemorySegment.copy(source.memory(), from, registered.get(target.token()).memory, to, length);
            }
            events.add(() -> done.completed(0));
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
                Completion done) {
            Memory memory = registered.get(target.token());
            writes.incrementAndGet();
            write(peer, source, from, target, to, length, done);
            if (memory != null) {
                devices.get(peer).events.add(() -> memory.listener.signalled(rank, value, length));
            }
        }

        @Override
        public long maxSignalledWrite() {
            return 1 << 20;
        }

        @Override
        public boolean hasAtomics() {
            return false;
        }

        @Override
        public Registration register(MemorySegment memory) {
            throw unused();
        }

        @Override
        public void read(int peer, Key source, long from, Registration target, long to, long length, Completion done) {
            throw unused();
        }

        @Override
        public void fetchAdd(int peer, Key target, long at, long addend, Completion done) {
            throw unused();
        }

        @Override
        public void compareSwap(int peer, Key target, long at, long expected, long replacement, Completion done) {
            throw unused();
        }

        @Override
        public Counters counters() {
            throw unused();
        }

        private static UnsupportedOperationException unused() {
            return new UnsupportedOperationException("The component rdma only writes.");
        }
    }
}
