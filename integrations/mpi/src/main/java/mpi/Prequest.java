package mpi;

import dev.tutti.PersistentRequest;
import dev.tutti.TuttiException;

/** A send or a receive that can be started many times. Between its runs it is inactive, but not null. */
public final class Prequest extends Request {
    private final PersistentRequest call;
    private final long bufferedBytes;

    Prequest(Handle owner, PersistentRequest call, long bufferedBytes) {
        super(owner, null);
        this.call = call;
        this.bufferedBytes = bufferedBytes;
    }

    /** Starts a run. The one before must have ended. */
    public void start() throws MPIException {
        Handle handle = owner != null ? owner : Errors.compute(this::owner);
        try {
            if (active != null && !call.test()) {
                throw new ErrorClassException(
                        MPI.ERR_REQUEST, "The request is still active. Wait for it before starting it again.");
            }
            var _ = finish();
            ProcessState.current().checkRoomToBuffer(bufferedBytes);
            active = call.start();
        } catch (TuttiException e) {
            throw handle.raise(e);
        }
    }

    /** Starts a run of each. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    void deallocate() {}
}
