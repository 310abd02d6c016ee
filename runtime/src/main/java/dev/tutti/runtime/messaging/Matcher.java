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
 * A rank's {@link MatchQueues}, by peer and context. They are made on first use, and last until their matching context
 * closes. So no backlog slows the messages of another peer or communicator.
 */
final class Matcher {
    private final UnexpectedMessagePool pool = new UnexpectedMessagePool();
    private final Map<Long, MatchingContext> contexts = new HashMap<>();

    /** Each peer's queues, after those for any source. */
    private final List<IntrusiveList<MatchQueues>> byPeer = new ArrayList<>();

    /** The queues that have kept a message since the last audit, or still did then. */
    private final List<MatchQueues> audited = new ArrayList<>();

    /** A hash table of its own, since a map would box its keys. */
    private @Nullable MatchQueues[] slots = new MatchQueues[64];

    private int count;
    private long receives;

    Matcher(int size) {
        for (int chain = 0; chain <= size; chain++) {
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
        chainOf(peer).add(queues);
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
        if (queues.audited && audited.size() > 2 * count) {
            pruneAudited();
        }
    }

    void post(Receive receive, MatchQueues queues) {
        receive.order = receives++;
        queues.posted.recent.add(receive);
    }

    void keep(UnexpectedMessage unexpected, MatchQueues queues) {
        if (!queues.audited) {
            audited.add(queues);
            queues.audited = true;
        }
        queues.matching.anyKeptForCollectives |= Frame.lane(queues.context) == Frame.COLLECTIVE_LANE;
        queues.kept.recent.add(unexpected);
    }

    /** Has each matching context inspect the oldest message of each peer, in each layer of its collectives. */
    void audit() {
        pruneAudited();
        // By index, since an inspection may fail a collective, and so run anything.
        for (int i = 0; i < audited.size(); i++) {
            MatchQueues queues = audited.get(i);
            UnexpectedMessage oldest = queues.kept.first();
            if (oldest != null && Frame.lane(queues.context) == Frame.COLLECTIVE_LANE) {
                queues.matching.inspect(oldest);
            }
        }
    }

    /** Returns a peer's messages that nothing has received, the oldest first, with those that a probe has set aside. */
    List<UnexpectedMessage> keptFrom(int peer) {
        List<UnexpectedMessage> found = new ArrayList<>();
        for (MatchQueues queues : chainOf(peer).snapshot()) {
            queues.kept.addTo(found);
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
        for (MatchQueues queues : chainOf(peer).snapshot()) {
            queues.posted.addTo(found);
        }
        return found;
    }

    List<Receive> wildcards() {
        return postedFor(Communicator.ANY_SOURCE);
    }

    private void pruneAudited() {
        int left = 0;
        for (int i = 0; i < audited.size(); i++) {
            MatchQueues queues = audited.get(i);
            queues.kept.trim();
            queues.audited = queues.kept.first() != null;
            if (queues.audited) {
                audited.set(left++, queues);
            }
        }
        while (audited.size() > left) {
            audited.removeLast();
        }
    }

    private IntrusiveList<MatchQueues> chainOf(int peer) {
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
