package dev.tutti.runtime.matching;

import dev.tutti.jit.NotInlined;
import dev.tutti.Communicator;
import dev.tutti.runtime.progress.Chain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives, each in the order that they came. The queues belong to peers, not to communicators: a
 * communicator costs nothing here, and one peer's backlog never slows a receive from another.
 */
final class Matcher {
    private final List<Chain<Receive>> posted;
    private final List<Chain<Arrival>> kept;
    private final Chain<Receive> wildcards = new Chain<>();

    /** Messages that a matched probe has taken out of the queues. */
    private final Chain<Arrival> setAside = new Chain<>();

    private final Arrivals arrivals = new Arrivals();
    private final Map<Long, Space> spaces = new HashMap<>();
    private long receives;

    Matcher(int size) {
        posted = Stream.generate(Chain<Receive>::new)
                .limit((long) size * Frame.LANES)
                .toList();
        kept = Stream.generate(Chain<Arrival>::new)
                .limit((long) size * Frame.LANES)
                .toList();
    }

    Arrivals arrivals() {
        return arrivals;
    }

    Map<Long, Space> spaces() {
        return spaces;
    }

    boolean isOpen(long context) {
        return spaces.containsKey(Frame.space(context));
    }

    /** Queues a receive from a peer, or from any. */
    void post(Receive receive, int peer) {
        receive.order = receives++;
        (peer == Communicator.ANY_SOURCE ? wildcards : posted.get(index(peer, receive.context))).add(receive);
    }

    /** Returns the earliest receive that fits a message. */
    @Nullable
    @NotInlined
    Receive receiveFor(int peer, long context, int tag) {
        Receive named = firstFitting(posted.get(index(peer, context)), context, tag);
        if (wildcards.isEmpty()) {
            return named;
        }
        Receive wildcard = firstFitting(wildcards, context, tag);
        return named == null || (wildcard != null && wildcard.order < named.order) ? wildcard : named;
    }

    void keep(Arrival arrival) {
        kept.get(index(arrival.sender, arrival.context)).add(arrival);
    }

    void setAside(Arrival arrival) {
        setAside.add(arrival);
    }

    /** Returns a peer's earliest message that fits a receive. */
    @Nullable
    Arrival arrivalFor(int peer, long context, int tag) {
        Arrival arrival = kept.get(index(peer, context)).first();
        while (arrival != null && !(arrival.context == context && fits(tag, arrival.tag))) {
            arrival = arrival.next();
        }
        return arrival;
    }

    List<Arrival> keptFrom(int peer) {
        List<Arrival> found = keptFrom(peer, 0);
        found.addAll(keptFrom(peer, Frame.COLLECTIVE_LANE));
        for (Arrival arrival : setAside.snapshot()) {
            if (arrival.sender == peer) {
                found.add(arrival);
            }
        }
        return found;
    }

    List<Arrival> keptFrom(int peer, int lane) {
        return kept.get(peer * Frame.LANES + lane).snapshot();
    }

    List<Receive> postedFor(int peer) {
        List<Receive> found = new ArrayList<>();
        for (int lane = 0; lane < Frame.LANES; lane++) {
            found.addAll(posted.get(peer * Frame.LANES + lane).snapshot());
        }
        return found;
    }

    List<Receive> wildcards() {
        return wildcards.snapshot();
    }

    private static @Nullable Receive firstFitting(Chain<Receive> queue, long context, int tag) {
        Receive receive = queue.first();
        while (receive != null && !(receive.context == context && fits(receive.tag, tag))) {
            receive = receive.next();
        }
        return receive;
    }

    private static boolean fits(int wanted, int tag) {
        return wanted == tag || wanted == Communicator.ANY_TAG;
    }

    private static int index(int peer, long context) {
        return peer * Frame.LANES + Frame.lane(context);
    }
}
