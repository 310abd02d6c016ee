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
    private final CreditCompletion creditCompletion = new CreditCompletion();
    private Rdma.@Nullable Key remoteKey;

    // Running counts of slots. Outgoing: writes posted, writes completed, and slots that the peer has read. Incoming:
    // slots that the peer has filled, those read here, and those reported back as read.
    private long written;
    private long completed;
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
        remoteKey = key;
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
        return completed == written;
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

    /**
     * Tells the peer how many slots were read, once half of them have been read without a write that carried the count.
     */
    void returnCredits() {
        if (read - reported >= RdmaLayout.SLOTS / 2) {
            signal(0, 0, 0, 0, creditCompletion);
        }
    }

    void throwIfFailed() {
        if (failure != null) {
            throw new TuttiException("An RDMA write to rank " + jobRank + " of the job failed: " + failure + ".");
        }
    }

    @Override
    public void completed(long fetched) {
        completed++;
    }

    @Override
    public void failed(int peer, String status) {
        if (failure == null) {
            failure = status;
        }
    }

    private void signal(long from, long to, int length, int fills, Rdma.Completion completion) {
        if (remoteKey == null) {
            throw new IllegalStateException("Rank " + rank + " has not sent its key yet.");
        }
        reported = read;
        rdma.writeAndSignal(jobRank, own, from, remoteKey, to, length, fills | ((int) read & COUNT), completion);
    }

    /**
     * A return of credits fails when its peer has finished and left. That must not fail a call which no longer needs
     * that peer.
     */
    private final class CreditCompletion implements Rdma.Completion {
        private boolean failedBefore;

        @Override
        public void completed(long fetched) {
            failedBefore = false;
        }

        /** Retries once, because a peer that is still there waits for the count, and getting it twice does no harm. */
        @Override
        public void failed(int peer, String status) {
            if (!failedBefore && own.memory().scope().isAlive()) {
                failedBefore = true;
                signal(0, 0, 0, 0, this);
            }
        }
    }
}
