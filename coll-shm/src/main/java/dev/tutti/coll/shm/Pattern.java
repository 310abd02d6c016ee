package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.call.Calls;
import dev.tutti.jit.NotInlined;

/**
 * What one kind of collective does in each step. A call cuts its block into chunks, one for each step; a rank writes
 * its part of a chunk, and then reads the others'. One object serves call after call.
 */
abstract class Pattern {
    /** Shorter chunks cost more in flags than they gain by overlapping the two copies. */
    private static final int LEAST_CHUNK = 4096;

    private static final Data NOTHING = Data.empty();

    final ShmSlots slots;
    final PackedBuffer payloads;
    final int rank;
    final int size;

    Data input = NOTHING;
    Data output = NOTHING;

    /** Whether this rank fills its slots. */
    boolean writes;

    /** The ranks whose slots it reads: from the first up to, but without, the last. Its own is passed over. */
    int firstSource;

    int endOfSources;

    /** Whether ranks {@linkplain #combine combine} each other's slots and raise a second flag in between. */
    boolean combines;

    /** How many steps the call takes, at least 1. Reading the first may raise it. */
    long steps;

    /** The length of a block and of a chunk, and how far apart a slot's pieces are. */
    long block;

    int chunk;
    int stride;

    /** Whether the payload shares the flag's cache line. */
    boolean inline;

    Pattern(ShmSlots slots) {
        this.slots = slots;
        payloads = slots.payloads;
        rank = slots.rank;
        size = slots.size;
    }

    /** Takes a call, and says who writes and reads and how its block is {@linkplain #cut cut}. */
    abstract void plan(Collective call);

    /** Fills this rank's slot with the call's chunk of that index. Unless overridden, that is a chunk of the input. */
    @NotInlined
    void write(long step, long index) {
        put(payload(rank, step), input, index * chunk, length(index * chunk));
    }

    /** Copies bytes into this rank's slot, and counts them as sent. */
    final void put(int at, Data source, long offset, int length) {
        payloads.put(at, source, offset, length);
        slots.watch.sent(length);
    }

    /** Takes that chunk out of the sources' slots, and out of this rank's own input. */
    abstract void read(long step, long index);

    void combine(long step, long index) {}

    final void bind(Collective call) {
        input = Calls.input(call);
        output = Calls.output(call);
        plan(call);
    }

    /** Drops the references to the program's buffers, so that they can be collected. */
    void unbind() {
        input = NOTHING;
        output = NOTHING;
    }

    final void readFrom(int first, int end) {
        firstSource = first;
        endOfSources = end;
    }

    /** Cuts a block into chunks of whole units, so that a slot holds so many. */
    final void cut(long blockBytes, int pieces, int unit) {
        block = blockBytes;
        inline = ((blockBytes + 7) & -8) * pieces <= ShmLayout.INLINE_BYTES;
        if (inline) {
            chunk = (int) blockBytes;
            stride = (chunk + 7) & -8;
            steps = 1;
        } else {
            chunk = chunkOf(blockBytes, pieces, unit);
            stride = wholeLines(chunk);
            steps = Math.ceilDiv(blockBytes, chunk);
        }
    }

    /** Returns the length of a chunk in a slot, for a block that is not empty. */
    @NotInlined
    final int chunkOf(long blockBytes, int pieces, int unit) {
        int most = slots.layout.piece(pieces);
        if (size == 2) {
            // Four chunks or more let a reader start while its writer goes on. More ranks keep each other busy anyway.
            most = (int) Math.min(most, Math.max(Math.max(LEAST_CHUNK, unit), blockBytes / 4 & -ShmLayout.LINE));
        }
        return (int) Math.min(blockBytes, most - most % unit);
    }

    static int wholeLines(int bytes) {
        return (bytes + ShmLayout.LINE - 1) & -ShmLayout.LINE;
    }

    /** Returns the length of the chunk that starts so far into the block. */
    final int length(long from) {
        return (int) Math.min(chunk, block - from);
    }

    @NotInlined
    final int payload(int writer, long step) {
        return inline ? slots.head(writer, step) + ShmLayout.INLINE : slots.slot(writer, step);
    }

    /** Returns which piece is a reader's, in the slot of a writer that has one for each other rank. */
    static int pieceOf(int writer, int reader) {
        return reader < writer ? reader : reader - 1;
    }

    /**
     * Call it after reading bytes that no other rank reads. It makes the next write to them cheaper: a pair swaps the
     * slot, and otherwise the cache lines are handed back.
     */
    final void release(long step, int at, int length) {
        if (size == 2 && writes) {
            slots.swap(step);
        } else {
            slots.handBack(at, length);
        }
    }
}
