package dev.tutti.transport.verbs.ibv;

import dev.tutti.transport.verbs.ibv.Structs.AhAttr;
import dev.tutti.transport.verbs.ibv.Structs.DeviceAttr;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** An open device with one protection domain. Closing it destroys all that was made on it, the newest first. */
public final class Device implements AutoCloseable {
    /** What the device can do. {@code reads} counts the reads and atomic operations under way on a queue pair. */
    public record Limits(int sendQueue, int receiveQueue, int completions, int reads, boolean atomics) {}

    final Library library;
    final long context;
    final long domain;

    /** For structs that live as long as the device. Being automatic, it is cheap and can never be freed under a call. */
    final Arena structs = Arena.ofAuto();

    private final DevicePort port;
    private final Partition partition;
    private final Limits limits;

    /** The function that destroys each object. */
    private final SequencedMap<Long, String> objects = new LinkedHashMap<>();

    Device(Library library, long context, DevicePort port, int partitionKey) throws IOException {
        this.library = library;
        this.context = context;
        this.port = port;
        partition = Partition.find(library, context, port.number(), partitionKey);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(DeviceAttr.SIZE, Long.BYTES);
            library.check("ibv_query_device", context, attributes.address());
            limits = new Limits(
                    (int) DeviceAttr.MAX_QP_WR.get(attributes),
                    (int) DeviceAttr.MAX_SRQ_WR.get(attributes),
                    (int) DeviceAttr.MAX_CQE.get(attributes),
                    (int) Math.min(
                            DeviceAttr.MAX_QP_RD_ATOM.get(attributes), DeviceAttr.MAX_QP_INIT_RD_ATOM.get(attributes)),
                    DeviceAttr.ATOMIC_CAP.get(attributes) != Constants.ATOMIC_NONE);
        }
        objects.put(context, "ibv_close_device");
        domain = create("ibv_alloc_pd", "ibv_dealloc_pd", context);
    }

    public DevicePort port() {
        return port;
    }

    public Partition partition() {
        return partition;
    }

    public Limits limits() {
        return limits;
    }

    /** Returns a handle for datagrams along a route. On RoCE this may block while the kernel resolves the address. */
    public long addressHandle(Route route) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocate(AhAttr.SIZE, Long.BYTES);
            route.describe(attributes, port);
            return create("ibv_create_ah", "ibv_destroy_ah", domain, attributes.address());
        }
    }

    long create(String constructor, String destructor, long... arguments) throws IOException {
        long object = library.create(constructor, arguments);
        objects.put(object, destructor);
        return object;
    }

    void destroy(long object) {
        String destructor = objects.remove(object);
        if (destructor != null) {
            library.call(destructor, object);
        }
    }

    MemorySegment provider(Field function) {
        return MemorySegment.ofAddress(function.at(context));
    }

    @Override
    public void close() {
        while (!objects.isEmpty()) {
            destroy(objects.lastEntry().getKey());
        }
    }
}
