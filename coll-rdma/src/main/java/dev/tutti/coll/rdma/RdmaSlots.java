package dev.tutti.coll.rdma;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One communicator's registered memory and links. The ranks swap keys by messages, once, for the first call. */
final class RdmaSlots {
    private static final int KEY_WORDS = 3;

    final RdmaLayout layout;

    /** The ranks that may have filled a slot which nobody has looked at. */
    final BitSet unseen = new BitSet();

    private final CollContext context;
    private final Rdma rdma;
    private final PeerSlots[] links;
    private final long[] keys;
    private final Task swap;
    private final Rdma.@Nullable Registration registration;
    private boolean started;
    private boolean swapped;
    private boolean usable;

    /** Prepares the swap, so all ranks make this at the same call. */
    RdmaSlots(CollContext context, RdmaLayout layout, CollModule byMessages) {
        this.context = context;
        this.layout = layout;
        rdma = context.service(Rdma.class).orElseThrow();
        links = new PeerSlots[context.size()];
        keys = new long[KEY_WORDS * context.size()];
        registration = register();
        Rdma.Key key = registration == null ? new Rdma.Key(0, 0, 0) : registration.key();
        swap = byMessages.prepare(
                Collective.allgather(Data.of(new long[] {key.address(), key.length(), key.token()}), Data.of(keys)));
    }

    /** Moves the swap on, and returns whether it is over. */
    boolean open() {
        if (!started) {
            started = true;
            swap.start();
        }
        if (!swapped && swap.test()) {
            swapped = true;
            swap.close();
            connect();
        }
        return swapped;
    }

    /** Returns whether every rank has its memory. If not, the same schedules run by messages. */
    boolean isUsable() {
        return usable;
    }

    PeerSlots link(int rank) {
        return links[rank];
    }

    MemorySegment memory() {
        return Objects.requireNonNull(registration).memory();
    }

    /** Has the completion told once the transport has reported all that happened before now. */
    void afterEarlierSignals(Rdma.Completion completion) {
        Rdma.Registration own = Objects.requireNonNull(registration);
        rdma.write(context.jobRank(context.rank()), own, 0, own.key(), 0, 0, completion);
    }

    /**
     * After a failed call, peers may still write here, and a refused write would fail other communicators' writes too.
     * The memory is then left for the transport to free.
     */
    void close(boolean quiet) {
        if (!swapped) {
            swap.close();
        }
        if (registration != null && quiet) {
            registration.close();
        }
    }

    private Rdma.@Nullable Registration register() {
        try {
            if (layout.slotBytes() > rdma.maxSignalledWrite()) {
                throw new IOException("a slot is longer than the device's longest message");
            }
            Rdma.Registration memory = rdma.allocate(layout.bytes());
            Map<Integer, PeerSlots> byJobRank = new HashMap<>();
            for (int rank = 0; rank < links.length; rank++) {
                links[rank] = new PeerSlots(rank, context.jobRank(rank), context.rank(), rdma, memory, layout);
                byJobRank.put(context.jobRank(rank), links[rank]);
            }
            memory.listen((peer, value, _) -> {
                PeerSlots link = byJobRank.get(peer);
                if (link != null) {
                    link.signalled(value);
                    unseen.set(link.rank);
                }
            });
            return memory;
        } catch (IOException e) {
            LoggerFactory.getLogger(RdmaComponent.class)
                    .warn(
                            "Rank {}: rdma runs a communicator's collectives by messages: {}",
                            context.jobRank(context.rank()),
                            e.getMessage());
            return null;
        }
    }

    private void connect() {
        usable = true;
        for (int rank = 0; rank < links.length; rank++) {
            usable &= keys[KEY_WORDS * rank + 1] == layout.bytes();
        }
        for (int rank = 0; usable && rank < links.length; rank++) {
            int at = KEY_WORDS * rank;
            links[rank].connect(new Rdma.Key(keys[at], keys[at + 1], keys[at + 2]));
        }
        if (!usable && registration != null) {
            registration.close();
        }
    }
}
