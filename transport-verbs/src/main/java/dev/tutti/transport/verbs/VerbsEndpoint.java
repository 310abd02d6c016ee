package dev.tutti.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The frames to and from one peer. Each is one send out of a bounce buffer, and costs a credit, which comes back once
 * the frame has been delivered: with a frame going the other way, or else in a send of no bytes.
 *
 * <pre>
 * bytes:           0 word0   8 word1   16 word2   24 payload
 * immediate data:  sender:24 | credits returned:8
 * </pre>
 */
final class VerbsEndpoint extends VerbsConnection implements Endpoint {
    static final int HEADER = 3 * Long.BYTES;

    private static final int NO_BUFFER = -1;

    private final BufferPool buffers;
    private final MemorySegment memory;
    private final RemoteMemory longMessages;
    private final List<VerbsEndpoint> active;
    private final int maxPayload;
    private final int eagerLimit;
    private final int window;
    private final int self;

    /** The buffer of each send under way. */
    private final IntQueue sending;

    /** The buffer and then the length of each frame that has come. */
    private final IntQueue arrived;

    private int credits;
    private int creditsToReturn;
    private int claimed;
    private int unacknowledged;
    private boolean refused;
    private boolean isActive;
    private @Nullable String loss;
    private boolean lossReported;
    private boolean abandoned;

    /** It keeps itself in {@code active} while a poll may have something to do for it. */
    VerbsEndpoint(ConnectionManager manager, int peer, RemoteMemory longMessages, List<VerbsEndpoint> active) {
        super(manager, Lane.FRAMES, peer, manager.adapter.completions);
        this.longMessages = longMessages;
        this.active = active;
        buffers = adapter.buffers;
        memory = buffers.region.memory();
        maxPayload =
                Math.min(adapter.address.maxPayload(), manager.address(peer).maxPayload());
        eagerLimit = Math.toIntExact(manager.context.parameters().get(VerbsComponent.EAGER_LIMIT));
        window = adapter.address.credits();
        credits = manager.address(peer).credits();
        self = manager.context.rank();
        sending = new IntQueue(depth);
        arrived = new IntQueue(2 * window);
    }

    static int sender(int immediate) {
        return immediate >>> 8;
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public int eagerLimit() {
        return eagerLimit;
    }

    @Override
    public long claim(int length) {
        Objects.checkIndex(length, maxPayload + 1);
        refused = !canSend();
        if (refused) {
            activate();
            return FULL;
        }
        claimed = length;
        return buffers.offset(buffers.next()) + HEADER;
    }

    @Override
    public MemorySegment memory() {
        return memory;
    }

    @Override
    public void commit(long word0, long word1, long word2) {
        int buffer = buffers.take();
        long offset = buffers.offset(buffer);
        memory.set(JAVA_LONG, offset, word0);
        memory.set(JAVA_LONG, offset + 8, word1);
        memory.set(JAVA_LONG, offset + 16, word2);
        credits--;
        unacknowledged++;
        send(buffer, offset, HEADER + claimed);
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return Optional.of(longMessages);
    }

    @Override
    public String obstacle() {
        if (wasRefused()) {
            manager.refusalWasReported();
        }
        return whyUnconnected();
    }

    /** Frees the queue pair, and reports no loss. */
    @Override
    public void abandon() {
        abandoned = true;
        lossReported = true;
        if (loss == null) {
            disconnect("this rank has given it up");
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Returns whether the peer's device has every frame, or never will. */
    boolean isAcknowledged() {
        return unacknowledged == 0 || abandoned;
    }

    /** Takes a filled receive buffer, and posts it again when it is done with it. */
    void received(int buffer, long length, int immediate) {
        credits += immediate & 0xff;
        if (length == 0) {
            buffers.receiveInto(buffer);
        } else if (length < HEADER || length > HEADER + maxPayload || arrived.size() / 2 + creditsToReturn >= window) {
            buffers.receiveInto(buffer);
            end("it sent a frame of " + length + " B, which breaks the protocol");
        } else {
            arrived.add(buffer);
            arrived.add((int) length - HEADER);
            activate();
        }
    }

    /** Delivers one frame or the loss, and returns whether it did, or whether a refused claim would now succeed. */
    boolean poll(Receiver receiver) {
        boolean happened = hasWork();
        if (arrived.size() > 0) {
            deliver(receiver);
        } else if (loss != null && !lossReported) {
            lossReported = true;
            receiver.lost(peer, "verbs: " + loss);
        }
        if (owesCredit() && hasRoom()) {
            send(NO_BUFFER, 0, 0);
        }
        refused = refused && loss == null && !canSend();
        return happened;
    }

    boolean hasWork() {
        return arrived.size() > 0 || (loss != null && !lossReported) || (refused && canSend());
    }

    /** Returns whether it needs no more polls, in which case the caller takes it off the list. */
    boolean deactivateIfIdle() {
        isActive = refused || owesCredit() || hasWork();
        return !isActive;
    }

    @Override
    protected void writable() {
        // An endpoint that was refused a claim is in the active list, so the poll looks at it next.
    }

    @Override
    protected void succeeded() {
        releaseOldest();
    }

    @Override
    protected void ended(String reason) {
        while (sending.size() > 0) {
            releaseOldest();
        }
        if (loss == null) {
            loss = reason;
            activate();
        }
    }

    @Override
    protected boolean mayReopen() {
        return false;
    }

    private boolean canSend() {
        return loss == null && hasRoom() && credits > 0 && buffers.anyFree();
    }

    private boolean owesCredit() {
        return 2 * creditsToReturn >= window && loss == null;
    }

    private void deliver(Receiver receiver) {
        int buffer = arrived.remove();
        int length = arrived.remove();
        long offset = buffers.offset(buffer);
        try {
            receiver.deliver(
                    peer,
                    memory.get(JAVA_LONG, offset),
                    memory.get(JAVA_LONG, offset + 8),
                    memory.get(JAVA_LONG, offset + 16),
                    memory,
                    offset + HEADER,
                    length);
        } finally {
            buffers.receiveInto(buffer);
            creditsToReturn++;
        }
    }

    private void send(int buffer, long offset, int length) {
        int immediate = self << 8 | creditsToReturn;
        creditsToReturn = 0;
        sending.add(buffer);
        post(adapter.request.of(buffers.region, offset, length).send(immediate));
    }

    private void releaseOldest() {
        int buffer = sending.remove();
        if (buffer != NO_BUFFER) {
            buffers.release(buffer);
            unacknowledged--;
        }
    }

    private void activate() {
        if (!isActive) {
            isActive = true;
            active.add(this);
        }
    }
}
