package mpi;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The communicator behind a {@link Comm}: made when first needed, and closed once it is freed and nothing uses it. */
abstract class CommLifetime extends Handle {
    /** The reference count: one for the program's handle, and one for each request and message. */
    private final AtomicInteger references = new AtomicInteger(1);

    private volatile @Nullable Supplier<Communicator> source;
    private volatile @Nullable CollectiveCalls calls;
    private volatile boolean freed = true;

    CommLifetime() {
        super(Comm.class);
    }

    final void bind(Supplier<Communicator> communicator) {
        source = communicator;
        freed = false;
    }

    final Communicator open() {
        return calls().communicator;
    }

    final CollectiveCalls calls() {
        checkOpen();
        return resolve();
    }

    /** Runs a collective that {@link #calls} has made. */
    final void run(Collective call) {
        resolve().communicator.run(call);
    }

    /** Starts a collective that {@link #calls} has made. */
    final Request start(Collective call) {
        return new Request(this, resolve().communicator.start(call));
    }

    final void freeHandle() {
        checkOpen();
        if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
            throw new ErrorClassException(MPI.ERR_COMM, name + " is predefined, and cannot be freed.");
        }
        freed = true;
        release();
    }

    @Override
    final void checkOpen() {
        var _ = ProcessState.current();
        if (freed) {
            throw new ErrorClassException(
                    MPI.ERR_COMM, "The communicator is null, or has been freed. Its isNull() tells.");
        }
    }

    @Override
    final boolean isFreed() {
        return freed;
    }

    @Override
    final void retain() {
        references.incrementAndGet();
    }

    @Override
    final void release() {
        if (references.decrementAndGet() == 0) {
            try {
                resolve().communicator.close();
            } catch (TuttiException _) {
                // The iDup that was to make it has failed, and its request reports that.
            }
        }
    }

    private CollectiveCalls resolve() {
        CollectiveCalls known = calls;
        if (known == null) {
            known = new CollectiveCalls(Objects.requireNonNull(source).get());
            calls = known;
        }
        return known;
    }
}
