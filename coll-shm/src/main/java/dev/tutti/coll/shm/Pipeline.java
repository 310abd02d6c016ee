package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.coll.Task;
import dev.tutti.coll.Watch;

/** Takes a call's chunks through writing, combining and reading, several at a time. One object serves every call. */
final class Pipeline implements Task {
    /** While it can read, a rank writes no further ahead than this, so that what it reads is still in cache. */
    private static final int LEAD = 2;

    /** How much one test does before the rank's other work has a turn. */
    private static final int MOVES = 32;

    private static final Collective IDLE = Collective.barrier();

    private final Board board;
    private final Watch watch;
    private Pattern pattern;
    private Collective call = IDLE;

    /** The first step of this call and of the next, and the next step of each stage. */
    private long first;

    private long end;
    private long writing;
    private long combining;
    private long reading;

    /** How many sources the combining and the reading stage have seen for their steps. */
    private int seenToCombine;

    private int seenToRead;

    Pipeline(Board board, Watch watch, Pattern any) {
        this.board = board;
        this.watch = watch;
        pattern = any;
    }

    /** Takes a call that its pattern is bound to. */
    Task of(Pattern bound, Collective collective) {
        pattern = bound;
        call = collective;
        return this;
    }

    @Override
    public void start() {
        first = end;
        end += pattern.block <= pattern.chunk ? 1 : Math.ceilDiv(pattern.block, pattern.chunk);
        if (write() && pattern.source != Pattern.NOBODY && writing == end) {
            board.linger(pattern.source == Pattern.EVERYBODY ? (board.rank + 1) % board.size : pattern.source, first);
        }
    }

    @Override
    public boolean test() {
        for (int moves = 0; moves < MOVES; moves++) {
            boolean behind = writing - reading < LEAD;
            if (!((behind && write()) || (pattern.combines && combine()) || read() || (!behind && write()))) {
                return false;
            }
            if (reading == end) {
                return true;
            }
            watch.progressed();
        }
        return false;
    }

    @Override
    public void close() {
        pattern.unbind();
        call = IDLE;
    }

    private boolean write() {
        if (writing == end || writing - reading == Layout.SLOTS) {
            return false;
        }
        if (pattern.writes) {
            if (!board.mayWrite(writing, call)) {
                return false;
            }
            if (pattern.block > 0) {
                pattern.write(writing, from(writing), length(writing));
            }
            board.publish(writing, Layout.FLAG);
        }
        writing++;
        return true;
    }

    private boolean combine() {
        if (combining < reading) {
            combining = reading;
        }
        if (combining == writing) {
            return false;
        }
        seenToCombine = seen(seenToCombine, combining, Layout.FLAG);
        if (seenToCombine < board.size) {
            return false;
        }
        seenToCombine = 0;
        pattern.combine(combining, from(combining), length(combining));
        board.publish(combining++, Layout.SECOND_FLAG);
        return true;
    }

    private boolean read() {
        boolean combines = pattern.combines;
        if (reading >= (combines ? combining : writing)) {
            return false;
        }
        if (pattern.source == Pattern.EVERYBODY) {
            seenToRead = seen(seenToRead, reading, combines ? Layout.SECOND_FLAG : Layout.FLAG);
            if (seenToRead < board.size) {
                return false;
            }
            seenToRead = 0;
        } else if (pattern.source != Pattern.NOBODY && !board.isPublished(pattern.source, reading, Layout.FLAG, call)) {
            return false;
        }
        int length = length(reading);
        if (length > 0) {
            pattern.read(reading, from(reading), length);
        }
        if (pattern.source == Pattern.EVERYBODY) {
            board.allReached(first);
        }
        pattern.release(reading, length);
        board.finish(reading++);
        return true;
    }

    /** Returns the first rank, from one on, that has not raised a flag. */
    private int seen(int from, long step, int flag) {
        int peer = from;
        while (peer < board.size && (peer == board.rank || board.isPublished(peer, step, flag, call))) {
            peer++;
        }
        if (peer < board.size && watch.isAboutToSleep()) {
            board.noteLate(peer + 1, step, flag, call);
        }
        return peer;
    }

    private long from(long step) {
        return (step - first) * pattern.chunk;
    }

    private int length(long step) {
        return (int) Math.min(pattern.chunk, pattern.block - from(step));
    }
}
