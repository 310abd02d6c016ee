package dev.tutti.runtime.messaging;

import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import dev.tutti.runtime.messaging.Send.Stage;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sending side of the protocol with one peer: it writes the frames of all sends, in order. */
final class Outbound extends ListNode<Outbound> {
    /** After so many frames of one message the rank polls, so that two ranks with long sends also receive meanwhile. */
    private static final int FRAMES_IN_A_ROW = 4;

    private static final class ById extends KeyedQueue<Send> {
        @Override
        long key(Send send) {
            return send.id;
        }

        @Override
        long serial(Send send) {
            return send.id;
        }
    }

    private final ProgressEngine engine;
    private final IntrusiveList<Outbound> busy;
    private final SingleCopyGuard copyGuard;
    private final Credit[] credit;
    private final long[] bytesSent;
    private final int peer;
    private final ControlQueue controls = new ControlQueue();
    private final RtsWindow rtsWindow;
    private final IntrusiveList<Send> queued = new IntrusiveList<>();
    private final ById awaitingReply = new ById();

    /** The sends whose last frame is committed, but which the transport has not flushed yet. */
    private final IntrusiveList<Send> unflushed = new IntrusiveList<>();

    private Endpoint endpoint;
    private int maxPayload;
    private long eagerLimit;
    private long singleCopyFrom;
    private @Nullable TuttiException gone;
    private long frames;
    private long lastRtsId;
    private int claimedBytes;

    /** The memory that the last claim lay in. */
    private PackedBuffer buffer = Frame.NO_BUFFER;

