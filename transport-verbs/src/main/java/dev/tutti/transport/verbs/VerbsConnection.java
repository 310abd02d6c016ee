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
 * matter who calls, or if both do:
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
    protected final ConnectionManager switchboard;
    protected final Adapter adapter;
    private final Lane lane;
    private final CompletionQueue completions;
    private @Nullable QueuePair queuePair;
    private Stage stage = Stage.ENDED;
    private int epoch;
    private int firstPacket;
    private int underWay;
    private boolean calling;
    private long firstCall;
    private long nextCall;

    VerbsConnection(ConnectionManager switchboard, Lane lane, int peer, CompletionQueue completions) {
        this.switchboard = switchboard;
        this.lane = lane;
        this.peer = peer;
        this.completions = completions;
        adapter = switchboard.adapter;
    }

    /** Hears that requests can be posted, or more of them. */
    protected abstract void writable();

    /** Hears that the oldest request has succeeded. */
    protected abstract void succeeded();

    /** Hears that the requests under way will never complete. It may come in the middle of any call. */
    protected abstract void ended(String reason);

    /** Returns whether there may be another epoch. */
    protected boolean mayReopen() {
        return true;
    }

    /** Returns whether a request can be posted now, and else sees to it that one can later. */
    final boolean hasRoom() {
        if (stage != Stage.READY && !calling) {
            call();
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

    final void hear(ConnectMessage greeting) {
        try {
            if (greeting.epoch() < epoch || (epoch > 0 && !mayReopen())) {
                if (greeting.stage() != Stage.ENDED) {
                    greet(greeting.epoch(), Stage.ENDED);
                }
            } else if (greeting.stage() == Stage.ENDED) {
                moveTo(greeting.epoch() + 1, "the peer closed the connection");
            } else {
                if (greeting.epoch() > epoch) {
                    moveTo(greeting.epoch(), "the peer closed the connection");
                }
                join(greeting);
            }
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    final void tick(long now) {
        long waited = now - firstCall;
        if (waited
                > TimeUnit.NANOSECONDS.convert(switchboard.context.parameters().get(VerbsComponent.CONNECT_TIMEOUT))) {
            end("no answer over " + adapter.device.port() + " within "
                    + switchboard.context.parameters().describe(VerbsComponent.CONNECT_TIMEOUT)
                    + "; if RDMA does not connect the hosts, set transport to ^verbs");
        } else if (now - nextCall >= 0) {
            nextCall = now + Math.clamp(waited, FIRST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
            try {
                greet(epoch, stage);
            } catch (IOException e) {
                end(String.valueOf(e.getMessage()));
            }
        }
    }

    /** Ends this epoch, and tells the peer. */
    final void end(String reason) {
        switchboard.log("the connection to rank " + peer + " for " + lane + " has ended: " + reason);
        int over = epoch;
        moveTo(over + 1, reason);
        sayEnded(over);
    }

    /** Tells the peer that this rank is leaving. */
    final void hangUp() {
        if (queuePair != null) {
            sayEnded(epoch);
        }
    }

    private void sayEnded(int over) {
        try {
            greet(over, Stage.ENDED);
        } catch (IOException e) {
            // The peer's next request fails instead.
            switchboard.log("rank " + peer + " could not be told: " + e.getMessage());
        }
    }

    private void call() {
        try {
            QueuePair own = create();
            if (peer == switchboard.context.rank()) {
                own.connect(switchboard.path(peer), firstPacket, own.number(), firstPacket);
                stage = Stage.READY;
                return;
            }
            greet(epoch, stage);
            calling = true;
            firstCall = System.nanoTime();
            nextCall = firstCall + FIRST_PAUSE_NANOS;
            switchboard.calling().add(this);
        } catch (IOException e) {
            end(String.valueOf(e.getMessage()));
        }
    }

    private void join(ConnectMessage greeting) throws IOException {
        QueuePair own = create();
        if (stage == Stage.CREATED) {
            own.connect(switchboard.path(peer), firstPacket, greeting.queuePair(), greeting.firstPacket());
            stage = Stage.CONNECTED;
        }
        if (greeting.stage() != Stage.CREATED) {
            stage = Stage.READY;
            stopCalling();
        }
        if (greeting.stage() != Stage.READY) {
            greet(epoch, stage);
        }
        if (stage == Stage.READY) {
            writable();
        }
    }

    private QueuePair create() throws IOException {
        if (queuePair == null) {
            queuePair = QueuePair.reliable(adapter.device, adapter.depth, completions, adapter.buffers.receives);
            switchboard.byQueuePair().put(queuePair.number(), this);
            firstPacket = switchboard.firstPacket();
            stage = Stage.CREATED;
        }
        return queuePair;
    }

    private void greet(int about, Stage reached) throws IOException {
        int number = queuePair == null ? 0 : queuePair.number();
        switchboard.send(peer, new ConnectMessage(switchboard.context.rank(), about, number, firstPacket, lane, reached));
    }

    private void moveTo(int next, String reason) {
        if (queuePair != null) {
            switchboard.byQueuePair().remove(queuePair.number());
            queuePair.close();
            queuePair = null;
        }
        stopCalling();
        stage = Stage.ENDED;
        epoch = next;
        underWay = 0;
        ended(reason);
    }

    private void stopCalling() {
        if (calling) {
            calling = false;
            switchboard.calling().remove(this);
        }
    }
}
