package mpi;

import dev.tutti.Intercommunicator;
import java.util.Optional;

/** A communicator between two groups. Sources, destinations and roots are ranks of the other group. */
public final class Intercomm extends Comm {
    Intercomm() {}

    @Override
    public Intercomm dup() throws MPIException {
        return dupInto(new Intercomm());
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return withHints(dup(), info);
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return startDupInto(new Intercomm());
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    /** Returns the number of ranks in the other group. */
    public int getRemoteSize() throws MPIException {
        return compute(() -> ((Intercommunicator) open()).remoteSize());
    }

    /** Returns the other group. */
    public Group getRemoteGroup() throws MPIException {
        return compute(() -> new Group(((Intercommunicator) open()).remoteGroup()));
    }

    /** Makes one communicator of both groups. The group that says {@code high} comes second. */
    public Intracomm merge(boolean high) throws MPIException {
        return createChild(new Intracomm(), both -> Optional.of(((Intercommunicator) both).merge(high)));
    }

    /** Returns the intercommunicator to the ranks that have spawned this one; a null one if none have, or it is freed. */
    public static Intercomm getParent() throws MPIException {
        return Errors.compute(() -> ProcessState.current().parent());
    }
}
