package dev.tutti.runtime.messaging;

import dev.tutti.Communicator;
import dev.tutti.jit.NotInlined;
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
    private final List<Chain<UnexpectedMessage>> kept;
    private final Chain<Receive> wildcards = new Chain<>();

    /** Messages that a matched probe has taken out of the queues. */
    private final Chain<UnexpectedMessage> setAside = new Chain<>();

    private final UnexpectedMessages pool = new UnexpectedMessages();
    private final Map<Long, MatchingContext> contexts = new HashMap<>();
    private long receives;

    Matcher(int size) {
        posted = Stream.generate(Chain<Receive>::new)
                .limit((long) size * Frame.LANES)
                .toList();
        kept = Stream.generate(Chain<UnexpectedMessage>::new)
                .limit((long) size * Frame.LANES)
                .toList();
    }

    UnexpectedMessages pool() {
        return pool;
    }

    Map<Long, MatchingContext> contexts() {
        return contexts;
    }

    boolean isOpen(long context) {
        return contexts.containsKey(Frame.contextId(context));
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

    void keep(UnexpectedMessage unexpected) {
        kept.get(index(unexpected.sender, unexpected.context)).add(unexpected);
    }

    void setAside(UnexpectedMessage unexpected) {
        setAside.add(unexpected);
    }

    /** Returns a peer's earliest message that fits a receive. */
    @Nullable
    UnexpectedMessage unexpectedFor(int peer, long context, int tag) {
        UnexpectedMessage unexpected = kept.get(index(peer, context)).first();
        while (unexpected != null && !(unexpected.context == context && fits(tag, unexpected.tag))) {
            unexpected = unexpected.next();
        }
        return unexpected;
    }

    List<UnexpectedMessage> keptFrom(int peer) {
        List<UnexpectedMessage> found = keptFrom(peer, 0);
        found.addAll(keptFrom(peer, Frame.COLLECTIVE_LANE));
        for (UnexpectedMessage unexpected : setAside.snapshot()) {
            if (unexpected.sender == peer) {
                found.add(unexpected);
            }
        }
        return found;
    }

    List<UnexpectedMessage> keptFrom(int peer, int lane) {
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
