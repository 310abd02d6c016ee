package dev.tutti.coll.rdma;

import dev.tutti.Collective;
import dev.tutti.coll.AllOrNone;
import dev.tutti.coll.CollContext;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One communicator's registered memory, and its slots for each peer. The first call sets them up on all ranks or on none. */
final class RdmaSlots implements AllOrNone.Resource {
    private static final int KEY_BYTES = 3 * Long.BYTES;

    final RdmaLayout layout;

    /** The ranks that may have filled a slot whose header has not been checked yet. */
    final BitSet unchecked = new BitSet();

    private final CollContext context;
    private final Rdma rdma;
    private final PeerSlots[] peers;
    private final AllOrNone setup;
    private Rdma.@Nullable Registration registration;
    private @Nullable IOException connectFailure;
    private boolean setupOver;
    private boolean usable;

    /** Prepares the set-up, so all ranks make this for the same call. */
    RdmaSlots(CollContext context, RdmaLayout layout, Collective call) {
        this.context = context;
        this.layout = layout;
        rdma = context.service(Rdma.class).orElseThrow();
        peers = new PeerSlots[context.size()];
        setup = new AllOrNone(context, call, this);
    }

    /** Advances the set-up without waiting, and returns whether it is over. */
    boolean testSetup() {
        if (!setupOver && setup.test()) {
            setupOver = true;
            setup.close();
            usable = setup.refusal().isEmpty();
            if (!usable && registration != null) {
                registration.close();
            }
        }
        return setupOver;
    }

    /** Returns whether every rank has its memory. If not, the same schedules run by messages. */
    boolean isUsable() {
        return usable;
    }

    PeerSlots peerSlots(int rank) {
        return peers[rank];
    }

    MemorySegment memory() {
        return Objects.requireNonNull(registration).memory();
    }

    /** Calls the completion after all signals that have arrived so far, by an empty write to this rank itself. */
    void afterEarlierSignals(Rdma.Completion completion) {
        Rdma.Registration own = Objects.requireNonNull(registration);
        rdma.write(context.jobRank(context.rank()), own, 0, own.key(), 0, 0, completion);
    }

    /**
     * After a failed call, peers may still write here, and a refused write would fail other communicators' writes too.
     * The memory is then left for the transport to free.
     */
    void close(boolean clean) {
        if (!setupOver) {
            setup.close();
        }
        if (registration != null && clean) {
            registration.close();
        }
    }

    @Override
    public byte[] acquire() throws IOException {
        try {
            if (layout.slotBytes() > rdma.maxSignalledWrite()) {
                throw new IOException("a slot is longer than the device's longest message");
            }
            Rdma.Registration memory = rdma.allocate(layout.bytes());
            registration = memory;
            Map<Integer, PeerSlots> byJobRank = new HashMap<>();
            for (int rank = 0; rank < peers.length; rank++) {
                peers[rank] = new PeerSlots(rank, context.jobRank(rank), context.rank(), rdma, memory, layout);
                byJobRank.put(context.jobRank(rank), peers[rank]);
            }
            memory.listen((peer, value, _) -> {
                PeerSlots peerSlots = byJobRank.get(peer);
                if (peerSlots != null) {
                    peerSlots.signalled(value);
                    unchecked.set(peerSlots.rank);
                }
            });
            Rdma.Key key = memory.key();
            return ByteBuffer.allocate(KEY_BYTES)
                    .putLong(key.address())
                    .putLong(key.length())
                    .putLong(key.token())
                    .array();
        } catch (IOException e) {
            LoggerFactory.getLogger(RdmaComponent.class)
                    .warn(
                            "Rank {}: rdma runs a communicator's collectives by messages: {}",
                            context.jobRank(context.rank()),
                            e.getMessage());
            throw e;
        }
    }

    /** A write that cannot be made fails its call, so each pair is tried first. That includes this rank itself. */
    @Override
    public boolean prepareToConnect() {
        boolean connected = true;
        try {
            for (int rank = 0; rank < peers.length; rank++) {
                connected &= rdma.connect(context.jobRank(rank));
            }
            return connected;
        } catch (IOException e) {
            connectFailure = e;
            return true;
        }
    }

    @Override
    public void connect(List<byte[]> keys) throws IOException {
        if (connectFailure != null) {
            throw connectFailure;
        }
        for (int rank = 0; rank < peers.length; rank++) {
            ByteBuffer key = ByteBuffer.wrap(keys.get(rank));
            if (key.remaining() != KEY_BYTES || key.getLong(Long.BYTES) != layout.bytes()) {
                throw new IOException("the memory of rank " + rank + " has another length");
            }
            peers[rank].connect(new Rdma.Key(key.getLong(), key.getLong(), key.getLong()));
        }
    }
}
