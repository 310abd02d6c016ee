package dev.tutti.coll.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Watch;
import dev.tutti.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.stream.IntStream;

/**
 * One rank's use of the region. All ranks count the same steps; in step n a rank may fill its slot n mod 8, and read
 * those of the others.
 *
 * <p><b>Ordering.</b> Flags and {@code done} are accessed as volatile, payloads and their signatures plainly.
 *
 * <ul>
 *   <li>A writer stores a flag after the payload, and a reader loads it before: it sees the whole payload. A flag holds
 *       its step's number, so an old one never passes for it.
 *   <li>A rank stores {@code done} after its last load of a step. A writer loads every rank's before it fills that
 *       step's slot again: nothing is overwritten while it is read.
 *   <li>After each such store the rank loads whether its peers sleep. A peer stores that, and then tests its task
 *       again. Volatile accesses have one total order, so one sees the other, and no wake-up is lost.
 *   <li>{@code call} and its signature are only released, and wake nobody: they serve to report ranks that are out of
 *       step, which a sleeper does at its next tick. Whoever sees a later call also sees the flags raised before it.
 * </ul>
 */
final class Board {
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    /** A cast to a constant class lets the JIT inline the accessors, whatever segments the program has used. */
    private static final Class<? extends MemorySegment> OFF_HEAP = MemorySegment.NULL.getClass();

    final Layout layout;
    final MemorySegment memory;
    final int rank;
    final int size;
    private final SharedMemory shared;
    private final Watch watch;
    private final int[] peers;

    /** The steps below this may be written: as last worked out, so that the others' lines are seldom read. */
    private long room = Layout.SLOTS;

    private long call;
    private long signature;

    Board(CollContext context, Layout layout, SharedMemory shared, MemorySegment memory) {
        this.layout = layout;
        this.memory = memory;
        this.shared = shared;
        rank = context.rank();
        size = context.size();
        watch = context.watch();
        peers = IntStream.range(0, size)
                .filter(peer -> peer != rank)
                .map(context::jobRank)
                .toArray();
    }

    /** Says which call this rank has come to, for a rank that waits for it in vain. */
    void enter(long number, long callSignature, boolean handedDown) {
        call = number;
        signature = callSignature;
        long part = layout.part(rank);
        // The number is void while its signature changes.
        LONG.setOpaque(offHeap(), part + Layout.CALL, 0L);
        LONG.setRelease(offHeap(), part + Layout.CALL_SIGNATURE, callSignature);
        LONG.setRelease(offHeap(), part + Layout.CALL, number << 1 | (handedDown ? 1 : 0));
    }

    boolean mayWrite(long step, Collective collective) {
        if (step < room) {
            return true;
        }
        long least = Long.MAX_VALUE;
        for (int peer = 0; peer < size; peer++) {
            long at = layout.part(peer) + Layout.DONE;
            if (load(at) + Layout.SLOTS <= step) {
                Trouble trouble = trouble(peer, collective);
                if (trouble != Trouble.NONE && load(at) + Layout.SLOTS <= step) {
                    fail(trouble, peer, collective);
                }
                return false;
            }
            least = Math.min(least, load(at));
        }
        room = least + Layout.SLOTS;
        return true;
    }

    /** Raises one of a step's flags. */
    void publish(long step, int flag) {
        long head = layout.head(rank, step);
        if (flag == Layout.FLAG) {
            offHeap().set(JAVA_LONG, head + Layout.SIGNATURE, signature);
        }
        LONG.setVolatile(offHeap(), head + flag, stamp(step));
        wakePeers();
    }

    /** Returns whether a peer has raised one of a step's flags. Throws if it never will. */
    boolean isPublished(int peer, long step, int flag, Collective collective) {
        long head = layout.head(peer, step);
        long seen = load(head + flag);
        if (seen == stamp(step)) {
            long theirs = flag == Layout.FLAG ? offHeap().get(JAVA_LONG, head + Layout.SIGNATURE) : signature;
            if (theirs != signature) {
                watch.checkSignature(collective, peer, theirs);
            }
            return true;
        }
        Trouble trouble = (int) seen == (int) stamp(step) ? Trouble.OUT_OF_STEP : trouble(peer, collective);
        if (trouble != Trouble.NONE && load(head + flag) != stamp(step)) {
            fail(trouble, peer, collective);
        }
        return false;
    }

    /** Says that this rank has finished with all steps up to and including this one. */
    void finish(long step) {
        LONG.setVolatile(offHeap(), layout.part(rank) + Layout.DONE, step + 1);
        wakePeers();
    }

    private enum Trouble {
        NONE,
        GONE,
        OUT_OF_STEP
    }

    /** Finds why a peer may never do what this rank waits for. It may just have done it, so the caller looks again. */
    private Trouble trouble(int peer, Collective collective) {
        if (watch.waitingFor(peer, collective)) {
            return Trouble.GONE;
        }
        if (!watch.isAboutToSleep()) {
            return Trouble.NONE;
        }
        long part = layout.part(peer);
        long theirCall = load(part + Layout.CALL);
        long theirs = load(part + Layout.CALL_SIGNATURE);
        if (theirCall >> 1 == call && load(part + Layout.CALL) == theirCall) {
            watch.checkSignature(collective, peer, theirs);
        }
        return theirCall > call << 1 ? Trouble.OUT_OF_STEP : Trouble.NONE;
    }

    private void fail(Trouble trouble, int peer, Collective collective) {
        if (trouble == Trouble.GONE) {
            watch.failFor(peer);
        }
        throw new TuttiException("Rank " + rank + " is in a blocking " + collective.kind() + " that rank " + peer
                + " has passed without it. Their calls, roots or sizes differ, or only one of them blocks.");
    }

    private long stamp(long step) {
        return call << 32 | Integer.toUnsignedLong((int) step + 1);
    }

    private long load(long at) {
        return (long) LONG.getVolatile(offHeap(), at);
    }

    private MemorySegment offHeap() {
        return OFF_HEAP.cast(memory);
    }

    private void wakePeers() {
        for (int peer : peers) {
            shared.wake(peer);
        }
    }
}
