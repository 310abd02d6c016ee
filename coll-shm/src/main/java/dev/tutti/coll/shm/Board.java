package dev.tutti.coll.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Watch;
import dev.tutti.memory.OffHeap;
import dev.tutti.transport.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * One rank's use of the region. All ranks count the same steps; in step n a rank may fill its slot n mod 8, and read
 * those of the others.
 *
 * <p><b>Trading.</b> A cache line is cheapest to write for the core that last read it, so a pair of ranks each write
 * where the other did: heads change hands at every lap, and a slot after each step in which both filled theirs. Such
 * a line crosses between the cores once for each use instead of twice. More ranks do not trade: one that is
 * in the wrong call could then overwrite what two others exchange.
 *
 * <p><b>Ordering.</b> Flags, {@code done} and {@code awaited} are accessed as volatile, payloads and their signatures plainly.
 *
 * <ul>
 *   <li>A writer stores a flag after the payload, and a reader loads it before: it sees the whole payload. A flag holds
 *       its step's number and which slot it means, so an old one never passes for it.
 *   <li>A rank stores {@code done} after its last access in a step. A writer loads every rank's before it fills that
 *       step's slot again, or has loaded a flag that every rank raised in a later call: nothing is overwritten while it
 *       is read.
 *   <li>After each such store the rank loads whether its peers await it and sleep. A peer stores both, and then loads
 *       what it waits for again. Volatile accesses have one total order, so one sees the other, and no wake-up is lost.
 *   <li>{@code call} and its signature are only released, and wake nobody: they serve to report ranks that are out of
 *       step, which a sleeper does at its next tick. Whoever sees a later call also sees the flags raised before it.
 * </ul>
 */
final class Board {
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    /** How often a rank that has a core of its own looks for a flag before the rank's other work has a turn. */
    private static final int LOOKS = 64;

    final Layout layout;
    final MemorySegment memory;
    final int rank;
    final int size;
    private final SharedMemory shared;
    private final Watch watch;
    private final int[] jobRanks;

    /** 1 for a pair, who trade, and else 0. */
    private final int trading;

    /** A bit for each slot that has changed hands. */
    private int traded;

    private long awaited;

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
        jobRanks = new int[size];
        for (int peer = 0; peer < size; peer++) {
            jobRanks[peer] = context.jobRank(peer);
        }
        trading = size == 2 ? 1 : 0;
    }

    long head(int writer, long step) {
        return layout.head(writer ^ ((int) (step / Layout.SLOTS) & trading), step);
    }

    long slot(int writer, long step) {
        return layout.slot(writer ^ traded(step), step);
    }

    /** Has a pair write each other's slot of this step when its turn comes again. Both must call it. */
    void trade(long step) {
        traded ^= 1 << (step & (Layout.SLOTS - 1));
    }

    /** Readies bytes that only this rank has read, for their writer to fill again. */
    void handBack(long at, int length) {
        shared.handBack(memory, at, length);
    }

    /** Notes that all ranks have come to the call that begins at this step, and so have finished those before. */
    void allReached(long step) {
        room = Math.max(room, step + Layout.SLOTS);
    }

    /** Waits a moment for a flag, which is seen sooner so than from the rank's loop over all its work. */
    void linger(int peer, long step) {
        long flag = head(peer, step) + Layout.FLAG;
        long stamp = stamp(step);
        for (int looks = watch.spins() ? LOOKS : 0; looks > 0 && load(flag) != stamp; looks--) {
            Thread.onSpinWait();
        }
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
                if (trouble != Trouble.NONE) {
                    settle(trouble, load(at) + Layout.SLOTS > step, peer, collective);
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
        long head = head(rank, step);
        if (flag == Layout.FLAG) {
            offHeap().set(JAVA_LONG, head + Layout.SIGNATURE, signature);
        }
        LONG.setVolatile(offHeap(), head + flag, stamp(step));
        wakePeers();
    }

    /** Returns whether a peer has raised one of a step's flags. Throws if it never will. */
    boolean isPublished(int peer, long step, int flag, Collective collective) {
        long head = head(peer, step);
        long seen = load(head + flag);
        if (seen == stamp(step)) {
            long theirs = flag == Layout.FLAG ? offHeap().get(JAVA_LONG, head + Layout.SIGNATURE) : signature;
            if (theirs != signature) {
                watch.checkSignature(collective, peer, theirs);
            }
            return true;
        }
        Trouble trouble = (int) seen == (int) stamp(step) ? Trouble.OUT_OF_STEP : trouble(peer, collective);
        if (trouble != Trouble.NONE) {
            settle(trouble, load(head + flag) == stamp(step), peer, collective);
        }
        return false;
    }

    /** Notes the ranks, from one on, that have not raised a flag either, so that a timeout can name them all. */
    void noteLate(int from, long step, int flag, Collective collective) {
        for (int peer = from; peer < size; peer++) {
            if (peer != rank && load(head(peer, step) + flag) != stamp(step)) {
                boolean _ = watch.waitingFor(peer, collective);
            }
        }
    }

    /** Says that this rank has finished with all steps up to and including this one. */
    void finish(long step) {
        LONG.setVolatile(offHeap(), layout.part(rank) + Layout.DONE, step + 1);
        if (awaited != 0) {
            await(0);
        }
        wakePeers();
    }

    private enum Trouble {
        NONE,
        LATE,
        GONE,
        OUT_OF_STEP
    }

    /** Finds why a peer has not done what this rank waits for. It may just have, so the caller looks again. */
    private Trouble trouble(int peer, Collective collective) {
        if (watch.waitingFor(peer, collective)) {
            return Trouble.GONE;
        }
        if (!watch.isAboutToSleep()) {
            return Trouble.NONE;
        }
        await(awaited | 1L << peer);
        long part = layout.part(peer);
        long theirCall = load(part + Layout.CALL);
        long theirs = load(part + Layout.CALL_SIGNATURE);
        if (theirCall >> 1 == call && load(part + Layout.CALL) == theirCall) {
            watch.checkSignature(collective, peer, theirs);
        }
        return theirCall > call << 1 ? Trouble.OUT_OF_STEP : Trouble.LATE;
    }

    private void await(long ranks) {
        awaited = ranks;
        LONG.setVolatile(offHeap(), layout.part(rank) + Layout.AWAITED, ranks);
    }

    private void settle(Trouble trouble, boolean doneMeanwhile, int peer, Collective collective) {
        if (doneMeanwhile) {
            watch.progressed();
        } else if (trouble != Trouble.LATE) {
            fail(trouble, peer, collective);
        }
    }

    private void fail(Trouble trouble, int peer, Collective collective) {
        if (trouble == Trouble.GONE) {
            watch.failFor(peer);
        }
        throw new TuttiException("Rank " + rank + " is in a blocking " + collective.kind() + " that rank " + peer
                + " has passed without it. Their calls, roots or sizes differ, or only one of them blocks.");
    }

    private long stamp(long step) {
        return call << 33 | (long) traded(step) << 32 | Integer.toUnsignedLong((int) step + 1);
    }

    private int traded(long step) {
        return traded >> (step & (Layout.SLOTS - 1)) & 1;
    }

    private long load(long at) {
        return (long) LONG.getVolatile(offHeap(), at);
    }

    private MemorySegment offHeap() {
        return OffHeap.pin(memory);
    }

    private void wakePeers() {
        for (int peer = 0; peer < size; peer++) {
            if (peer != rank && (load(layout.part(peer) + Layout.AWAITED) & 1L << rank) != 0) {
                shared.wake(jobRanks[peer]);
            }
        }
    }
}
