package dev.tutti.transport.shm;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.RemoteMemory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that passes to and from one peer: our ring in its mailbox, and its ring in ours. */
final class ShmEndpoint implements Endpoint {
    private final ShmTransport transport;
    private final PeerHandles handles;
    private final int peer;
    private final ShmAddress address;
    private final Ring.Writer out;
    private final int maxPayload;
    private Ring.@Nullable Reader in;
    private boolean announced;
    private boolean active;

    /** Whether a claim was refused, and how far the reader was then. */
    private boolean refused;

    private long refusedAt;
    private @Nullable String failure;
    private boolean lost;

    ShmEndpoint(ShmTransport transport, int peer, ShmAddress address, Ring.Writer out, int maxPayload) {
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
    public long claim(int length) {
        Objects.checkIndex(length, maxPayload + 1);
        Mailbox mailbox = mailbox();
        if (mailbox == null) {
            return FULL;
        }
        long offset = out.claim(mailbox.memory(), length);
        if (offset == FULL && !refused) {
            refused = true;
            refusedAt = out.consumed();
        }
        return offset;
    }

    @Override
    public MemorySegment memory() {
        Mailbox mailbox = mailbox();
        if (mailbox == null) {
            throw new IllegalStateException("No claim stands for rank " + peer + ": " + failure);
        }
        return mailbox.memory();
    }

    @Override
    public void commit(long word0, long word1, long word2) {
        Mailbox mailbox = mailbox();
        if (mailbox != null) {
            out.commit(mailbox.memory(), word0, word1, word2);
            if (mailbox.takeSleeper()) {
                wake();
            }
        }
    }

    @Override
    public Optional<RemoteMemory> remoteMemory() {
        return transport.singleCopy().from(address);
    }

    /** Wakes the peer without opening a ring to it. */
    void wakeIfAsleep() {
        Mailbox mailbox = failure == null ? mapped() : null;
        if (mailbox != null && mailbox.takeSleeper()) {
            wake();
        }
    }

    /** Returns the peer's mailbox with our ring in it, or null if the endpoint is broken. */
    private @Nullable Mailbox mailbox() {
        Mailbox mailbox = failure == null ? mapped() : null;
        return mailbox == null || announced ? mailbox : announceIn(mailbox);
    }

    private @Nullable Mailbox mapped() {
        Mailbox mailbox = handles.mapped(peer);
        try {
            return mailbox != null ? mailbox : handles.map(peer, address.file());
        } catch (IOException e) {
            fail(e);
            return null;
        }
    }

    private @Nullable Mailbox announceIn(Mailbox mailbox) {
        try {
            address.file().back(out.base, Ring.footprint(out.capacity));
        } catch (IOException e) {
            fail(e);
            return null;
        }
        mailbox.announce(transport.rank(), out.capacity);
        announced = true;
        activate();
        return mailbox;
    }

    private void wake() {
        try {
            handles.ring(peer, address.doorbell());
        } catch (IOException e) {
            fail(e);
        }
    }

    /** Starts to read the peer's ring in our mailbox, if it has opened one. */
    void lookForRing(Mailbox own, long offset, int maxCapacity) {
        long capacity = in == null && !lost ? own.capacity(peer) : 0;
        if (capacity == 0) {
            return;
        }
        if (capacity < Ring.MIN_CAPACITY || capacity > maxCapacity || Long.bitCount(capacity) != 1) {
            fail(new IOException("it announced a ring of " + capacity + " bytes in shared memory"));
        } else {
            in = new Ring.Reader(own.memory(), offset, (int) capacity);
            activate();
        }
    }

    boolean poll(Receiver receiver) {
        Ring.Reader ring = in;
        if (ring != null && ring.hasFrame()) {
            try {
                ring.deliver(peer, receiver, transport.handBack());
                if (ring.takeSleeper()) {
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
        Mailbox mailbox = refused ? mailbox() : null;
        if (mailbox != null && !out.sleepWhileAt(mailbox.memory(), refusedAt)) {
            out.awake(mailbox.memory());
            refused = false;
            return false;
        }
        return lost || (failure == null && (in == null || !in.hasFrame()));
    }

    void disarm() {
        Mailbox mailbox = refused ? handles.mapped(peer) : null;
        if (mailbox != null) {
            out.awake(mailbox.memory());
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
