package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A send or receive that can be started many times, on whatever its buffer then holds. */
public final class Prequest extends Request {
    private @Nullable Supplier<PendingTransfer> starter;
    private boolean started;

    Prequest(Supplier<PendingTransfer> starter) {
        super(null);
        this.starter = starter;
    }

    /** Starts it. The run before must have ended. */
    public void Start() {
        if (starter == null) {
            throw new MPIException("The request has been freed.");
        }
        if (Test() == null) {
            throw new MPIException("The request is still under way. Wait for it before it is started again.");
        }
        transfer = MPIException.translating(starter);
        started = true;
    }

    /** Starts all that are not null, in order. */
    public static void Startall(@Nullable Prequest[] requests) {
        for (Prequest request : requests) {
            if (request != null) {
                request.Start();
            }
        }
    }

    /** Returns whether it has been freed or, as in MPJ Express, its last run has been seen to end. */
    @Override
    public boolean Is_null() {
        return starter == null || (started && super.Is_null());
    }

    @Override
    public void Free() {
        super.Free();
        starter = null;
    }
}
