package dev.tutti.coll.rdma;

import dev.tutti.TuttiException;
import dev.tutti.transport.Rdma;
import org.jspecify.annotations.Nullable;

/**
 * The slots between this rank and one other. A write's signal says that its slot is full, and a slot is written again
 * only after a signal has said that it was read: so a fast rank waits for a slow one, however many calls it is ahead.
 *
 * <pre>
 * signal:   fills a slot:1 | slots read so far, modulo 128:7
 * </pre>
 *
 * A signal that fills no slot is a write of no bytes. Nobody waits for the last of those, which may therefore come after
 * its target's memory is gone; but a device checks no key for a write of no bytes.
 */
final class PeerSlots implements Rdma.Completion {
    private static final int FILLS = 128;
    private static final int COUNT = FILLS - 1;

    final int rank;
    private final int jobRank;
    private final Rdma rdma;
    private final Rdma.Registration own;
    private final RdmaLayout layout;
    private final int self;
    private final Receipts receipts = new Receipts();
    private Rdma.@Nullable Key theirs;

    // Counts of slots: going out, and coming in.
    private long written;
    private long placed;
    private long freed;
    private long filled;
    private long read;
    private long reported;

    private @Nullable String failure;

    PeerSlots(int rank, int jobRank, int self, Rdma rdma, Rdma.Registration own, RdmaLayout layout) {
        this.rank = rank;
        this.jobRank = jobRank;
        this.self = self;
        this.rdma = rdma;
        this.own = own;
        this.layout = layout;
    }

    void connect(Rdma.Key key) {
        theirs = key;
    }

    void signalled(int value) {
        freed += (value - freed) & COUNT;
        if ((value & FILLS) != 0) {
            filled++;
        }
    }

    boolean canWrite() {
        return written - freed < RdmaLayout.SLOTS;
    }

    /** Returns where to pack the next slot. */
    long outgoing() {
        return layout.to(rank, written);
    }

    void write(int pieceBytes) {
        signal(outgoing(), layout.from(self, written), RdmaLayout.PIECE + pieceBytes, FILLS, this);
        written++;
    }

    /** Returns whether all that was written is in place. */
    boolean isFlushed() {
        return placed == written;
    }

    boolean canRead() {
        return read < filled;
    }

    /** Returns the oldest slot that is full. */
    long incoming() {
        return layout.from(rank, read);
    }

    void release() {
        read++;
    }

    /** Tells the peer of slots that were read, if no write has done so for half of them. */
    void report() {
        if (read - reported >= RdmaLayout.SLOTS / 2) {
            signal(0, 0, 0, 0, receipts);
        }
    }

    void throwIfFailed() {
        if (failure != null) {
            throw new TuttiException("An RDMA write to rank " + jobRank + " of the job failed: " + failure + ".");
        }
    }

    @Override
    public void completed(long fetched) {
        placed++;
    }

    @Override
    public void failed(int peer, String status) {
        if (failure == null) {
            failure = status;
        }
    }

    private void signal(long from, long to, int length, int fills, Rdma.Completion completion) {
        if (theirs == null) {
            throw new IllegalStateException("Rank " + rank + " has not sent its key yet.");
        }
        reported = read;
        rdma.writeAndSignal(jobRank, own, from, theirs, to, length, fills | ((int) read & COUNT), completion);
    }

    /** A report fails when its peer has finished and left, which must not fail a call that needs that peer no more. */
    private final class Receipts implements Rdma.Completion {
        private boolean failedBefore;

        @Override
        public void completed(long fetched) {
            failedBefore = false;
        }

        /** A peer that is still there waits for it, and a count can be told twice. */
        @Override
        public void failed(int peer, String status) {
            if (!failedBefore && own.memory().scope().isAlive()) {
                failedBefore = true;
                signal(0, 0, 0, 0, this);
            }
        }
    }
}
