package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.jit.NotInlined;

/**
 * Runs one call at a time as a pipeline of steps. Each step passes one chunk through up to three stages: writing this
 * rank's slot, combining (for a split reduction), and reading the others' slots. The stages may be at different steps.
 */
final class Pipeline {
    /** While it can read, a rank writes no further ahead than this, so that what it reads is still in cache. */
    private static final int MOST_STEPS_AHEAD = 2;

    /** How many steps one {@link #advance} takes at most, so that the rank's other work gets its turn. */
    private static final int STEPS_PER_TURN = 16;

    private final ShmSlots slots;
    private Pattern pattern;

    /** The first step of this call, and the next step of each stage. */
    private long first;

    private long writing;
    private long combining;
    private long reading;

    /** The first source whose flag the combining and the reading stage have yet to see. */
    private int nextToCombine;

    private int nextToRead;

    /** How much work one {@link #advance} may do. */
    enum Turn {
        /** A blocking call begins on a core of its own, and looks for the answer to a short call for a microsecond. */
        SPINNING,
        /** A non-blocking call is about to return to the program, and takes one step at most. */
        NON_BLOCKING,
        /** Any later test: it does what it can, and does not spin. */
        PLAIN
    }

    Pipeline(ShmSlots slots) {
        this.slots = slots;
        pattern = new BarrierPattern(slots);
    }

    /** Takes the next call, once the last has ended. */
    void begin(Pattern next, Collective call, long number, long signature) {
        pattern = next;
        first = reading;
        combining = reading;
        slots.begin(call, number, signature);
        next.bind(call);
        boolean oneWay = call instanceof Collective.Rooted
                || call instanceof Collective.Scan
                || call instanceof Collective.Exscan;
        // A vote is left out, because each rank may begin it on behalf of a different call.
        if (oneWay && !(next instanceof VotePattern)) {
            slots.recordInHistory();
        }
    }

    /** Drops the references to the program's buffers, so that they can be collected. */
    void end() {
        pattern.unbind();
        slots.end();
    }

    /** Does what can be done without waiting, and returns whether the call has ended. */
    @NotInlined
    boolean advance(Turn turn) {
        for (int moves = turn == Turn.NON_BLOCKING ? 1 : STEPS_PER_TURN; moves > 0; moves--) {
            boolean moved = writing - reading < MOST_STEPS_AHEAD && write();
            if (turn == Turn.SPINNING && moved && pattern.steps == 1) {
                spinForSource();
            }
            moved |= pattern.combines && combine();
            moved = read() || moved || write();
            slots.wakePeers();
            if (reading - first == pattern.steps) {
                slots.stopAwaiting();
                return true;
            }
            if (!moved) {
                return false;
            }
            slots.watch.progressed();
        }
        return false;
    }

    /** Returns whether any other rank has begun this call, which this one has not. */
    boolean hasAnyPeerBegun() {
        for (int peer = 0; peer < slots.size; peer++) {
            if (peer != slots.rank && slots.isPublished(peer, first, ShmLayout.FLAG)) {
                return true;
            }
        }
        return false;
    }

    private void spinForSource() {
        int source = pattern.firstSource == slots.rank ? slots.rank + 1 : pattern.firstSource;
        if (source < pattern.endOfSources) {
            slots.spinFor(source, first);
        }
    }

    @NotInlined
    private boolean write() {
        if (writing - first == pattern.steps || writing - reading == slots.count) {
            return false;
        }
        if (pattern.writes) {
            if (!slots.mayWrite(writing)) {
                return false;
            }
            pattern.write(writing, writing - first);
            slots.publish(writing, ShmLayout.FLAG);
        }
        writing++;
        return true;
    }

    @NotInlined
    private boolean combine() {
        if (combining == writing) {
            return false;
        }
        nextToCombine = firstUnpublished(nextToCombine, slots.size, combining, ShmLayout.FLAG);
        if (nextToCombine < slots.size) {
            return false;
        }
        nextToCombine = 0;
        pattern.combine(combining, combining - first);
        slots.publish(combining++, ShmLayout.SECOND_FLAG);
        return true;
    }

    @NotInlined
    private boolean read() {
        Pattern current = pattern;
        if (reading == (current.combines ? combining : writing)) {
            return false;
        }
        int end = current.endOfSources;
        int flag = current.combines ? ShmLayout.SECOND_FLAG : ShmLayout.FLAG;
        nextToRead = firstUnpublished(Math.max(nextToRead, current.firstSource), end, reading, flag);
        if (nextToRead < end) {
            return false;
        }
        nextToRead = 0;
        current.read(reading, reading - first);
        if (end - current.firstSource == slots.size) {
            slots.allReached(first);
        }
        slots.finish(reading++);
        return true;
    }

    /** Returns the first rank in a range that has not raised a flag, or the range's end. */
    private int firstUnpublished(int from, int end, long step, int flag) {
        for (int peer = from; peer < end; peer++) {
            if (peer != slots.rank && !slots.isPublished(peer, step, flag)) {
                if (slots.size > 2 && slots.watch.isAboutToSleep()) {
                    slots.reportUnpublished(peer + 1, end, step, flag);
                }
                return peer;
            }
        }
        return end;
    }
}
