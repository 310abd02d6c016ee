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
    /** One for the program's handle, and one for each request and message. */
    private final AtomicInteger holds = new AtomicInteger(1);

    private volatile @Nullable Supplier<Communicator> source;
    private volatile @Nullable Calls calls;
    private volatile boolean freed = true;

    CommLifetime() {
        super(Comm.class);
    }

    final void adopt(Supplier<Communicator> communicator) {
        source = communicator;
        freed = false;
    }

    final Communicator open() {
        return calls().communicator;
    }

    final Calls calls() {
        checkOpen();
        return resolve();
    }

    /** Runs what {@link #calls} has described. */
    final void run(Collective call) {
        resolve().communicator.run(call);
    }

    /** Starts what {@link #calls} has described. */
    final Request start(Collective call) {
        return new Request(this, resolve().communicator.start(call));
    }

    final void giveUp() {
        checkOpen();
        if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
            throw new Fault(MPI.ERR_COMM, name + " is predefined, and cannot be freed.");
        }
        freed = true;
        release();
    }

    @Override
    final void checkOpen() {
        var _ = Session.current();
        if (freed) {
            throw new Fault(MPI.ERR_COMM, "The communicator is null, or has been freed. Its isNull() tells.");
        }
    }

    @Override
    final boolean isFreed() {
        return freed;
    }

    @Override
    final void hold() {
        holds.incrementAndGet();
    }

    @Override
    final void release() {
        if (holds.decrementAndGet() == 0) {
            try {
                resolve().communicator.close();
            } catch (TuttiException _) {
                // It was never made, which its request reports.
            }
        }
    }

    private Calls resolve() {
        Calls known = calls;
        if (known == null) {
            known = new Calls(Objects.requireNonNull(source).get());
            calls = known;
        }
        return known;
    }
}
