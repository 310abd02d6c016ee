package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.group.DisplayNames;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.ProgressEngine;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's channels. Each module has its own layer of the matching context, and the channels of a layer take
 * consecutive tags. All ranks open them in the same order, so equal tags belong together.
 */
final class ChannelTable {
    private static final int KEPT = CollectiveLog.KEPT;

    /** For making communicators, and for sparse exchanges. Layer 0 is the program's. */
    static final int RUNTIME_LAYER = 1;

    static final int FIRST_MODULE_LAYER = 2;

    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final Membership members;
    private final ScratchPool scratch;
    private final DisplayNames names;
    private final CollectiveLog log;
    private final IntrusiveList<TaskChannel> open = new IntrusiveList<>();
    private final IntrusiveList<TaskChannel> spare = new IntrusiveList<>();

    /** How many channels each layer has opened, which is its next tag. */
    private int[] opened = new int[8];

    /**
     * The signatures of each layer's last channels, by tag. The {@link CollectiveLog} cannot supply them: it is indexed
     * by the program's calls, and a layer may open no channel for one, or several, or one for an interposer's own call.
     */
    private long[] signatures = new long[opened.length * KEPT];

    ChannelTable(ProgressEngine engine, Members members, ScratchPool scratch, CollectiveLog log) {
        this.log = log;
        this.engine = engine;
        matching = members.matching();
        this.members = members;
        this.scratch = scratch;
        names = members.names();
    }

    /** Opens a layer's next channel; without a call, it is for the runtime's own collective that was logged last. */
    @NotInlined
    TaskChannel open(int layer, @Nullable Collective call) {
        if (layer >= opened.length) {
            opened = Arrays.copyOf(opened, layer + 1);
            signatures = Arrays.copyOf(signatures, opened.length * KEPT);
        }
        TaskChannel channel = spare.first();
        if (channel == null) {
            channel = new TaskChannel(engine, matching, this);
        }
        long signature = call == null ? log.signature(log.count() - 1) : log.signatureOf(call);
        boolean irregular = call != null && (isInter() || Signature.isIrregular(Calls.kind(call)));
        signatures[layer * KEPT + (opened[layer] & (KEPT - 1))] = signature;
        channel.open(layer, opened[layer]++ & Integer.MAX_VALUE, irregular ? call : null, signature);
        open.add(channel);
        return channel;
    }

    void recycle(TaskChannel channel) {
        spare.add(channel);
    }

    /**
     * Returns the error that an unexpected message proves, or null. Ranks that disagree on a size may choose different
     * algorithms, and then wait for each other with no receive ever seeing the difference.
     */
    @Nullable
    TuttiException strayError(UnexpectedMessage unexpected) {
        int peer = matching.peerOf(unexpected.sender());
        long theirs = Signature.withoutOrder(unexpected.signature(), isInter());
        for (TaskChannel channel = open.first(); channel != null; channel = channel.next()) {
            if (channel.carries(unexpected)) {
                return channel.disagreement(peer, theirs);
            }
        }
        // Tags wrap at 31 bits.
        int layer = unexpected.layer();
        int age = layer < opened.length ? (opened[layer] - unexpected.tag()) << 1 >> 1 : 0;
        if (age <= 0) {
            return null;
        }
        long mine = age <= KEPT ? signatures[layer * KEPT + (unexpected.tag() & (KEPT - 1))] : theirs;
        return CollectiveLog.agree(mine, theirs)
                ? new TuttiException("Rank " + name(peer) + " sent a message for a " + Signature.describe(theirs)
                        + " that rank " + name(rank())
                        + " makes without it. Their calls, roots or sizes differ, or only one of them is persistent.")
                : Signature.difference(name(rank()), mine, name(peer), theirs);
    }

    /** Returns the oldest channel that has a send or a receive pending. */
    @Nullable
    TaskChannel oldestWaiting() {
        TaskChannel channel = open.first();
        while (channel != null && channel.ready()) {
            channel = channel.next();
        }
        return channel;
    }

    /** Fails what the tasks have left open, so that no transfer outlives the communicator. */
    void failAll(TuttiException cause) {
        for (TaskChannel channel : open.snapshot()) {
            channel.fail(cause);
        }
    }

    ScratchPool scratch() {
        return scratch;
    }

    boolean isInter() {
        return members.remoteSize() > 0;
    }

    int rank() {
        return members.rank();
    }

    int rankOf(int peer) {
        return peer < members.size() ? peer : peer - members.size();
    }

    String name(int peer) {
        return names.rank(rankOf(peer)) + (peer < members.size() ? "" : " of the other group");
    }

    @Override
    public String toString() {
        return names.communicator();
    }
}