    /** While it has anything left to send, it keeps itself in the list {@code busy}. */
    Outbound(
            ProgressEngine engine,
            IntrusiveList<Outbound> busy,
            SingleCopyGuard copyGuard,
            Endpoint endpoint,
            Credit[] credit,
            long[] bytesSent,
            int peer) {
        this.engine = engine;
        this.busy = busy;
        this.copyGuard = copyGuard;
        this.credit = credit;
        this.bytesSent = bytesSent;
        this.peer = peer;
        rtsWindow = new RtsWindow(credit[0]);
        use(endpoint);
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** Sets the endpoint, which may change until the first frame is sent. */
    void use(Endpoint chosen) {
        endpoint = chosen;
        // Whole elements of every predefined type, so that a piece can be reduced as it comes.
        maxPayload = endpoint.maxPayload() & -16;
        eagerLimit = Math.min(endpoint.eagerLimit(), credit[0].longest());
        singleCopyFrom = endpoint.remoteMemory().map(RemoteMemory::threshold).orElse(Long.MAX_VALUE);
    }

    long frames() {
        return frames;
    }

    boolean isBusy() {
        return isIn(busy);
    }

    @NotInlined
    void send(Send send, boolean synchronous) {
        send.route = this;
        Credit lane = credit[Frame.lane(send.context)];
        boolean eagerSized = !synchronous && send.length <= eagerLimit;
        boolean eager = eagerSized;
        if (eager && !lane.covers(send.length)) {
            // A rank that only sends has not seen the credit that was returned to it.
            for (int i = 0; i < 4 && !lane.covers(send.length) && engine.poll(); i++) {
                engine.noteEvent();
            }
            eager = lane.covers(send.length);
        }
        send.restart();
        if (gone != null) {
            send.finish(gone);
            return;
        }
        send.eager = eager;
        if (eager) {
            lane.spend(send.length);
        } else {
            send.eagerSized = eagerSized;
            if (rtsWindow.mustWait(send)) {
                return;
            }
        }
        if (isIn(busy)) {
            queued.add(send);
            push();
        } else if (!write(send)) {
            queued.add(send);
            markBusy();
        }
    }

    /** Queues a control frame for the next poll, since the transport may be in the middle of a delivery. */
    void control(int type, long word0, long word2) {
        control(word0, Frame.word1(type), word2, UnexpectedMessage.NO_BYTES);
    }

    @NotInlined
    void control(long word0, long word1, long word2, byte[] payload) {
        if (gone == null) {
            controls.add(word0, word1, word2, payload);
            markBusy();
        }
    }

    /** Joins {@code busy} first, so that the frame counts as no event. Else a job that hangs would seem to move. */
    void heartbeat() {
        if (gone == null && !isIn(busy)) {
            busy.add(this);
        }
        control(Frame.HEARTBEAT, 0, 0);
    }

    int maxPayload() {
        return maxPayload;
    }

    MemorySegment memory() {
        return endpoint.memory();
    }

    /** Claims room for an active message, which never overtakes a control frame. */
    long claimActive(int bytes) {
        if (gone != null) {
            return Endpoint.FULL;
        }
        frames += controls.push(endpoint);
        claimedBytes = bytes;
        return controls.isEmpty() ? endpoint.claim(bytes) : Endpoint.FULL;
    }

    void commitActive(long word0, long word1, long word2) {
        endpoint.commit(word0, word1, word2);
        bytesSent[peer] += claimedBytes;
        frames++;
        if (!endpoint.flushed()) {
            markBusy();
        }
    }

    /** Sends what there is room for, and returns whether there was any. */
    @NotInlined
    boolean push() {
        long before = frames;
        frames += controls.push(endpoint);
        Send head = queued.first();
        // A message that fails half way queues an ABORT, which must leave before the next one begins.
        while (head != null && controls.isEmpty() && write(head)) {
            head = queued.first();
        }
        if (endpoint.flushed()) {
            for (Send send = unflushed.first(); send != null; send = unflushed.first()) {
                send.finish(null);
            }
            if (controls.isEmpty() && queued.isEmpty()) {
                unlink();
            }
        }
        return frames != before;
    }

    /** Handles the peer's reply to an RTS, which may have been withdrawn since. */
    @NotInlined
    void onRtsReply(int type, long id) {
        Send send = awaitingReply.find(id);
        if (send == null) {
            return;
        }
        if (type != Frame.CANCEL_NACK) {
            releaseWindowSlot(send);
        }
        switch (type) {
            case Frame.CTS -> {
                send.stage = Stage.CTS_RECEIVED;
                send.exposed = false;
                queued.add(send);
                markBusy();
            }
            case Frame.FIN -> {
                // The receiver has read an exposed buffer by a single copy.
                bytesSent[peer] += send.exposed ? send.length : 0;
                send.finish(null);
            }
            case Frame.DEFER -> {}
            case Frame.CANCEL_NACK -> send.cancelPending = false;
            case Frame.CANCEL_ACK -> {
                send.stage = Stage.CANCELLED;
                send.finish(null);
            }
            default ->
                send.finish(new TuttiException("Rank " + send.destination
                        + " closed the communicator without receiving a message of " + send.length + " B."));
        }
    }

    /** Undoes what an aborted send has begun, and tells the peer if it knows of the send. */
    void abandon(Send send) {
        if (send.exposed) {
            copyGuard.invalidate();
        }
        if (!send.eager && (send.stage == Stage.NEW || send.stage == Stage.RTS_SENT)) {
            releaseWindowSlot(send);
        }
        switch (send.stage) {
            case NEW -> {
                if (send.eager) {
                    credit[Frame.lane(send.context)].cancel(send.length);
                }
            }
            case CANCELLED -> {}
            case RTS_SENT, CTS_RECEIVED -> control(Frame.WITHDRAW, send.id, 0);
            case STREAMING -> {
                if (!send.isIn(unflushed)) {
                    control(Frame.ABORT, 0, 0);
                }
            }
        }
    }

    List<Send> pending() {
        List<Send> sends = new ArrayList<>(queued.snapshot());
        awaitingReply.addTo(sends);
        sends.addAll(unflushed.snapshot());
        sends.addAll(rtsWindow.waitingSends());
        return sends;
    }

    void close(TuttiException cause) {
        if (endpoint.flushed()) {
            unflushed.snapshot().forEach(send -> send.finish(null));
        }
        gone = cause;
        pending().forEach(send -> send.abort(cause));
        unlink();
    }

    /** As {@link #close}, and also discards the frames that the transport still holds. */
    void giveUp(TuttiException cause) {
        close(cause);
        endpoint.abandon();
    }

    private void releaseWindowSlot(Send send) {
        Send next = rtsWindow.release(send);
        if (next != null) {
            queued.add(next);
            markBusy();
        }
    }

    private void markBusy() {
        if (!isIn(busy)) {
            busy.add(this);
            engine.noteEvent();
        }
    }

    /** Writes a send's next frames, and returns whether it can leave the queue. */
    @NotInlined
    private boolean write(Send send) {
        if (send.stage == Stage.NEW && !send.eager) {
            return sendRts(send);
        }
        if (send.owner != null && send.owner != Thread.currentThread()) {
            engine.wakeAll();
            return false;
        }
        int left = FRAMES_IN_A_ROW;
        do {
            int bytes = (int) Math.min(maxPayload, send.length - send.sent);
            long at = left-- == 0 ? Endpoint.FULL : endpoint.claim(bytes);
            if (at == Endpoint.FULL) {
                return false;
            }
            try {
                buffer().put(at, send.data, send.offset + send.sent, bytes);
            } catch (RuntimeException e) {
                send.abort(Failures.of(e, "A send could not read its buffer"));
                return true;
            }
            commit(send);
            send.sent += bytes;
            bytesSent[peer] += bytes;
        } while (send.sent < send.length);
        if (endpoint.flushed()) {
            send.finish(null);
        } else {
            unflushed.add(send);
            markBusy();
        }
        return true;
    }

    private void commit(Send send) {
        if (send.stage == Stage.NEW) {
            endpoint.commit(send.context, Frame.word1(Frame.EAGER, send.length, send.tag), send.signature);
        } else {
            endpoint.commit(
                    send.id, Frame.word1(send.stage == Stage.CTS_RECEIVED ? Frame.DATA : Frame.FRAGMENT), send.length);
        }
        send.stage = Stage.STREAMING;
        frames++;
    }

    private boolean expose(Send send, MemorySegment source) {
        long key = endpoint.remoteMemory().orElseThrow().expose(source);
        send.key = key == RemoteMemory.NOT_EXPOSED ? RemoteMemory.NO_KEY : key;
        return key != RemoteMemory.NOT_EXPOSED;
    }

    void conceal(Send send) {
        endpoint.remoteMemory().orElseThrow().conceal(send.key);
        send.key = RemoteMemory.NO_KEY;
    }

    @NotInlined
    private boolean sendRts(Send send) {
        long at = endpoint.claim(Frame.RTS_BYTES);
        if (at == Endpoint.FULL) {
            return false;
        }
        MemorySegment direct = send.length < singleCopyFrom
                ? MemorySegment.NULL
                : send.data.nativeSegment(send.offset, send.length).orElse(MemorySegment.NULL);
        send.exposed = direct.address() != 0 && direct.scope().isAlive() && expose(send, direct);
        send.id = ++lastRtsId;
        send.stage = Stage.RTS_SENT;
        long[] words = {
            send.length,
            send.id,
            send.exposed ? direct.address() : 0,
            send.exposed ? copyGuard.guardAddress() : 0,
            send.exposed ? copyGuard.guardValue() : 0,
            send.key
        };
        buffer().put(at, Data.of(words), 0, Frame.RTS_BYTES);
        int flags = (send.eagerSized ? Frame.NO_CREDIT : 0)
                | (send.inRtsWindow && rtsWindow.isFull() ? Frame.WINDOW_FULL : 0);
        endpoint.commit(send.context, Frame.word1(Frame.RTS, flags, send.tag), send.signature);
        frames++;
        awaitingReply.recent.add(send);
        if (!endpoint.flushed()) {
            markBusy();
        }
        return true;
    }

    @SuppressWarnings("MemorySegmentReferenceEquality") // An equal segment only costs a new buffer.
    private PackedBuffer buffer() {
        MemorySegment memory = endpoint.memory();
        if (buffer.segment() != memory) {
            buffer = PackedBuffer.of(memory);
        }
        return buffer;
    }
}
