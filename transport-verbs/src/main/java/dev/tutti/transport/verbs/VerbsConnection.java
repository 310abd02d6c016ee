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
 * An end that is refused a queue pair, as for the limit of locked memory, says nothing and tries again later. After a
 * failure both ends drain and destroy their queue pairs, and the next use makes new ones in the next epoch.
 */
abstract class VerbsConnection {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    final int peer;
    protected final ConnectionManager manager;
    protected final Adapter adapter;
    protected final int depth;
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

    /** The id of the requests under way, which stays that of an ended epoch until they have completed. */
    private long requestId;

    /** Why the last epoch ended, for as long as the device may still use the memory of its requests. */
    private @Nullable String flushing;

    private @Nullable String refusal;
    private long firstRefusal;

    VerbsConnection(ConnectionManager manager, Lane lane, int peer, CompletionQueue completions) {
        this.manager = manager;
        this.lane = lane;
        this.peer = peer;
        this.completions = completions;
        adapter = manager.adapter;
        depth = adapter.depth(lane);
    }

    /** Called when requests can be posted, or more of them. */
    protected abstract void writable();

    /** Called when the oldest request has succeeded. */
    protected abstract void succeeded();

    /**
     * Called when the requests that have not succeeded never will, and the device is done with their memory. It may come
     * in the middle of any call.
     */
    protected abstract void ended(String reason);

    /** Returns whether there may be another epoch. */
    protected boolean mayReopen() {
        return true;
    }

    /** Returns whether a request can be posted now. If there is no connection yet, it starts to make one. */
    final boolean hasRoom() {
        if (stage != Stage.READY && !connecting && flushing == null) {
            startConnecting();
        }
        return stage == Stage.READY && underWay < depth;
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

    /** Returns why there is no connection so far. */
    final String whyUnconnected() {
        return refusal != null ? refusal : "no answer over " + adapter.device.port();
    }

    final boolean wasRefused() {
        return refusal != null;
    }

    final void post(WorkRequest request) {
        try {
            request.post(Objects.requireNonNull(queuePair), requestId);
            underWay++;
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    /** Acts on the queue's current completion, unless that is left over from an earlier epoch. */
    final void complete() {
        if (completions.id() != requestId || underWay == 0) {
            return;
        }
        underWay--;
        if (completions.succeeded()) {
            succeeded();
        } else if (flushing == null) {
            end(completions.status());
        }
        if (underWay == 0) {
            finishFlush();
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
        if (now - firstAttempt > manager.nanos(VerbsComponent.CONNECT_TIMEOUT)) {
            end(whyUnconnected() + " (" + manager.context.parameters().describe(VerbsComponent.CONNECT_TIMEOUT)
                    + "); if RDMA does not connect the hosts, set transport to ^verbs");
        } else if (now - nextAttempt >= 0) {
            attempt(now);
            if (stage == Stage.READY) {
                writable();
            }
        }
    }

    /** Ends this epoch after a failure. */
    final void end(String reason) {
        manager.log("the connection to rank " + peer + " for " + lane + " has ended: " + reason);
        disconnect(reason);
    }

    /** Ends this epoch, and tells the peer if that may have heard of it. */
    final void disconnect(String reason) {
        int over = epoch;
        boolean known = queuePair != null;
        enterEpoch(over + 1, reason);
        if (known) {
            sendEnded(over);
        }
    }

    /** Ends this epoch without a word to the peer. */
    final void drop(String reason) {
        enterEpoch(epoch + 1, reason);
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
        connecting = true;
        manager.connecting().add(this);
        firstAttempt = System.nanoTime();
        attempt(firstAttempt);
    }

    private void attempt(long now) {
        nextAttempt = now + Math.clamp(now - firstAttempt, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
        QueuePair own = create();
        if (own == null) {
            return;
        }
        try {
            if (peer == manager.context.rank()) {
                own.connect(manager.path(peer), firstPacket, own.number(), firstPacket);
                stage = Stage.READY;
                stopConnecting();
            } else {
                sendStage(epoch, stage);
            }
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    private void connectTo(ConnectMessage message) throws IOException {
        QueuePair own = create();
        if (own == null) {
            // The peer repeats its message.
            return;
        }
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

    /** Returns this epoch's queue pair, or null if there can be none yet. */
    private @Nullable QueuePair create() {
        if (queuePair == null && flushing == null) {
            try {
                queuePair = QueuePair.reliable(adapter.device, depth, completions, adapter.buffers.receives);
                manager.byQueuePair().put(queuePair.number(), this);
                firstPacket = manager.firstPacket();
                requestId = lane.id(epoch, peer);
                stage = Stage.CREATED;
                refusal = null;
            } catch (IOException e) {
                refused(String.valueOf(e.getMessage()));
            }
        }
        return queuePair;
    }

    private void refused(String reason) {
        long now = System.nanoTime();
        firstRefusal = refusal == null ? now : firstRefusal;
        refusal = reason;
        // Where frames can fall back to another transport, they do so sooner, with a warning that gives this reason.
        if (lane != Lane.FRAMES || (now - firstRefusal) / 2 > manager.nanos(VerbsComponent.FALLBACK_AFTER)) {
            manager.warnOfRefusal(peer, reason);
        }
    }

    private void sendStage(int about, Stage reached) throws IOException {
        int number = queuePair == null ? 0 : queuePair.number();
        manager.send(peer, new ConnectMessage(manager.context.rank(), about, number, firstPacket, lane, reached));
    }

    private void enterEpoch(int next, String reason) {
        if (queuePair != null) {
            int number = queuePair.number();
            long id = requestId;
            manager.drain.add(queuePair, () -> {
                // Signals whose writers saw them succeed may come until now.
                manager.byQueuePair().remove(number);
                if (requestId == id) {
                    finishFlush();
                }
            });
            queuePair = null;
        }
        stopConnecting();
        stage = Stage.ENDED;
        epoch = next;
        flushing = flushing == null ? reason : flushing;
        if (underWay == 0) {
            finishFlush();
        }
    }

    /** Reports the end of an epoch, when its last request has completed or its queue pair is destroyed. */
    private void finishFlush() {
        String reason = flushing;
        if (reason != null) {
            flushing = null;
            underWay = 0;
            ended(reason);
        }
    }

    private void stopConnecting() {
        if (connecting) {
            connecting = false;
            manager.connecting().remove(this);
        }
    }
}
