package dev.tutti;

/**
 * How ranks open and end their access to a {@link Window}: all together by fences, in groups by {@link #post} and
 * {@link #start}, or alone by locks. A rank uses one way at a time. Ending an epoch completes its accesses, here and at
 * their targets. A call out of turn throws, and changes nothing.
 */
public sealed interface WindowEpochs permits Window {
    /**
     * Waits until every rank has made this call and all their accesses are complete, and opens an epoch to all ranks.
     * That lasts until the next fence, lock or start.
     */
    void fence();

    /** A {@link #fence} that opens no epoch, as with {@code MPI_MODE_NOSUCCEED}. */
    void closingFence();

    /** Lets those ranks {@link #start} an epoch to this one. It does not wait. */
    void post(Group origins);

    /** Opens an epoch to those ranks, once each of them has posted to this one. */
    void start(Group targets);

    /** Ends the epoch that {@link #start} opened. */
    void complete();

    /** Waits until every rank that was posted to has completed, and so ends the post: {@code MPI_Win_wait}. */
    void await();

    /** Ends the post and returns true if {@link #await} would not wait. */
    boolean test();

    /** Opens an epoch to one rank, once no other rank holds a lock on it. Waiting ranks are served in order. */
    void lock(int target);

    /** Opens an epoch to one rank, once no other rank holds an exclusive {@link #lock} on it. */
    void lockShared(int target);

    /** Ends the epoch that {@link #lock} or {@link #lockShared} opened. */
    void unlock(int target);

    /** Takes a shared lock on every rank. They need not call. */
    void lockAll();

    /** Ends the epoch that {@link #lockAll} opened. */
    void unlockAll();

    /** Completes this rank's accesses to one target, here and there. The epoch goes on. */
    void flush(int target);

    /** As {@link #flush}, for all targets. */
    void flushAll();

    /** Waits until the buffers of this rank's accesses to one target are free, and their results are in place. */
    void flushLocal(int target);

    /** As {@link #flushLocal}, for all targets. */
    void flushLocalAll();

    /** Orders this thread's own loads and stores of window memory against other ranks' accesses. It needs no epoch. */
    void sync();
}
