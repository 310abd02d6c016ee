package dev.tutti.transport.verbs;

import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Finds out whether one-sided operations get through to a peer. Each end sends a packet of full size over the connection,
 * because a network may pass the short datagrams that made it and drop those. A peer has passed once its packet has come
 * and ours is acknowledged, even if that is too late for those who asked.
 */
final class PathProbes {
    private final ConnectionManager manager;
    private final BitSet sent = new BitSet();
    private final BitSet acknowledged = new BitSet();
    private final BitSet received = new BitSet();
    private final Map<Integer, OneSidedConnection> awaited = new HashMap<>();
    private final Map<Integer, String> failures = new HashMap<>();

    /** The time limit runs from here, as connecting to many peers at once takes long even when all is well. */
    private long lastNews;

    PathProbes(ConnectionManager manager) {
        this.manager = manager;
    }

    boolean hasPassed(int peer) {
        return acknowledged.get(peer) && received.get(peer);
    }

    /** Begins to probe a peer that has not passed, or throws if that has failed. */
    void ask(OneSidedConnection connection) throws IOException {
        String failure = failures.get(connection.peer);
        if (failure != null) {
            throw new IOException("verbs does not connect to rank " + connection.peer + ": " + failure);
        }
        if (awaited.put(connection.peer, connection) == null) {
            lastNews = System.nanoTime();
            send(connection);
        }
    }

    void received(OneSidedConnection connection) {
        received.set(connection.peer);
        send(connection);
        progressed(connection.peer);
    }

    boolean isWaiting() {
        return !awaited.isEmpty();
    }

    /** Fails the probes that have taken too long, and returns whether there were any. */
    boolean expire() {
        if (awaited.isEmpty() || System.nanoTime() - lastNews < manager.nanos(VerbsComponent.FALLBACK_AFTER)) {
            return false;
        }
        Map.copyOf(awaited).forEach((peer, connection) -> fail(peer, connection.whyUnconnected()));
        return true;
    }

    private void send(OneSidedConnection connection) {
        int peer = connection.peer;
        if (sent.get(peer)) {
            return;
        }
        sent.set(peer);
        Rdma.Completion completion = new Rdma.Completion() {
            @Override
            public void completed(long fetched) {
                acknowledged.set(peer);
                progressed(peer);
            }

            @Override
            public void failed(int rank, String status) {
                sent.clear(peer);
                fail(peer, status);
            }
        };
        // The bytes mean nothing, so any that are registered will do.
        connection.add(new OneSidedRequest(
                OneSidedRequest.Kind.PROBE,
                manager.adapter.buffers.region,
                0,
                128L << manager.path(peer).mtu(),
                0,
                0,
                0,
                0,
                completion));
        connection.writable();
    }

    private void progressed(int peer) {
        if (hasPassed(peer) && awaited.remove(peer) != null) {
            lastNews = System.nanoTime();
        }
    }

    private void fail(int peer, String reason) {
        manager.log("messages replace one-sided operations to rank " + peer + ": " + reason);
        awaited.remove(peer);
        failures.put(peer, reason);
    }
}
