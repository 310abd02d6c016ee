package dev.tutti.transport.verbs;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Rdma;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.verbs.ibv.CompletionQueue;
import dev.tutti.transport.verbs.ibv.Library;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One rank's transport. It polls the completion queue, and passes each completion to its connection. */
final class VerbsTransport implements Transport {
    private static final long CLOSING_PAUSE_NANOS = 100_000;

    /** The shared receive queue is about to go, so a driver that is slow to drain need not be waited for. */
    private static final long CLOSING_DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private static final String LEAVING = "this rank is leaving";

    private final TransportContext context;
    private final Adapter adapter;
    private final CompletionQueue completions;
    private final ConnectionManager manager;
    private final MemoryRegistry registry;
    private final RdmaCounters counters = new RdmaCounters();
    private final OneSided oneSided;
    private final CompletionWatcher watcher;
    private final @Nullable VerbsEndpoint[] endpoints;
    private final @Nullable LongMessages[] longMessages;
    private final List<VerbsEndpoint> active = new ArrayList<>();
    private boolean closed;

    private VerbsTransport(TransportContext context, Adapter adapter) throws IOException {
        this.context = context;
        this.adapter = adapter;
        completions = adapter.completions;
        manager = new ConnectionManager(adapter, context);
        registry = new MemoryRegistry(adapter.device);
        endpoints = new VerbsEndpoint[context.size()];
        oneSided = new OneSided(manager, registry, counters, this::isAbandoned);
        longMessages = new LongMessages[context.size()];
        watcher = new CompletionWatcher(adapter.events, context.rank());
        manager.log("using " + adapter.device.port());
    }

    static Transport open(Library library, TransportContext context) throws IOException {
        Adapter adapter = Adapter.open(library, context.parameters(), context.localAddress(), context.size());
        try {
            return new VerbsTransport(context, adapter);
        } catch (IOException | RuntimeException | Error e) {
            adapter.close();
            throw e;
        }
    }

    @Override
    public byte[] address() {
        return adapter.address.encode();
    }

    @Override
    public boolean reaches(int peer, byte[] address) {
        return VerbsAddress.decode(address)
                .filter(adapter.address::sharesFabricWith)
                .isPresent();
    }

    /** Addresses do not show whether a cable joins two ports. */
    @Override
    public Optional<Duration> fallbackAfter() {
        return Optional.of(context.parameters().get(VerbsComponent.FALLBACK_AFTER));
    }

    @Override
    public Endpoint endpoint(int peer, byte[] address) {
        manager.addPeer(
                peer,
                VerbsAddress.decode(address)
                        .orElseThrow(() -> new IllegalArgumentException("verbs does not reach rank " + peer)));
        LongMessages reads = new LongMessages(manager, peer, registry, counters);
        VerbsEndpoint endpoint = new VerbsEndpoint(manager, peer, reads, active);
        longMessages[peer] = reads;
        endpoints[peer] = endpoint;
        return endpoint;
    }

