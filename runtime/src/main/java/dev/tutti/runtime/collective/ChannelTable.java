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
import dev.tutti.runtime.progress.WaitDependency;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One communicator's channels. Each module has a layer of its own, in which its channels take tags in turn. */
final class ChannelTable {
    private static final int KEPT = CollectiveLog.KEPT;

    /** Layer 0 is the program's. */
    static final int CREATION_LAYER = 1;

    static final int FIRST_MODULE_LAYER = 2;

    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final Membership members;
    private final ScratchPool scratch;
    private final DisplayNames names;
    private final CollectiveLog log;
    private final IntrusiveList<TaskChannel> open = new IntrusiveList<>();
    private final IntrusiveList<TaskChannel> spare = new IntrusiveList<>();
    private int[] opened = new int[8];

    /** The signatures of each layer's last channels, by tag. */
    private long[] signatures = new long[opened.length * KEPT];

    ChannelTable(ProgressEngine engine, Members members, ScratchPool scratch, CollectiveLog log) {
        this.log = log;
        this.engine = engine;
        matching = members.matching();
        this.members = members;
        this.scratch = scratch;
        names = members.names();
    }

    /** Opens a layer's next channel; without a call, it is for making a communicator. */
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
        long signature = call == null ? Signature.CREATION : log.signatureOf(call);
        boolean irregular = call != null && (isInter() || Signature.isIrregular(Calls.kind(call)));
        signatures[layer * KEPT + (opened[layer] & (KEPT - 1))] = signature;
        channel.open(layer, opened[layer]++ & Integer.MAX_VALUE, irregular ? call : null, signature);
        open.add(channel);
        return channel;
    }

    void takeBack(TaskChannel channel) {
        spare.add(channel);
    }

    /**
     * Returns what is wrong with a message that nobody has asked for, or null. Ranks that disagree on a size may choose
     * different algorithms, and then wait for each other with no receive ever seeing the difference.
     */
    @Nullable
    TuttiException stray(UnexpectedMessage unexpected) {
        int peer = matching.peerOf(unexpected.sender());
        for (TaskChannel channel = open.first(); channel != null; channel = channel.next()) {
            if (channel.carries(unexpected)) {
                return channel.disagreement(peer, unexpected.signature());
            }
        }
        // Tags wrap at 31 bits.
        int layer = unexpected.layer();
        int age = layer < opened.length ? (opened[layer] - unexpected.tag()) << 1 >> 1 : 0;
        if (age <= 0) {
            return null;
        }
        long theirs = unexpected.signature();
        long mine = age <= KEPT ? signatures[layer * KEPT + (unexpected.tag() & (KEPT - 1))] : theirs;
        return CollectiveLog.agree(mine, theirs)
                ? new TuttiException("Rank " + name(peer) + " sent a message for a " + Signature.describe(theirs)
                        + " that rank " + name(rank())
                        + " makes without it. Their calls, roots or sizes differ, or only one of them is persistent.")
                : Signature.difference(name(rank()), mine, name(peer), theirs);
    }

    /** Says whom the oldest channel that waits is waiting for. */
    Optional<String> describeWait() {
        for (TaskChannel channel = open.first(); channel != null; channel = channel.next()) {
            if (!channel.ready()) {
                return Optional.of(channel.describe());
            }
        }
        return Optional.empty();
    }

    /** Returns the need of the oldest channel that waits. */
    Optional<WaitDependency> need() {
        for (TaskChannel channel = open.first(); channel != null; channel = channel.next()) {
            if (!channel.ready()) {
                return Optional.of(channel.need());
            }
        }
        return Optional.empty();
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
