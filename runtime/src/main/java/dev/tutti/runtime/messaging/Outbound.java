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

/** Everything that this rank sends to one peer, in order. */
final class Outbound extends ListNode<Outbound> {
    /** Frames of one message before the rank looks at what comes in, so that two long sends overlap their receives. */
    private static final int FRAMES_IN_A_ROW = 4;

    private static final class Offered extends KeyedQueue<Send> {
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
    private final SingleCopyGuard singleCopy;
    private final Endpoint endpoint;
    private final Credit[] credit;
    private final int maxPayload;
    private final long eagerLimit;
    private final long singleCopyFrom;
    private final ControlQueue controls = new ControlQueue();
    private final RtsWindow backlog;
    private final IntrusiveList<Send> queued = new IntrusiveList<>();
    private final Offered offered = new Offered();

    /** Sends whose last frame is committed but still needs this rank's calls to leave. */
    private final IntrusiveList<Send> unflushed = new IntrusiveList<>();

    private @Nullable TuttiException gone;
    private long frames;
    private long offers;

    /** The memory that the last claim lay in. */
    private PackedBuffer buffer = Frame.NO_BUFFER;

    /** While it has anything left to do, it keeps itself in {@code busy}. */
    Outbound(ProgressEngine engine, IntrusiveList<Outbound> busy, SingleCopyGuard singleCopy, Endpoint endpoint, Credit[] credit) {
        this.engine = engine;
        this.busy = busy;
        this.singleCopy = singleCopy;
        this.endpoint = endpoint;
        this.credit = credit;
        backlog = new RtsWindow(credit[0]);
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
        boolean small = !synchronous && send.length <= eagerLimit;
        boolean eager = small;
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
            send.small = small;
            if (backlog.holds(send)) {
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

    /** Queues a frame for the next poll: the transport may be in the middle of a delivery. */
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

    /** Unlike other frames it is no event, or a job that stands still would seem to move. */
    void heartbeat() {
        if (gone == null) {
            controls.add(0, Frame.word1(Frame.ALIVE), 0, UnexpectedMessage.NO_BYTES);
            if (!isIn(busy)) {
                busy.add(this);
            }
        }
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
        return controls.isEmpty() ? endpoint.claim(bytes) : Endpoint.FULL;
    }

    void commitActive(long word0, long word1, long word2) {
        endpoint.commit(word0, word1, word2);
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
        // A message that fails half way queues a BROKEN, which must leave before the next one begins.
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

    /** Acts on the peer's answer to an offer, which may have been withdrawn since. */
    @NotInlined
    void answered(int type, long id) {
        Send send = offered.find(id);
        if (send == null) {
            return;
        }
        if (type != Frame.KEPT) {
            settle(send);
        }
        switch (type) {
            case Frame.CTS -> {
                send.stage = Stage.CLEARED;
                send.exposed = false;
                queued.add(send);
                markBusy();
            }
            case Frame.TAKEN -> send.finish(null);
            case Frame.PARKED -> {}
            case Frame.KEPT -> send.recalling = false;
            case Frame.RECALLED -> {
                send.stage = Stage.CANCELLED;
                send.finish(null);
            }
            default ->
                send.finish(new TuttiException("Rank " + send.destination
                        + " closed the communicator without receiving a message of " + send.length + " B."));
        }
    }

    /** Tells the peer what it must know of a send that is given up. */
    void abandon(Send send) {
        if (send.exposed) {
            singleCopy.invalidate();
        }
        if (!send.eager && (send.stage == Stage.NEW || send.stage == Stage.OFFERED)) {
            settle(send);
        }
        switch (send.stage) {
            case NEW -> {
                if (send.eager) {
                    credit[Frame.lane(send.context)].cancel(send.length);
                }
            }
            case CANCELLED -> {}
            case OFFERED, CLEARED -> control(Frame.WITHDRAWN, send.id, 0);
            case STREAMING -> {
                if (!send.isIn(unflushed)) {
                    control(Frame.BROKEN, 0, 0);
                }
            }
        }
    }

    List<Send> pending() {
        List<Send> sends = new ArrayList<>(queued.snapshot());
        offered.addTo(sends);
        sends.addAll(unflushed.snapshot());
        sends.addAll(backlog.sends());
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

    /** As {@link #close}, for a peer that has no use even for the frames that are on their way. */
    void giveUp(TuttiException cause) {
        close(cause);
        endpoint.abandon();
    }

    private void settle(Send send) {
        Send next = backlog.settle(send);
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

    /** Returns whether the send needs its place in the queue no more. */
    @NotInlined
    private boolean write(Send send) {
        if (send.stage == Stage.NEW && !send.eager) {
            return offer(send);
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
            endpoint.commit(send.id, Frame.word1(send.stage == Stage.CLEARED ? Frame.DATA : Frame.MORE), send.length);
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
    private boolean offer(Send send) {
        long at = endpoint.claim(Frame.RTS_BYTES);
        if (at == Endpoint.FULL) {
            return false;
        }
        MemorySegment direct = send.length < singleCopyFrom
                ? MemorySegment.NULL
                : send.data.nativeSegment(send.offset, send.length).orElse(MemorySegment.NULL);
        send.exposed = direct.address() != 0 && direct.scope().isAlive() && expose(send, direct);
        send.id = ++offers;
        send.stage = Stage.OFFERED;
        long[] words = {
            send.length,
            send.id,
            send.exposed ? direct.address() : 0,
            send.exposed ? singleCopy.guardAddress() : 0,
            send.exposed ? singleCopy.guardValue() : 0,
            send.key
        };
        buffer().put(at, Data.of(words), 0, Frame.RTS_BYTES);
        int flags = (send.small ? Frame.STARVED : 0) | (send.counted && backlog.isAtBound() ? Frame.AT_BOUND : 0);
        endpoint.commit(send.context, Frame.word1(Frame.RTS, flags, send.tag), send.signature);
        frames++;
        offered.recent.add(send);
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
