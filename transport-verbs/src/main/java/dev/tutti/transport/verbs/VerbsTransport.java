package dev.tutti.transport.verbs;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Rdma;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.verbs.ibv.CompletionQueue;
import java.io.IOException;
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

/** One rank's transport: it hands each completion to whom it concerns. */
final class VerbsTransport implements Transport {
    private static final long CLOSING_PAUSE_NANOS = 100_000;

    private final TransportContext context;
    private final Adapter adapter;
    private final CompletionQueue completions;
    private final ConnectionManager switchboard;
    private final MemoryRegistry registry;
    private final RdmaCounters tally = new RdmaCounters();
    private final OneSided oneSided;
    private final CompletionWatcher waker;
    private final @Nullable VerbsEndpoint[] endpoints;
    private final @Nullable LongMessages[] longMessages;
    private final List<VerbsEndpoint> attention = new ArrayList<>();
    private boolean closed;

    private VerbsTransport(TransportContext context, Adapter adapter) throws IOException {
        this.context = context;
        this.adapter = adapter;
        completions = adapter.completions;
        switchboard = new ConnectionManager(adapter, context);
        registry = new MemoryRegistry(adapter.device);
        oneSided = new OneSided(switchboard, registry, tally);
        endpoints = new VerbsEndpoint[context.size()];
        longMessages = new LongMessages[context.size()];
        waker = new CompletionWatcher(adapter.events, context.rank());
        switchboard.log("using " + adapter.device.port());
    }

    static Transport open(TransportContext context) throws IOException {
        Adapter adapter = Adapter.open(context.parameters(), context.localAddress(), context.size());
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

    @Override
    public Endpoint endpoint(int peer, byte[] address) {
        switchboard.introduce(
                peer,
                VerbsAddress.decode(address)
                        .orElseThrow(() -> new IllegalArgumentException("verbs does not reach rank " + peer)));
        LongMessages reads = new LongMessages(switchboard, peer, registry, tally);
        VerbsEndpoint endpoint = new VerbsEndpoint(switchboard, peer, reads, attention);
        longMessages[peer] = reads;
        endpoints[peer] = endpoint;
        return endpoint;
    }

    @Override
    public Set<String> attributes() {
        return Arrays.stream(VerbsAttribute.values())
                .filter(attribute -> attribute.obstacle(adapter.device, context.parameters()).isEmpty())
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
        } else {
            // Only with nothing to read is it sure that no answer has come.
            switchboard.tick();
        }
        if (switchboard.calling().isEmpty()) {
            waker.tick(false);
        }
        for (int i = attention.size() - 1; i >= 0; i--) {
            VerbsEndpoint endpoint = attention.get(i);
            happened |= endpoint.poll(context.receiver());
            if (endpoint.retire()) {
                attention.remove(i);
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
        waker.watchIn(context.sleepSelector());
        waker.tick(!switchboard.calling().isEmpty());
        // An event comes only for a completion after the request, so look once more after making it.
        boolean idle = completions.requestEvent() && !completions.fetch() && !oneSided.hasFailures();
        for (int i = 0; i < attention.size(); i++) {
            idle &= !attention.get(i).hasNews();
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
            waker.close();
            List<VerbsEndpoint> all =
                    Arrays.stream(endpoints).filter(Objects::nonNull).toList();
            linger(() -> all.stream().allMatch(VerbsEndpoint::isAcknowledged));
            all.forEach(VerbsEndpoint::hangUp);
            linger(switchboard::isFlushed);
            switchboard.log("wrote " + tally.written + " B and read " + tally.read + " B by RDMA, and did "
                    + tally.atomics + " atomic operations");
        } finally {
            registry.close();
        }
    }

    /** Returns whether the current completion is news to a user of one-sided operations. */
    private boolean dispatch() {
        long id = completions.id();
        switch (Lane.of(id)) {
            case RECEIVES -> {
                return received((int) id);
            }
            case GREETINGS -> switchboard.sent();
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
        if (completions.succeeded() && !completions.isWrite() && queuePair != adapter.greetings.number()) {
            int immediate = completions.immediate();
            int sender = VerbsEndpoint.sender(immediate);
            VerbsEndpoint endpoint = sender < endpoints.length ? endpoints[sender] : null;
            // A rank that is closing drops frames, or two such ranks could each wait for the other's buffers.
            if (endpoint != null && endpoint.owns(queuePair) && !closed) {
                endpoint.received(buffer, completions.length(), immediate);
            } else {
                adapter.buffers.receiveInto(buffer);
            }
            return false;
        }
        Optional<ConnectMessage> greeting = completions.succeeded() && !completions.isWrite()
                ? switchboard.read(buffer, completions.length())
                : Optional.empty();
        adapter.buffers.receiveInto(buffer);
        if (greeting.isPresent() && (!closed || greeting.get().lane() == Lane.FRAMES)) {
            connection(greeting.get().lane(), greeting.get().sender()).hear(greeting.get());
        }
        VerbsConnection connection = switchboard.byQueuePair().get(queuePair);
        if (connection == null || closed) {
            return false;
        }
        if (completions.succeeded()) {
            registry.signalled(connection.peer, completions.immediate(), completions.length());
        } else {
            connection.end(completions.status());
        }
        return true;
    }

    private VerbsConnection connection(Lane lane, int peer) {
        return lane == Lane.ONE_SIDED
                ? oneSided.connection(peer)
                : Objects.requireNonNull(lane == Lane.FRAMES ? endpoints[peer] : longMessages[peer]);
    }

    private void linger(BooleanSupplier done) {
        long limit = TimeUnit.NANOSECONDS.convert(context.parameters().get(VerbsComponent.LINGER));
        long start = System.nanoTime();
        boolean interrupted = Thread.interrupted();
        while (!done.getAsBoolean() && System.nanoTime() - start < limit) {
            if (completions.fetch() && completions.next()) {
                dispatch();
            } else {
                LockSupport.parkNanos(CLOSING_PAUSE_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
