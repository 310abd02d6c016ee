package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Watch;
import dev.tutti.jit.NotInlined;
import dev.tutti.transport.SharedMemory;
import dev.tutti.transport.Words;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * One rank's flags and slots in a lane. All ranks count the same steps; in step n a rank may fill its slot n, modulo
 * the number of slots, and read those of the others.
 *
 * <p><b>Swapping.</b> A cache line is cheapest to write for the core that last read it, so a pair of ranks each write
 * where the other did: heads change hands at every lap, and a slot after each step in which both filled theirs. Such
 * a line crosses between the cores once for each use instead of twice. More ranks do not swap: one that is
 * in the wrong call could then overwrite what two others exchange.
 *
 * <p><b>Ordering.</b>
 *
 * <ul>
 *   <li>A writer releases a flag after the payload, and a reader acquires it before: it sees the whole payload. A flag
 *       holds its step's number, a hash of the calls so far, and which slot it means, so an old one never passes for it.
 *   <li>A rank releases {@code done} after its last access in a step. A writer acquires every rank's before it fills that
 *       step's slot again, or has seen a flag that every rank raised in a later call: nothing is overwritten while it is
 *       read.
 *   <li>After such stores and a full fence, the rank loads whether its peers await it and sleep. A peer stores both, and
 *       after a full fence loads what it waits for again. So one sees the other, and no wake-up is lost.
 *   <li>{@code call} and its signature wake nobody: they serve to report ranks that are out of step, which a sleeper
 *       does at its next tick. Whoever sees a later call also sees the flags raised before it.
 * </ul>
 */
final class ShmSlots {
    /** How often a rank that has a core of its own polls a flag before it returns to the rank's other work. */
    private static final int SPINS = 64;

    private static final Collective NO_CALL = Collective.barrier();

    final ShmLayout layout;
    final PackedBuffer payloads;
    final Words words;
    final Watch watch;
    final int rank;
    final int size;
    final int count;

    private final SharedMemory shared;
    private final int[] jobRanks;

    /** Where each rank's part begins. */
    private final int[] parts;

    private final int slotBytes;

    /** For a pair, who swap heads, the bit of a step's number that changes at every lap; else 0. */
    private final int lapBit;

    /** A bit for each slot that has changed hands. */
    private int swapped;

    /** A bit for each rank, modulo 64, that this one has asked to wake it. */
    private long awaited;

    /** Whether this rank has stored something that a sleeping peer may wait for. */
    private boolean wakeUpDue;

    /**
     * The slots of all steps below this are free to write. It is cached, so that the others' cache lines are seldom
     * read.
     */
    private long writableBelow;

    /** The call that is running, its number, and its signature. */
    Collective call = NO_CALL;

    private long number;
    private long signature;

    /** A hash of the calls before this one, and the bits that it contributes to each flag of this call. */
    private long history;

    private long callStamp;

    ShmSlots(CollContext context, ShmLayout layout, CommunicatorRegion region) {
        this.layout = layout;
        shared = region.service;
        MemorySegment memory = region.memory();
        payloads = PackedBuffer.of(memory);
        words = new Words(memory);
        watch = context.watch();
        rank = context.rank();
        size = context.size();
        count = layout.slots();
        slotBytes = layout.slotBytes();
        writableBelow = count;
        lapBit = size == 2 ? count : 0;
        jobRanks = new int[size];
        parts = new int[size];
        for (int peer = 0; peer < size; peer++) {
            jobRanks[peer] = context.jobRank(peer);
            parts[peer] = (int) (layout.start() + peer * layout.partBytes());
        }
    }

    /** Returns the offset of the head in which a writer raises its flags for a step. */
    int head(int writer, long step) {
        // No branch: one that is first taken after eight steps would discard compiled code.
        int part = writer ^ (-((int) step & lapBit) >>> 31);
        return parts[part] + ShmLayout.HEADS + ((int) step & (count - 1)) * ShmLayout.HEAD;
    }

    /** Returns the offset of the slot that a writer fills in a step. */
    int slot(int writer, long step) {
        int index = (int) step & (count - 1);
        return parts[writer ^ (swapped >> index & 1)] + ShmLayout.SLOTS + index * slotBytes;
    }

