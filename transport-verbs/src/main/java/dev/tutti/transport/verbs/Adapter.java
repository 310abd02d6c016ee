package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.Secret;
import dev.tutti.transport.verbs.ibv.CompletionQueue;
import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.DevicePort;
import dev.tutti.transport.verbs.ibv.Devices;
import dev.tutti.transport.verbs.ibv.EventChannel;
import dev.tutti.transport.verbs.ibv.QueuePair;
import dev.tutti.transport.verbs.ibv.WorkRequest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.nio.ByteBuffer;

/** The resources on a device that a rank shares among all its peers. If this opens, the transport is available. */
final class Adapter implements AutoCloseable {
    static final int PAGE = 4096;

    /** More reads under way gain nothing, and each costs the device memory in every queue pair. */
    private static final int MAX_READS = 16;

    private static final int MAX_DEPTH = 64;

    final Device device;
    final Arena arena;
    final EventChannel events;
    final CompletionQueue completions;

    /** Reads of long messages are awaited in the middle of a delivery, and so complete apart. */
    final CompletionQueue readCompletions;

    final BufferPool buffers;
    final WorkRequest request;
    final QueuePair datagrams;
    final VerbsAddress address;

    /** The length of every send queue. */
    final int depth;

    private Adapter(Device device, Arena arena, EventChannel events, Parameters parameters, int ranks)
            throws IOException {
        this.device = device;
        this.arena = arena;
        this.events = events;
        Device.Limits limits = device.limits();
        DevicePort port = device.port();
        if (limits.receiveQueue() == 0) {
            throw new IOException(port.device() + " has no shared receive queues");
        }
        int receives = Math.min(parameters.get(VerbsComponent.BUFFERS), limits.receiveQueue());
        int maxPayload =
                (int) Math.min(parameters.get(VerbsComponent.FRAME_SIZE), port.maxMessage() - VerbsEndpoint.HEADER);
        // Room for a completion of every request that can be under way: two lanes for each rank, and the connect
        // messages.
        long queues = 2L * ranks + 1;
        depth = (int) Math.min(Math.min(MAX_DEPTH, limits.sendQueue()), (limits.completions() - receives) / queues);
        if (depth < 1) {
            throw new IOException(
                    "the completion queues of " + port.device() + " are too short for " + ranks + " ranks");
        }
        completions = new CompletionQueue(device, (int) (receives + queues * depth), events);
        readCompletions = new CompletionQueue(device, depth, null);
        buffers = new BufferPool(device, arena, receives, VerbsEndpoint.HEADER + maxPayload);
        request = new WorkRequest(device);
        ByteBuffer random = ByteBuffer.wrap(Secret.challenge());
        // Keys with the top bit set are for privileged users.
        int key = random.getInt() >>> 1;
        datagrams = QueuePair.datagrams(device, depth, completions, buffers.receives, key);
        address = new VerbsAddress(
                random.getLong(),
                port.kind(),
                port.gid(),
                port.lid(),
                datagrams.number(),
                key,
                port.mtu(),
                Math.min(MAX_READS, limits.reads()),
                maxPayload,
                Math.clamp(receives / 2, 2, parameters.get(VerbsComponent.CREDITS)));
    }

    @SuppressWarnings("MustBeClosedChecker") // The adapter owns the arena.
    static Adapter open(Parameters parameters, InetAddress local, int ranks) throws IOException {
        Device device;
        try (Devices devices = new Devices()) {
            device = devices.take(PortChoice.best(devices.ports(), devices.faults(), parameters, local));
        }
        Arena arena = Arena.ofShared();
        EventChannel events = null;
        try {
            events = new EventChannel(device);
            return new Adapter(device, arena, events, parameters, ranks);
        } catch (IOException | RuntimeException | Error e) {
            try (arena;
                    device;
                    EventChannel _ = events) {
                throw e;
            }
        }
    }

    /** Returns the longest piece of a read or write. */
    long maxMessage() {
        return device.port().maxMessage();
    }

    @Override
    public void close() {
        events.close();
        device.close();
        arena.close();
    }
}
