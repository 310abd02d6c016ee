package dev.tutti.transport.verbs;

import dev.tutti.transport.verbs.ConnectMessage.Stage;
import dev.tutti.transport.verbs.ibv.CompletionQueue;
import dev.tutti.transport.verbs.ibv.QueuePair;
import dev.tutti.transport.verbs.ibv.WorkRequest;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One lane to one peer: a reliable connection that is made on first use. Both ends run the same steps, so it does not
 * matter who begins, or if both do:
 *
 * <pre>
 * A: CREATED  →  B connects, and answers CONNECTED  →  A connects, may send, and answers READY  →  B may send
 * </pre>
 *
 * After a failure both ends destroy their queue pairs, and the next use makes new ones in the next epoch.
 */
abstract class VerbsConnection {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    final int peer;
    protected final ConnectionManager manager;
    protected final Adapter adapter;
    private final Lane lane;
    private final CompletionQueue completions;
    private @Nullable QueuePair queuePair;
    private Stage stage = Stage.ENDED;
    private int epoch;
    private int firstPacket;
    private int underWay;
    private boolean connecting;
    private long firstAttempt;
    private long nextAttempt;

    VerbsConnection(ConnectionManager manager, Lane lane, int peer, CompletionQueue completions) {
        this.manager = manager;
        this.lane = lane;
        this.peer = peer;
        this.completions = completions;
        adapter = manager.adapter;
    }

    /** Called when requests can be posted, or more of them. */
    protected abstract void writable();

    /** Called when the oldest request has succeeded. */
    protected abstract void succeeded();

    /** Called when the requests under way will never complete. It may come in the middle of any call. */
    protected abstract void ended(String reason);

    /** Returns whether there may be another epoch. */
    protected boolean mayReopen() {
        return true;
    }

    /** Returns whether a request can be posted now. If there is no connection yet, it starts to make one. */
    final boolean hasRoom() {
        if (stage != Stage.READY && !connecting) {
            startConnecting();
        }
        return stage == Stage.READY && underWay < adapter.depth;
    }

    /** Returns whether this end has been joined to the other, which may not know it yet. */
    final boolean isConnected() {
        return stage == Stage.CONNECTED || stage == Stage.READY;
    }

    final boolean owns(int number) {
        return queuePair != null && queuePair.number() == number;
    }

    final int underWay() {
        return underWay;
    }

    final void post(WorkRequest request) {
        try {
            request.post(Objects.requireNonNull(queuePair), lane.id(epoch, peer));
            underWay++;
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    /** Acts on the queue's current completion, unless that is left over from an earlier epoch. */
    final void complete() {
        if (completions.id() != lane.id(epoch, peer)) {
            return;
        }
        if (completions.succeeded()) {
            underWay--;
            succeeded();
        } else {
            end(completions.status());
        }
    }

    final void onConnectMessage(ConnectMessage message) {
        try {
            if (message.epoch() < epoch || (epoch > 0 && !mayReopen())) {
                if (message.stage() != Stage.ENDED) {
                    sendStage(message.epoch(), Stage.ENDED);
                }
            } else if (message.stage() == Stage.ENDED) {
                enterEpoch(message.epoch() + 1, "the peer closed the connection");
            } else {
                if (message.epoch() > epoch) {
                    enterEpoch(message.epoch(), "the peer closed the connection");
                }
                connectTo(message);
            }
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    final void tick(long now) {
        long waited = now - firstAttempt;
        if (waited > TimeUnit.NANOSECONDS.convert(manager.context.parameters().get(VerbsComponent.CONNECT_TIMEOUT))) {
            end("no answer over " + adapter.device.port() + " within "
                    + manager.context.parameters().describe(VerbsComponent.CONNECT_TIMEOUT)
                    + "; if RDMA does not connect the hosts, set transport to ^verbs");
        } else if (now - nextAttempt >= 0) {
            nextAttempt = now + Math.clamp(waited, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
            try {
                sendStage(epoch, stage);
            } catch (IOException e) {
                end(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Ends this epoch, and tells the peer. */
    final void end(String reason) {
        manager.log("the connection to rank " + peer + " for " + lane + " has ended: " + reason);
        int over = epoch;
        enterEpoch(over + 1, reason);
        sendEnded(over);
    }

    /** Tells the peer that this rank is leaving. */
    final void disconnect() {
        if (queuePair != null) {
            sendEnded(epoch);
        }
    }

    private void sendEnded(int over) {
        try {
            sendStage(over, Stage.ENDED);
        } catch (IOException e) {
            // The peer's next request fails instead.
            manager.log("rank " + peer + " could not be told: " + e.getMessage());
        }
    }

    private void startConnecting() {
        try {
            QueuePair own = create();
            if (peer == manager.context.rank()) {
                own.connect(manager.path(peer), firstPacket, own.number(), firstPacket);
                stage = Stage.READY;
                return;
            }
            sendStage(epoch, stage);
            connecting = true;
            firstAttempt = System.nanoTime();
            nextAttempt = firstAttempt + FIRST_PAUSE_NANOS;
            manager.connecting().add(this);
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    private void connectTo(ConnectMessage message) throws IOException {
        QueuePair own = create();
        if (stage == Stage.CREATED) {
            own.connect(manager.path(peer), firstPacket, message.queuePair(), message.firstPacket());
            stage = Stage.CONNECTED;
        }
        if (message.stage() != Stage.CREATED) {
            stage = Stage.READY;
            stopConnecting();
        }
        if (message.stage() != Stage.READY) {
            sendStage(epoch, stage);
        }
        if (stage == Stage.READY) {
            writable();
        }
    }

    private QueuePair create() throws IOException {
        if (queuePair == null) {
            queuePair = QueuePair.reliable(adapter.device, adapter.depth, completions, adapter.buffers.receives);
            manager.byQueuePair().put(queuePair.number(), this);
            firstPacket = manager.firstPacket();
            stage = Stage.CREATED;
        }
        return queuePair;
    }

    private void sendStage(int about, Stage reached) throws IOException {
        int number = queuePair == null ? 0 : queuePair.number();
        manager.send(peer, new ConnectMessage(manager.context.rank(), about, number, firstPacket, lane, reached));
    }

    private void enterEpoch(int next, String reason) {
        if (queuePair != null) {
            manager.byQueuePair().remove(queuePair.number());
            queuePair.close();
            queuePair = null;
        }
        stopConnecting();
        stage = Stage.ENDED;
        epoch = next;
        underWay = 0;
        ended(reason);
    }

    private void stopConnecting() {
        if (connecting) {
            connecting = false;
            manager.connecting().remove(this);
        }
    }
}