    /** Has a pair write each other's slot of this step when its turn comes again. Both must call it. */
    void swap(long step) {
        swapped ^= 1 << (step & (count - 1));
    }

    /**
     * Lets the transport {@linkplain SharedMemory#handBack hand back} the cache lines of bytes that only this rank has
     * read.
     */
    void handBack(int at, int length) {
        shared.handBack(words, at, length);
    }

    void begin(Collective collective, long callNumber, long callSignature) {
        call = collective;
        number = callNumber;
        signature = callSignature;
        callStamp = (history + callNumber) << 33;
    }

    /**
     * Records a call in which some ranks do not hear from each other, so that a difference in it may go unseen. It
     * then shows in the flags of the next call in which two such ranks meet.
     */
    @NotInlined
    void recordInHistory() {
        history = watch.fold(history, signature);
        int entry = parts[rank] + ShmLayout.RECENT + ((int) number & (ShmLayout.RECENT_CALLS - 1)) * 2 * Long.BYTES;
        words.set(entry, number);
        words.set(entry + Long.BYTES, signature);
    }

    /** Drops the references to the program's buffers, so that they can be collected. */
    void end() {
        call = NO_CALL;
    }

    /**
     * Publishes which call this rank has reached, so that a rank which waits for it in another call can report the
     * mismatch.
     */
    @NotInlined
    void announce(long callNumber, long callSignature, boolean handedDown) {
        // The number is void while its signature changes.
        words.setRelease(parts[rank] + ShmLayout.CALL, 0);
        words.setRelease(parts[rank] + ShmLayout.CALL_SIGNATURE, callSignature);
        words.setVolatile(parts[rank] + ShmLayout.CALL, callNumber << 1 | (handedDown ? 1 : 0));
    }

    /** Notes that all ranks have come to the call that begins at this step, and so have finished those before. */
    void allReached(long step) {
        writableBelow = Math.max(writableBelow, step + count);
    }

    boolean mayWrite(long step) {
        return step < writableBelow || refreshWritable(step);
    }

    /** Raises one of a step's flags. {@link #wakePeers} must follow. */
    @NotInlined
    void publish(long step, int flag) {
        int head = head(rank, step);
        words.set(head + flag + ShmLayout.SIGNATURE, signature);
        words.setRelease(head + flag, stamp(step));
        wakeUpDue = true;
    }

    /** Says that this rank has finished with all steps up to and including this one. {@link #wakePeers} must follow. */
    void finish(long step) {
        words.setRelease(parts[rank] + ShmLayout.DONE, step + 1);
        wakeUpDue = true;
    }

    /**
     * Wakes the peers that sleep for what this rank has stored. It is called late in a step, when the stores have
     * drained and the fence is cheap.
     */
    @NotInlined
    void wakePeers() {
        if (wakeUpDue) {
            wakeUpDue = false;
            VarHandle.fullFence();
            for (int peer = 0; peer < size; peer++) {
                if (peer != rank && (words.get(parts[peer] + ShmLayout.AWAITED) & 1L << rank) != 0) {
                    shared.wake(jobRanks[peer]);
                }
            }
        }
    }

    /** Withdraws this rank's requests to be woken. */
    void stopAwaiting() {
        if (awaited != 0) {
            await(0);
        }
    }

    /** Spins briefly on a flag, which notices it sooner than the rank's progress loop would. */
    @NotInlined
    void spinFor(int peer, long step) {
        int flag = head(peer, step);
        long stamp = stamp(step);
        for (int spins = 0; spins < SPINS && words.getAcquire(flag) != stamp; spins++) {
            Thread.onSpinWait();
        }
    }

    /** Returns whether a peer has raised one of a step's flags. Throws if it never will. */
    @NotInlined
    boolean isPublished(int peer, long step, int flag) {
        int at = head(peer, step) + flag;
        if (words.getAcquire(at) != stamp(step)) {
            if (watch.waitingFor(peer, call) || watch.isAboutToSleep()) {
                checkMissingFlag(peer, step, at);
            }
            return false;
        }
        long theirs = words.get(at + ShmLayout.SIGNATURE);
        if (theirs != signature) {
            watch.checkSignature(call, peer, theirs);
        }
        return true;
    }

