package dev.tutti.runtime.messaging;

import dev.tutti.Communicator;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.IntrusiveList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table of a rank's {@link MatchQueues}, by peer and context. They are made on first use, and last until their
 * matching context closes. Each has its own lists, so a long one does not slow another peer or communicator.
 */
final class Matcher {
    private final UnexpectedMessagePool pool = new UnexpectedMessagePool();
    private final Map<Long, MatchingContext> contexts = new HashMap<>();

    /** The queues of receives from any source at index 0, and then those of each peer. */
    private final List<IntrusiveList<MatchQueues>> byPeer = new ArrayList<>();

    /** The queues that may hold unexpected messages, so that the check for strays need not visit all. */
    private final List<MatchQueues> withUnexpected = new ArrayList<>();

    /** A hash table of its own, since a map would box its keys. */
    private @Nullable MatchQueues[] slots = new MatchQueues[64];

    private int count;
    private long receives;

    Matcher(int size) {
        for (int list = 0; list <= size; list++) {
            byPeer.add(new IntrusiveList<>());
        }
    }

    UnexpectedMessagePool pool() {
        return pool;
    }

    Map<Long, MatchingContext> contexts() {
        return contexts;
    }

    /** Returns the queues of a peer, or of any source, if they have been made. */
    @Nullable
    @NotInlined
    MatchQueues find(int peer, long context) {
        MatchQueues queues = slots[slot(peer, context)];
        while (queues != null && (queues.context != context || queues.peer != peer)) {
            queues = queues.nextInSlot;
        }
        return queues;
    }

    /** Makes the queues that {@link #find} did not find; returns null if the matching context is closed. */
    @Nullable
    @NotInlined
    MatchQueues create(int peer, long context) {
        MatchingContext matching = contexts.get(Frame.contextId(context));
        if (matching == null) {
            return null;
        }
        MatchQueues any = null;
        if (peer != Communicator.ANY_SOURCE) {
            any = find(Communicator.ANY_SOURCE, context);
            any = any != null ? any : create(Communicator.ANY_SOURCE, context);
        }
        if (count == slots.length / 2) {
            grow();
        }
        MatchQueues queues = new MatchQueues(matching, peer, context, any == null ? null : any.posted);
        matching.queues.add(queues);
        listOf(peer).add(queues);
        insert(queues);
        count++;
        return queues;
    }

    /** Forgets the queues of a matching context that has closed. */
    void remove(MatchQueues queues) {
        int slot = slot(queues.peer, queues.context);
        if (slots[slot] == queues) {
            slots[slot] = queues.nextInSlot;
        }
        for (MatchQueues other = slots[slot]; other != null; other = other.nextInSlot) {
            if (other.nextInSlot == queues) {
                other.nextInSlot = queues.nextInSlot;
            }
        }
        queues.unlink();
        count--;
        if (queues.listed && withUnexpected.size() > 2 * count) {
            pruneWithUnexpected();
        }
    }

    void post(Receive receive, MatchQueues queues) {
        receive.order = receives++;
        queues.posted.recent.add(receive);
    }

    void addUnexpected(UnexpectedMessage unexpected, MatchQueues queues) {
        if (!queues.listed) {
            withUnexpected.add(queues);
            queues.listed = true;
        }
        queues.matching.hasUnexpectedCollective |= Frame.lane(queues.context) == Frame.COLLECTIVE_LANE;
        queues.unexpected.recent.add(unexpected);
    }

    /**
     * Shows each queue's oldest unexpected collective message to its communicator, which fails if no call can match it.
     */
    void checkStrayMessages() {
        pruneWithUnexpected();
        // By index, since an inspection may fail a collective, and so run anything.
        for (int i = 0; i < withUnexpected.size(); i++) {
            MatchQueues queues = withUnexpected.get(i);
            UnexpectedMessage oldest = queues.unexpected.first();
            if (oldest != null && Frame.lane(queues.context) == Frame.COLLECTIVE_LANE) {
                queues.matching.inspect(oldest);
            }
        }
    }

    /** Returns each peer's earliest unexpected message with that context and tag. */
    List<UnexpectedMessage> findEach(long context, int tag) {
        pruneWithUnexpected();
        List<UnexpectedMessage> found = new ArrayList<>();
        for (MatchQueues queues : withUnexpected) {
            UnexpectedMessage unexpected = queues.context == context ? queues.unexpectedFor(tag) : null;
            if (unexpected != null) {
                found.add(unexpected);
            }
        }
        return found;
    }

    /** Returns a peer's messages that nothing has received, the oldest first, with those that a probe has set aside. */
    List<UnexpectedMessage> unexpectedFrom(int peer) {
        List<UnexpectedMessage> found = new ArrayList<>();
        for (MatchQueues queues : listOf(peer).snapshot()) {
            queues.unexpected.addTo(found);
            if (Frame.lane(queues.context) == 0) {
                for (UnexpectedMessage unexpected : queues.matching.setAside.snapshot()) {
                    if (unexpected.sender == peer) {
                        found.add(unexpected);
                    }
                }
            }
        }
        found.sort(Comparator.comparingLong(unexpected -> unexpected.order));
        return found;
    }

    /** Returns the receives that name a peer. Those of one context are in the order that they were posted. */
    List<Receive> postedFor(int peer) {
        List<Receive> found = new ArrayList<>();
        for (MatchQueues queues : listOf(peer).snapshot()) {
            queues.posted.addTo(found);
        }
        return found;
    }

    List<Receive> wildcards() {
        return postedFor(Communicator.ANY_SOURCE);
    }

    private void pruneWithUnexpected() {
        int left = 0;
        for (int i = 0; i < withUnexpected.size(); i++) {
            MatchQueues queues = withUnexpected.get(i);
            queues.unexpected.trim();
            queues.listed = queues.unexpected.first() != null;
            if (queues.listed) {
                withUnexpected.set(left++, queues);
            }
        }
        while (withUnexpected.size() > left) {
            withUnexpected.removeLast();
        }
    }

    private IntrusiveList<MatchQueues> listOf(int peer) {
        return byPeer.get(peer == Communicator.ANY_SOURCE ? 0 : peer + 1);
    }

    private void grow() {
        @Nullable MatchQueues[] old = slots;
        slots = new MatchQueues[2 * old.length];
        for (MatchQueues first : old) {
            MatchQueues queues = first;
            while (queues != null) {
                MatchQueues next = queues.nextInSlot;
                insert(queues);
                queues = next;
            }
        }
    }

    private void insert(MatchQueues queues) {
        int slot = slot(queues.peer, queues.context);
        queues.nextInSlot = slots[slot];
        slots[slot] = queues;
    }

    private int slot(int peer, long context) {
        return ((int) ((context * 0x9E3779B97F4A7C15L) >>> 40) + peer) & (slots.length - 1);
    }
}
