package mpi;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Memory that each rank lets the others read and write. Sizes and units count elements of its buffer. */
public final class Win extends WinAccess implements Freeable {
    /** The handle of no window. */
    public static final int WIN_NULL = 0;

    /** Kinds of allocated window. */
    public static final int FLAVOR_PRIVATE = 0, FLAVOR_SHARED = 1;

    private static final String NO_LOCKS = "no_locks";

    /** The displacement of each buffer that is attached. */
    private final IdentityHashMap<Buffer, Long> attached = new IdentityHashMap<>();

    private final long address;

    /** The size that the program has given, which its buffer may fall short of. */
    private final long bytes;

    private volatile @Nullable Window window;
    private volatile boolean started;

    /** Makes a window, collectively, of the first elements of a buffer, as far as it has them. */
    public Win(@Nullable Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) throws MPIException {
        Data memory = comm.compute(() -> memory(base, size));
        window = comm.compute(() -> comm.open().createWindow(memory, unit(base, dispUnit)));
        address = memory.nativeSegment(0, memory.bytes())
                .map(MemorySegment::address)
                .orElse(0L);
        bytes = (long) size * elementBytes(base);
        addHints(new Info(Map.of(NO_LOCKS, "false")));
        addHints(info);
    }

    /** Makes a window of either flavor, collectively: of the buffer if that is long enough, or else of new memory. */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, @Nullable Buffer base, int flavor)
            throws MPIException {
        this(
                comm.compute(() -> allocate(base, size, flavor)),
                fits(base, size) ? size : size * elementBytes(base),
                fits(base, size) ? dispUnit : dispUnit * elementBytes(base),
                info,
                comm);
    }

    /** Makes a window without memory, collectively, to which each rank can {@link #attach} some. */
    public Win(@Nullable Info info, Comm comm) throws MPIException {
        window = comm.compute(() -> comm.open().createDynamicWindow());
        address = 0;
        bytes = 0;
        addHints(new Info(Map.of(NO_LOCKS, "false")));
        addHints(info);
    }

    /** Exposes the first elements of a buffer in a dynamic window. */
    public synchronized void attach(Buffer base, int size) throws MPIException {
        attached.put(base, compute(() -> open().attach(memory(base, size))));
    }

    /** Withdraws a buffer that was attached. */
    public synchronized void detach(Buffer base) throws MPIException {
        attempt(() -> {
            Long displacement = attached.remove(base);
            if (displacement == null) {
                throw new ErrorClassException(MPI.ERR_BASE, "The buffer is not attached.");
            }
            open().detach(displacement);
        });
    }

    /** Returns its ranks. */
    public Group getGroup() throws MPIException {
        return compute(() -> new Group(open().group()));
    }

    /** Completes all ranks' accesses, and opens the next epoch unless {@link MPI#MODE_NOSUCCEED} is asserted. */
    public void fence(int assertion) throws MPIException {
        attempt(() -> {
            int known = MPI.MODE_NOSTORE | MPI.MODE_NOPUT | MPI.MODE_NOPRECEDE | MPI.MODE_NOSUCCEED;
            if ((assertion & ~known) != 0) {
                throw new ErrorClassException(
                        MPI.ERR_ASSERT, assertion + " is no sum of the assertions that a fence takes.");
            } else if ((assertion & MPI.MODE_NOSUCCEED) != 0) {
                open().closingFence();
            } else {
                open().fence();
            }
        });
    }

    /** Opens an epoch to one rank, with {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED}. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        attempt(() -> {
            switch (lockType) {
                case MPI.LOCK_EXCLUSIVE -> lockable().lock(rank);
                case MPI.LOCK_SHARED -> lockable().lockShared(rank);
                default ->
                    throw new ErrorClassException(
                            MPI.ERR_LOCKTYPE, lockType + " is neither LOCK_EXCLUSIVE nor LOCK_SHARED.");
            }
        });
    }

    /** Returns whether {@link #waitFor} would not wait, and if so does what it does. */
    public boolean test() throws MPIException {
        return compute(() -> open().test());
    }

    /** Lets those ranks {@link #start} an epoch to this one. */
    public void post(Group group, int assertion) throws MPIException {
        attempt(() -> open().post(Group.members(group)));
    }

    /** Opens an epoch to those ranks. */
    public void start(Group group, int assertion) throws MPIException {
        attempt(() -> open().start(Group.members(group)));
        started = true;
    }

    /** Ends the epoch that {@link #start} opened, if there is one. */
    public void complete() throws MPIException {
        attempt(started ? () -> open().complete() : this::checkOpen);
        started = false;
    }

    /** Waits until every rank that was posted to has completed. */
    public void waitFor() throws MPIException {
        attempt(() -> open().await());
    }

    /** Ends the epoch that {@link #lock} opened. */
    public void unlock(int rank) throws MPIException {
        attempt(() -> open().unlock(rank));
    }

    /** Takes a shared lock on every rank. */
    public void lockAll(int assertion) throws MPIException {
        attempt(() -> lockable().lockAll());
    }

    /** Ends the epoch that {@link #lockAll} opened. */
    public void unlockAll() throws MPIException {
        attempt(() -> open().unlockAll());
    }

    /** Completes this rank's accesses to one target. */
    public void flush(int targetRank) throws MPIException {
        attempt(() -> open().flush(targetRank));
    }

    /** Completes all of this rank's accesses. */
    public void flushAll() throws MPIException {
        attempt(() -> open().flushAll());
    }

    /** Waits until the buffers of accesses to one target are free. */
    public void flushLocal(int targetRank) throws MPIException {
        attempt(() -> open().flushLocal(targetRank));
    }

    /** Waits until the buffers of all accesses are free. */
    public void flushLocalAll() throws MPIException {
        attempt(() -> open().flushLocalAll());
    }

    /** Orders this rank's own loads and stores against other ranks' accesses. */
    public void sync() throws MPIException {
        attempt(() -> open().sync());
    }

    /** Waits until every rank has made this call, and frees it. */
    @Override
    public void free() throws MPIException {
        attempt(() -> open().free());
        window = null;
    }

    /** Returns a new key for attributes of windows. */
    public static int createKeyval() throws MPIException {
        return AttributeTable.createKey(Win.class);
    }

    /** Gives a key up. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errors.attempt(() -> AttributeTable.freeKey(Win.class, keyval));
    }

    @Override
    Window open() {
        var _ = ProcessState.current();
        return MpiArguments.notNull(window, MPI.ERR_WIN, "The window has been freed, and");
    }

    @Override
    void checkOpen() {
        var _ = open();
    }

    @Override
    boolean isFreed() {
        return window == null;
    }

    @Override
    @Nullable
    Object predefinedAttribute(int keyval) {
        Window open = open();
        return switch (keyval) {
            case MPI.WIN_BASE -> Long.valueOf(address);
            case MPI.WIN_SIZE -> Integer.valueOf(Status.narrow(bytes));
            case MPI.WIN_DISP_UNIT -> Integer.valueOf(open.unit(open.rank()));
            default -> null;
        };
    }

    /** A window's failure that has no error class of its own is a call in the wrong epoch. */
    @Override
    MPIException raise(TuttiException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof BadArgumentException bad && bad.argument().equals("displacement")) {
            return super.raise(new ErrorClassException(Errors.RMA_RANGE, message, failure));
        }
        return super.raise(
                failure.getClass() == TuttiException.class
                        ? new ErrorClassException(MPI.ERR_RMA_SYNC, message, failure)
                        : failure);
    }

    private Window lockable() {
        Window open = open();
        if (isHinted(NO_LOCKS)) {
            throw new ErrorClassException(
                    MPI.ERR_RMA_SYNC, "The window has the hint no_locks. Set that to false, or use fence or start.");
        }
        return open;
    }

    /** Ranks that have no memory often give the same size as those that have. Only an access beyond a buffer is an error. */
    private static Data memory(@Nullable Buffer base, int size) {
        if (MpiArguments.notNegative(size, MPI.ERR_SIZE, "size") == 0 || base == null || base.capacity() == 0) {
            return Data.empty();
        }
        return BufferViews.whole(base).slice(0, Math.min(size, base.capacity()));
    }

    private static int unit(@Nullable Buffer base, int dispUnit) {
        return Status.narrow((long) dispUnit * elementBytes(base));
    }

    private static int elementBytes(@Nullable Buffer base) {
        return base == null ? 1 : (int) BufferViews.whole(base).type().size();
    }

    private static boolean fits(@Nullable Buffer base, int size) {
        return base != null && base.capacity() >= size;
    }

    private static Buffer allocate(@Nullable Buffer base, int size, int flavor) {
        if (flavor != FLAVOR_PRIVATE && flavor != FLAVOR_SHARED) {
            throw new ErrorClassException(
                    MPI.ERR_ARG, "flavor " + flavor + " is neither FLAVOR_PRIVATE nor FLAVOR_SHARED.");
        }
        return base != null && fits(base, size)
                ? base
                : MPI.newByteBuffer(MpiArguments.notNegative(
                        Status.narrow((long) size * elementBytes(base)), MPI.ERR_SIZE, "size"));
    }
}
