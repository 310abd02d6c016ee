package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.Secret;
import dev.tutti.transport.verbs.ibv.ArenaGuard;
import dev.tutti.transport.verbs.ibv.CompletionQueue;
import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.DevicePort;
import dev.tutti.transport.verbs.ibv.Devices;
import dev.tutti.transport.verbs.ibv.EventChannel;
import dev.tutti.transport.verbs.ibv.Library;
import dev.tutti.transport.verbs.ibv.QueuePair;
import dev.tutti.transport.verbs.ibv.WorkRequest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The resources on a device that a rank shares among all its peers. If this opens, the transport is available. */
final class Adapter implements AutoCloseable {
    static final int PAGE = 4096;

    /** More reads under way gain nothing, and each costs the device memory in every queue pair. */
    private static final int MAX_READS = 16;

    /** As many as a rank's windows have under way. A send queue is locked memory, up to 512 B a request on mlx5. */
    private static final int MAX_ONE_SIDED = 32;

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

    private final int framesDepth;
    private final int oneSidedDepth;
    private @Nullable ArenaGuard arenaGuard;

    private Adapter(Device device, Arena arena, EventChannel events, Parameters parameters, int ranks)
            throws IOException {
        this.device = device;
        this.arena = arena;
        this.events = events;
        Device.Limits limits = device.limits();
        DevicePort port = device.port();
        if (limits.receiveQueue() == 0) {
            throw new IOException("it has no shared receive queues");
        }
        int receives = Math.min(parameters.get(VerbsComponent.BUFFERS), limits.receiveQueue());
        int maxPayload =
                (int) Math.min(parameters.get(VerbsComponent.FRAME_SIZE), port.maxMessage() - VerbsEndpoint.HEADER);
        // Room for a completion of every request that can be under way: two lanes for each rank, and the connect
        // messages.
        long depth = Math.min(limits.sendQueue(), (limits.completions() - receives) / (2L * ranks + 1));
        if (depth < 1) {
            throw new IOException("its completion queues are too short for " + ranks + " ranks");
        }
        framesDepth = (int) Math.min(depth, parameters.get(VerbsComponent.CREDITS));
        oneSidedDepth = (int) Math.min(depth, MAX_ONE_SIDED);
        completions = new CompletionQueue(
                device, receives + ranks * (framesDepth + oneSidedDepth) + depth(Lane.CONNECT_MESSAGES), events);
        readCompletions = new CompletionQueue(device, depth(Lane.LONG_MESSAGES), null);
        buffers = new BufferPool(device, arena, receives, VerbsEndpoint.HEADER + maxPayload);
        request = new WorkRequest(device);
        ByteBuffer random = ByteBuffer.wrap(Secret.challenge());
        // Keys with the top bit set are for privileged users.
        int key = random.getInt() >>> 1;
        datagrams = QueuePair.datagrams(device, depth(Lane.CONNECT_MESSAGES), completions, buffers.receives, key);
        address = new VerbsAddress(
                random.getLong(),
                port.kind(),
                port.gid(),
                port.lid(),
                port.needsGrh(),
                device.partition().key(),
                datagrams.number(),
                key,
                port.mtu(),
                Math.min(MAX_READS, limits.reads()),
                maxPayload,
                Math.clamp(receives / 2, 2, parameters.get(VerbsComponent.CREDITS)));
    }

    /** Opens the first port that has all that is needed. */
    static Adapter open(Library library, Parameters parameters, InetAddress local, int ranks) throws IOException {
        try (Devices devices = new Devices(library)) {
            StringJoiner faults = new StringJoiner("; ");
            for (DevicePort port : PortChoice.inOrder(devices.ports(), devices.faults(), parameters, local)) {
                try {
                    return open(devices.take(port, parameters.get(VerbsComponent.PKEY)), parameters, ranks);
                } catch (IOException e) {
                    faults.add(port.device() + " port " + port.number() + ": " + e.getMessage());
                }
            }
            throw new IOException(faults.toString());
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // The adapter owns the arena.
    private static Adapter open(Device device, Parameters parameters, int ranks) throws IOException {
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

    /** Returns the length of a lane's send queues. */
    int depth(Lane lane) {
        return lane == Lane.FRAMES ? framesDepth : lane == Lane.LONG_MESSAGES ? 1 : oneSidedDepth;
    }

    /** It is made on first use, because linking it takes long. */
    ArenaGuard arenaGuard() {
        if (arenaGuard == null) {
            arenaGuard = new ArenaGuard(arena);
        }
        return arenaGuard;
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