    /** Notes the ranks in a range that have not raised a flag either, so that a timeout can name them all. */
    @NotInlined
    void reportUnpublished(int from, int to, long step, int flag) {
        for (int peer = from; peer < to; peer++) {
            if (peer != rank && words.getAcquire(head(peer, step) + flag) != stamp(step)) {
                boolean _ = watch.waitingFor(peer, call);
            }
        }
    }

    @NotInlined
    private boolean refreshWritable(long step) {
        long least = Long.MAX_VALUE;
        for (int peer = 0; peer < size; peer++) {
            // This rank's own reading is the pipeline's concern.
            long done = peer == rank ? step : done(peer);
            if (done + count <= step) {
                if (watch.waitingFor(peer, call) || watch.isAboutToSleep()) {
                    boolean gone = watch.waitingFor(peer, call);
                    boolean passed = hasPassed(peer);
                    throwIfNeverComing(done(peer) + count > step, gone, passed, peer);
                }
                return false;
            }
            least = Math.min(least, done);
        }
        writableBelow = least + count;
        return true;
    }

    @NotInlined
    private void checkMissingFlag(int peer, long step, int at) {
        boolean gone = watch.waitingFor(peer, call);
        boolean passed = hasPassed(peer) || done(peer) > step;
        long seen = words.getAcquire(at);
        throwIfNeverComing(seen == stamp(step), gone, passed || (int) seen == (int) stamp(step), peer);
    }

    /** Asks a peer for a wake-up, compares its call with this one, and returns whether it is past this one. */
    private boolean hasPassed(int peer) {
        announce(number, signature, false);
        await(awaited | 1L << peer);
        long theirCall = words.getAcquire(parts[peer] + ShmLayout.CALL);
        long theirs = words.getAcquire(parts[peer] + ShmLayout.CALL_SIGNATURE);
        if (theirCall >> 1 == number && theirs != signature && words.get(parts[peer] + ShmLayout.CALL) == theirCall) {
            watch.checkSignature(call, peer, theirs);
        }
        return theirCall > number << 1;
    }

    /**
     * Throws if the peer is gone, or has passed this call, without doing its part. The caller must load {@code
     * doneMeanwhile} after the other two, so that it includes all that the peer did before.
     */
    private void throwIfNeverComing(boolean doneMeanwhile, boolean gone, boolean passed, int peer) {
        if (doneMeanwhile) {
            watch.progressed();
        } else if (gone) {
            watch.failFor(peer);
        } else if (passed) {
            compareRecentCalls(peer);
            throw new TuttiException("Rank " + rank + " is in a call of " + call.kind() + " that rank " + peer
                    + " has passed without it. Their calls, roots or sizes differ, or only one of them is persistent.");
        }
    }

    /** Throws if both ranks still have the record of a call in which they differed. */
    private void compareRecentCalls(int peer) {
        for (long earlier = Math.max(1, number - ShmLayout.RECENT_CALLS + 1); earlier <= number; earlier++) {
            int entry = ShmLayout.RECENT + ((int) earlier & (ShmLayout.RECENT_CALLS - 1)) * 2 * Long.BYTES;
            long mine = words.get(parts[rank] + entry + Long.BYTES);
            long theirs = words.get(parts[peer] + entry + Long.BYTES);
            if (words.get(parts[rank] + entry) == earlier
                    && words.get(parts[peer] + entry) == earlier
                    && watch.fold(0, mine) != watch.fold(0, theirs)) {
                watch.checkSignature(mine, peer, theirs);
            }
        }
    }

    private long done(int peer) {
        return words.getAcquire(parts[peer] + ShmLayout.DONE);
    }

    private void await(long ranks) {
        awaited = ranks;
        words.setVolatile(parts[rank] + ShmLayout.AWAITED, ranks);
    }

    /**
     * Returns the value of a step's flags: {@code hash of the calls:31 | whether the slot is swapped:1 | step + 1:32}.
     */
    private long stamp(long step) {
        long whichSlot = (swapped >> (step & (count - 1))) & 1;
        return callStamp | (whichSlot << 32) | ((step + 1) & 0xffffffffL);
    }
}