    @Override
    public Set<String> attributes() {
        return Arrays.stream(VerbsAttribute.values())
                .filter(attribute ->
                        attribute.obstacle(adapter.device, context.parameters()).isEmpty())
                .map(VerbsAttribute::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public <T> Optional<T> service(Class<T> type) {
        return type == Rdma.class ? Optional.of(type.cast(oneSided)) : Optional.empty();
    }

    @Override
    public boolean poll() {
        if (closed) {
            return false;
        }
        registry.sweep();
        boolean happened = false;
        if (completions.fetch()) {
            while (completions.next()) {
                happened |= dispatch();
            }
        } else if (needsTicks()) {
            // Timeouts are checked only while the queue is empty, because an answer may be waiting in it.
            manager.tick();
            happened = oneSided.probes.expire();
        } else {
            watcher.tick(false);
        }
        for (int i = active.size() - 1; i >= 0; i--) {
            VerbsEndpoint endpoint = active.get(i);
            happened |= endpoint.poll(context.receiver());
            if (endpoint.deactivateIfIdle()) {
                active.remove(i);
            }
        }
        if (oneSided.hasFailures()) {
            oneSided.reportFailures();
            happened = true;
        }
        return happened;
    }

    @Override
    public boolean arm() {
        watcher.register(context.sleepSelector());
        watcher.tick(needsTicks());
        // An event comes only for a completion after the request, so look once more after making it.
        boolean idle = completions.requestEvent() && !completions.fetch() && !oneSided.hasFailures();
        for (int i = 0; i < active.size(); i++) {
            idle &= !active.get(i).hasWork();
        }
        return idle;
    }

    @Override
    public void disarm() {
        // A request for an event cannot be taken back; the next arm() forgets the event.
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        oneSided.close();
        try (adapter) {
            watcher.close();
            List<VerbsEndpoint> all =
                    Arrays.stream(endpoints).filter(Objects::nonNull).toList();
            long limit = manager.nanos(VerbsComponent.LINGER);
            linger(limit, () -> all.stream().allMatch(VerbsEndpoint::isAcknowledged));
            all.forEach(endpoint -> endpoint.disconnect(LEAVING));
            linger(limit, manager::isFlushed);
            List.copyOf(manager.byQueuePair().values()).forEach(connection -> connection.drop(LEAVING));
            manager.drain.add(adapter.datagrams, () -> {});
            linger(CLOSING_DRAIN_NANOS, manager.drain::isEmpty);
            manager.log("wrote " + counters.written + " B and read " + counters.read + " B by RDMA, and did "
                    + counters.atomics + " atomic operations");
        } finally {
            registry.close();
        }
    }

    private boolean needsTicks() {
        return manager.needsTicks() || oneSided.probes.isWaiting();
    }

    private boolean isAbandoned(int peer) {
        VerbsEndpoint endpoint = manager.knows(peer) ? endpoints[peer] : null;
        return endpoint != null && endpoint.isAbandoned();
    }

    /** Handles the current completion, and returns whether a user of one-sided operations may now be able to go on. */
    private boolean dispatch() {
        long id = completions.id();
        switch (Lane.of(id)) {
            case RECEIVES -> {
                return received((int) id);
            }
            case CONNECT_MESSAGES -> manager.sent();
            case ONE_SIDED -> {
                if (!closed) {
                    oneSided.connection(Lane.peer(id)).complete();
                }
                return true;
            }
            case FRAMES, LONG_MESSAGES -> connection(Lane.of(id), Lane.peer(id)).complete();
        }
        return false;
    }

    private boolean received(int buffer) {
        int queuePair = completions.queuePair();
        if (completions.succeeded() && !completions.isWrite() && queuePair != adapter.datagrams.number()) {
            int immediate = completions.immediate();
            int sender = VerbsEndpoint.sender(immediate);
            VerbsEndpoint endpoint = sender < endpoints.length ? endpoints[sender] : null;
            // A rank that is closing drops frames, or two such ranks could each wait for the other's buffers.
            if (endpoint != null && endpoint.owns(queuePair) && !closed) {
                endpoint.received(buffer, completions.length(), immediate);
                return false;
            }
            adapter.buffers.receiveInto(buffer);
            if (!closed && manager.byQueuePair().get(queuePair) instanceof OneSidedConnection probed) {
                oneSided.probes.received(probed);
                return true;
            }
            return false;
        }
        Optional<ConnectMessage> message = completions.succeeded() && !completions.isWrite()
                ? manager.read(buffer, completions.length())
                : Optional.empty();
        adapter.buffers.receiveInto(buffer);
        if (message.isPresent() && (!closed || message.get().lane() == Lane.FRAMES)) {
            connection(message.get().lane(), message.get().sender()).onConnectMessage(message.get());
        }
        VerbsConnection connection = manager.byQueuePair().get(queuePair);
        if (connection == null || closed) {
            return false;
        }
        if (completions.succeeded()) {
            registry.signalled(connection.peer, completions.immediate(), completions.length());
        } else if (connection.owns(queuePair)) {
            connection.end(completions.status());
        }
        return true;
    }

    private VerbsConnection connection(Lane lane, int peer) {
        return lane == Lane.ONE_SIDED
                ? oneSided.connection(peer)
                : Objects.requireNonNull(lane == Lane.FRAMES ? endpoints[peer] : longMessages[peer]);
    }

    private void linger(long limit, BooleanSupplier done) {
        long start = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        while (!done.getAsBoolean() && System.nanoTime() - start < limit) {
            if (completions.fetch() && completions.next()) {
                dispatch();
            } else {
                manager.drain.advance(System.nanoTime());
                LockSupport.parkNanos(CLOSING_PAUSE_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
