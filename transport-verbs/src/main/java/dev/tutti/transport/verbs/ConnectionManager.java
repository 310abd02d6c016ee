package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.verbs.ibv.MemoryRegion;
import dev.tutti.transport.verbs.ibv.QueuePair;
import dev.tutti.transport.verbs.ibv.Route;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Sends and receives the datagrams by which queue pairs are connected, and repeats those that get no answer. It does
 * the work of an RDMA connection manager.
 */
final class ConnectionManager {
    /** A datagram is received behind room for a global routing header. */
    private static final int ROUTING_HEADER = 40;

    private static final int STRIDE = 64;

    /** Timers are looked at no more often than this, as that may take a system call. */
    private static final long TICK_NANOS = 1_000_000;

    private record Datagram(long addressHandle, VerbsAddress to, ConnectMessage message) {}

    final Adapter adapter;
    final TransportContext context;
    final QueuePairDrain drain;
    private final int depth;
    private final @Nullable VerbsAddress[] addresses;
    private final long[] addressHandles;
    private final MemoryRegion sendBuffer;
    private final SecureRandom random = new SecureRandom();
    private final Queue<Datagram> unsent = new ArrayDeque<>();
    private final List<VerbsConnection> connecting = new ArrayList<>();
    private final Map<Integer, VerbsConnection> byQueuePair = new HashMap<>();
    private long posted;
    private long completed;
    private long lastTick = System.nanoTime();
    private boolean warned;

    ConnectionManager(Adapter adapter, TransportContext context) throws IOException {
        this.adapter = adapter;
        this.context = context;
        drain = new QueuePairDrain(adapter.device);
        depth = adapter.depth(Lane.CONNECT_MESSAGES);
        addresses = new VerbsAddress[context.size()];
        addresses[context.rank()] = adapter.address;
        addressHandles = new long[context.size()];
        sendBuffer = new MemoryRegion(
                adapter.device, adapter.arena.allocate((long) depth * STRIDE, STRIDE), MemoryRegion.Access.LOCAL);
    }

    void addPeer(int peer, VerbsAddress address) {
        addresses[peer] = address;
    }

    boolean knows(int peer) {
        return peer >= 0 && peer < addresses.length && addresses[peer] != null;
    }

    VerbsAddress address(int peer) {
        return Objects.requireNonNull(addresses[peer]);
    }

    QueuePair.Path path(int peer) {
        VerbsAddress other = address(peer);
        Parameters parameters = context.parameters();
        return new QueuePair.Path(
                new Route(
                        other.gid(),
                        other.lid(),
                        other.needsGrh(),
                        parameters.get(VerbsComponent.SERVICE_LEVEL),
                        parameters.get(VerbsComponent.TRAFFIC_CLASS)),
                Math.min(other.mtu(), adapter.address.mtu()),
                Math.min(other.reads(), adapter.address.reads()),
                parameters.get(VerbsComponent.ACK_TIMEOUT));
    }

    /** Returns a sequence number that an outsider cannot guess, and that an old connection's packets do not have. */
    int firstPacket() {
        return random.nextInt(1 << 24);
    }

    Map<Integer, VerbsConnection> byQueuePair() {
        return byQueuePair;
    }

    List<VerbsConnection> connecting() {
        return connecting;
    }

    void send(int peer, ConnectMessage message) throws IOException {
        if (addressHandles[peer] == 0) {
            addressHandles[peer] = adapter.device.addressHandle(path(peer).route());
        }
        unsent.add(new Datagram(addressHandles[peer], address(peer), message));
        post();
    }

    void sent() {
        completed++;
        post();
    }

    boolean isFlushed() {
        return posted == completed;
    }

    /** Returns the connect message in a received datagram, unless it is from outside the job. */
    Optional<ConnectMessage> read(int buffer, long length) {
        if (length != ROUTING_HEADER + ConnectMessage.BYTES) {
            return Optional.empty();
        }
        byte[] bytes = adapter.buffers
                .region
                .memory()
                .asSlice(adapter.buffers.offset(buffer) + ROUTING_HEADER, ConnectMessage.BYTES)
                .toArray(ValueLayout.JAVA_BYTE);
        int sender = ConnectMessage.senderOf(bytes);
        return knows(sender)
                ? ConnectMessage.decode(bytes, context.secret(), address(sender), adapter.address)
                : Optional.empty();
    }

    boolean needsTicks() {
        return !connecting.isEmpty() || !drain.isEmpty();
    }

    /**
     * Repeats the connect messages that are due, ends the connections that have timed out, and destroys the queue pairs
     * that are drained. The completion queue must have just been found empty.
     */
    void tick() {
        long now = System.nanoTime();
        if (now - lastTick >= TICK_NANOS) {
            lastTick = now;
            drain.advance(now);
            List.copyOf(connecting).forEach(connection -> connection.tick(now));
        }
    }

    long nanos(Parameter<Duration> parameter) {
        return TimeUnit.NANOSECONDS.convert(context.parameters().get(parameter));
    }

    /** Warns of the first refusal only, since those to other peers have the same cause. */
    void warnOfRefusal(int peer, String refusal) {
        if (!warned) {
            warned = true;
            LoggerFactory.getLogger(VerbsComponent.class)
                    .warn("Rank {}, verbs: no queue pair for rank {} so far: {}", context.rank(), peer, refusal);
        }
    }

    /** Notes that the runtime has told the user of a refusal. */
    void refusalWasReported() {
        warned = true;
    }

    void log(String message) {
        if (context.parameters().get(VerbsComponent.VERBOSE) > 0) {
            LoggerFactory.getLogger(VerbsComponent.class).info("Rank {}, verbs: {}", context.rank(), message);
        }
    }

    private void post() {
        while (!unsent.isEmpty() && posted - completed < depth) {
            Datagram datagram = unsent.remove();
            byte[] bytes = datagram.message().encode(context.secret(), adapter.address, datagram.to());
            long offset = posted % depth * STRIDE;
            MemorySegment.copy(bytes, 0, sendBuffer.memory(), ValueLayout.JAVA_BYTE, offset, bytes.length);
            try {
                adapter.request
                        .of(sendBuffer, offset, bytes.length)
                        .datagram(
                                datagram.addressHandle(),
                                datagram.to().queuePair(),
                                datagram.to().queueKey())
                        .post(adapter.datagrams, Lane.CONNECT_MESSAGES.id(0, 0));
                posted++;
            } catch (IOException e) {
                // It is as good as lost on the way, which its connection is ready for.
                log("a greeting was not sent: " + e.getMessage());
            }
        }
    }
}
