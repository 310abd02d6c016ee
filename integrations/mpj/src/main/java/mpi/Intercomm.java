package mpi;

import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;

/** A communicator between two groups. Sources and destinations are ranks of the other one. */
public final class Intercomm extends Comm {
    Intercomm(CommDelegate delegate) {
        super(delegate);
    }

    @Override
    public Object clone() {
        return new Intercomm(derive(Communicator::dup));
    }

    /** Returns the number of ranks in the other group. */
    public int Remote_size() {
        return Remote_group().Size();
    }

    /** Returns the other group. */
    public Group Remote_group() {
        return new Group(((Intercommunicator) delegate().ranks).remoteGroup(), delegate().resources.jobRank);
    }

    /** Makes one communicator of both groups. The group that says {@code high} comes second. */
    public Intracomm Merge(boolean high) {
        return new Intracomm(derive(ranks -> ((Intercommunicator) ranks).merge(high)));
    }
}
