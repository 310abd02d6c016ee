package dev.tutti.transport.shm;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.RemoteMemory;
import dev.tutti.transport.Words;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The connection to one peer: this rank's ring in the peer's mailbox, and the peer's ring in this rank's. */
final class ShmEndpoint implements Endpoint {
    private final ShmTransport transport;
    private final PeerHandles handles;
    private final int peer;
    private final ShmAddress address;
    private final Ring.Writer out;
    private final int maxPayload;
    private final long ringOffset;
    private Ring.@Nullable Reader in;

    /** Our ring as it was last mapped. */
    private @Nullable Mapping mapping;

    private boolean active;

    /** Whether a claim was refused, and how far the reader was then. */
    private boolean refused;

    private long refusedAt;
    private @Nullable String failure;
    private boolean lost;

    private record Mapping(ShmMailbox mailbox, MemorySegment memory, Words words) {}

    ShmEndpoint(
            ShmTransport transport, int peer, ShmAddress address, long ringOffset, Ring.Writer out, int maxPayload) {
        this.ringOffset = ringOffset;
        this.transport = transport;
        this.handles = transport.handles();
        this.peer = peer;
        this.address = address;
        this.out = out;
        this.maxPayload = maxPayload;
    }

    @Override
    public int maxPayload() {
        return maxPayload;
    }

    @Override
    public int eagerLimit() {
        return transport.eagerLimit();
    }

    @Override
    @NotInlined
    public long claim(int length) {
        Objects.checkIndex(length, maxPayload + 1);
        Mapping ring = ring();
        if (ring == null) {
            return FULL;
        }
        long offset = out.claim(ring.words, length);
        if (offset == FULL && !refused) {
            refused = true;
            refusedAt = out.consumed();
        }
        return offset;
    }

    @Override
    public MemorySegment memory() {
        Mapping ring = ring();
        if (ring == null) {
            throw new IllegalStateException("No claim stands for rank " + peer + ": " + failure);
        }
        return ring.memory;
    }

    @Override
    @NotInlined
    public void commit(long word0, long word1, long word2) {
        Mapping ring = ring();
        if (ring != null) {
            out.commit(ring.words, word0, word1, word2);
            if (ring.mailbox.clearSleepFlag()) {
                wake();
            }
        }
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return transport.singleCopy().from(address);
    }

    MailboxFile file() {
        return address.file();
    }

    /** Wakes the peer without opening a ring to it. */
    void wakeIfAsleep() {
        ShmMailbox mailbox = failure == null ? mapped() : null;
        if (mailbox != null && mailbox.clearSleepFlag()) {
            wake();
        }
    }

    /** Returns our ring in the peer's mailbox, or null if the endpoint is broken. */
    @NotInlined
    private @Nullable Mapping ring() {
        Mapping ring = mapping;
        return failure != null ? null : ring != null && ring.mailbox == handles.mapped(peer) ? ring : mapRing();
    }

    private @Nullable ShmMailbox mapped() {
        ShmMailbox mailbox = handles.mapped(peer);
        try {
            return mailbox != null ? mailbox : handles.map(peer, address.file());
        } catch (IOException e) {
            fail(e);
            return null;
        }
    }

    private @Nullable Mapping mapRing() {
        ShmMailbox mailbox = mapped();
        if (mailbox == null) {
            return null;
        }
        if (mapping == null) {
            try {
                address.file().allocatePages(ringOffset, Ring.footprint(out.capacity));
            } catch (IOException e) {
                fail(e);
                return null;
            }
            mailbox.announce(transport.rank(), out.capacity);
            activate();
        }
        MemorySegment memory = mailbox.ring(ringOffset, out.capacity);
        mapping = new Mapping(mailbox, memory, new Words(memory));
        return mapping;
    }

    @NotInlined
    private void wake() {
        try {
            handles.ringDoorbell(peer, address.doorbell());
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Starts to read the peer's ring in our mailbox, if it has opened one. */
    void lookForRing(ShmMailbox own, long offset, int maxCapacity) {
        long capacity = in == null && !lost ? own.capacity(peer) : 0;
        if (capacity == 0) {
            return;
        }
        if (capacity < Ring.MIN_CAPACITY || capacity > maxCapacity || Long.bitCount(capacity) != 1) {
            fail(new IOException("it announced a ring of " + capacity + " bytes in shared memory"));
        } else {
            in = new Ring.Reader(own.ring(offset, (int) capacity), (int) capacity);
            activate();
        }
    }

    boolean poll(Receiver receiver) {
        Ring.Reader ring = in;
        if (ring != null && ring.hasFrame()) {
            try {
                ring.deliver(peer, receiver, transport.handBack());
                if (ring.clearSleepFlag()) {
                    wake();
                }
            } catch (IOException e) {
                in = null;
                fail(e);
            }
            return true;
        }
        if (failure != null && !lost) {
            lost = true;
            in = null;
            receiver.lost(peer, failure);
            return true;
        }
        return false;
    }

    /** Returns whether the rank may sleep, as far as this peer goes. */
    boolean arm() {
        Mapping ring = refused ? ring() : null;
        if (ring != null && !out.sleepWhileAt(ring.words, refusedAt)) {
            out.awake(ring.words);
            refused = false;
            return false;
        }
        return lost || (failure == null && (in == null || !in.hasFrame()));
    }

    void disarm() {
        Mapping ring = refused ? ring() : null;
        if (ring != null) {
            out.awake(ring.words);
        }
    }

    private void fail(IOException cause) {
        if (failure == null) {
            failure = String.valueOf(cause.getMessage());
            activate();
        }
    }

    private void activate() {
        if (!active) {
            active = true;
            transport.activate(this);
        }
    }
}
