package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Watch;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.group.DisplayNames;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the tasks of one communicator that wait on flags in memory and not on messages: it checks their signatures,
 * notices a dead peer, and remembers whom they wait for.
 */
final class MemoryWatch implements Watch {
    private final ProgressEngine engine;
    private final MatchingContext matching;
    private final Membership members;
    private final DisplayNames names;
    private final CollectiveLog log;
    private final long[] bytesSent;

    /** Any other member's rank in the job. One transport reaches all of them, so any serves to count its bytes. */
    private final int neighbor;

    private Collective.@Nullable Kind waitingIn;
    private int awaited;

    /** The ranks that were waited for in the last poll before a sleep, and whether that poll is over. */
    private final BitSet late = new BitSet(0);

    private boolean lastPollOver;

    MemoryWatch(ProgressEngine engine, Members members, CollectiveLog log) {
        this.log = log;
        this.engine = engine;
        matching = members.matching();
        this.members = members;
        names = members.names();
        bytesSent = matching.bytesSent();
        neighbor = matching.jobRank((members.rank() + 1) % matching.peers());
    }

    @Override
    public void progressed() {
        engine.noteEvent();
    }

    @Override
    public void sent(long bytes) {
        bytesSent[neighbor] += bytes;
    }

    @Override
    @NotInlined
    public boolean waitingFor(int rank, Collective call) {
        awaited = rank;
        if (engine.isAboutToSleep()) {
            if (lastPollOver) {
                late.clear();
            }
            late.set(rank);
        }
        lastPollOver = !engine.isAboutToSleep();
        if (waitingIn != Calls.kind(call)) {
            waitingIn = Calls.kind(call);
        }
        return matching.lossOf(rank) != null;
    }

    @Override
    public boolean isAboutToSleep() {
        return engine.isAboutToSleep();
    }

    @Override
    public boolean spins() {
        return engine.spins();
    }

    @Override
    public void failFor(int rank) {
        TuttiException gone = matching.lossOf(rank);
        if (gone != null) {
            throw gone;
        }
    }

    @Override
    public long signature(Collective call) {
        return log.signatureOf(call);
    }

    @Override
    public void checkSignature(Collective call, int rank, long theirs) {
        checkSignature(signature(call), rank, theirs);
    }

    @Override
    public void checkSignature(long mine, int rank, long theirs) {
        if (!Signature.agree(mine, theirs)) {
            throw Signature.difference(name(members.rank()), mine, name(rank), theirs);
        }
    }

    @Override
    public long fold(long hash, long signature) {
        return Signature.fold(hash, signature);
    }

    @Override
    public void checkBlock(Collective call, int rank, long expected, int ownPrimitives, long bytes, int primitives) {
        long mine = Signature.ofBlock(signature(call), ownPrimitives);
        long theirs = Signature.ofBlock(signature(call), primitives);
        if (expected != bytes) {
            throw Signature.sizes(name(members.rank()), mine, expected, name(rank), theirs, bytes);
        }
        checkSignature(mine, rank, theirs);
    }

    private String name(int rank) {
        return Integer.toString(names.rank(rank));
    }

    /** Returns whom a task last waited for. */
    WaitDependency dependency() {
        List<Integer> ranks = waitingIn == null ? List.of() : List.of(matching.jobRank(awaited));
        return new WaitDependency(WaitDependency.Kind.COLLECTIVE, matching.commonId(), 0, ranks);
    }

    /** Says whom a task last waited for. */
    Optional<String> describe() {
        IntStream peers = late.get(awaited) ? late.stream() : IntStream.of(awaited);
        return Optional.ofNullable(waitingIn)
                .map(kind -> RankList.of(peers.mapToObj(names::rank).toList()) + " in " + kind);
    }
}
