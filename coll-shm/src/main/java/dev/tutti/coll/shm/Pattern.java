package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.call.Calls;

/**
 * What one kind of collective does in each step. A call cuts its block into chunks, one for each step; a rank writes
 * its part of a chunk, and then reads the others'. One object serves call after call.
 */
abstract class Pattern {
    /** As {@link #source}. */
    static final int NOBODY = -1;

    static final int EVERYBODY = -2;

    /** Shorter chunks cost more in flags than they gain by overlapping the two copies. */
    private static final int LEAST_CHUNK = 4096;

    final Board board;
    final int rank;
    final int size;
    Data input = Data.empty();
    Data output = Data.empty();
    Op op = Op.SUM;
    boolean inPlace;

    /** Whether this rank fills its slots, and whose it reads. */
    boolean writes;

    int source;

    /** Whether ranks {@linkplain #combine combine} each other's slots and raise a second flag in between. */
    boolean combines;

    /** Whether a slot has a piece for each other rank, which only that rank reads. */
    boolean dealt;

    /** The length of a block and of a chunk, and how far apart a slot's pieces are. */
    long block;

    int chunk;
    int stride;

    private boolean inline;

    Pattern(Board board) {
        this.board = board;
        rank = board.rank;
        size = board.size;
    }

    /** Takes a call, and says who writes and reads and how its block is {@linkplain #cut cut}. */
    abstract void plan(Collective call);

    /** Fills this rank's slot with the chunk that starts so far into the block. */
    abstract void write(long step, long from, int length);

    /** Takes that chunk out of the sources' slots, and out of this rank's own input. */
    abstract void read(long step, long from, int length);

    void combine(long step, long from, int length) {}

    final void bind(Collective call) {
        input = Calls.input(call);
        output = Calls.output(call);
        inPlace = input == output;
        plan(call);
    }

    /** Lets go of the program's memory. */
    final void unbind() {
        input = Data.empty();
        output = Data.empty();
        op = Op.SUM;
    }

    /** Cuts a block into chunks of whole units, so that a slot holds so many. */
    final void cut(long blockBytes, int pieces, int unit) {
        block = blockBytes;
        if (blockBytes * pieces <= Layout.INLINE - 8L * (pieces - 1) || blockBytes == 0) {
            chunk = (int) blockBytes;
            stride = (chunk + 7) & -8;
            inline = true;
            return;
        }
        inline = false;
        int most = pieces == 1 ? board.layout.slotBytes() : board.layout.piece(pieces);
        // Four chunks or more let a reader start while its writer goes on. More ranks keep each other busy anyway.
        long wanted = size == 2 ? Math.max(Math.max(LEAST_CHUNK, unit), blockBytes / 4 & -Layout.LINE) : most;
        chunk = blockBytes <= Math.min(wanted, most) ? (int) blockBytes : (int) Math.min(wanted, most) / unit * unit;
        stride = (chunk + Layout.LINE - 1) & -Layout.LINE;
    }

    final long slot(int writer, long step) {
        return inline ? board.head(writer, step) + Layout.INLINE_PAYLOAD : board.slot(writer, step);
    }

    /** Returns where a writer with a piece for each other rank puts one's. */
    final long piece(int writer, int reader, long step) {
        return slot(writer, step) + (long) (reader < writer ? reader : reader - 1) * stride;
    }

    /** Readies what this rank has just read for whoever writes there next. */
    final void release(long step, int length) {
        if (inline || source == NOBODY) {
            return;
        }
        if (size == 2 && writes) {
            board.trade(step);
        } else if (size == 2 || dealt) {
            for (int peer = 0; peer < size; peer++) {
                if (peer != rank && (source == EVERYBODY || source == peer)) {
                    board.handBack(piece(peer, rank, step), length);
                }
            }
        }
    }
}
