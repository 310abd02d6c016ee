package dev.tutti.coll.check;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.coll.Membership;

/** A rank's part in a collective that has a root. */
enum Role {
    ROOT,
    LEAF,
    /** In the root's group of an intercommunicator, but not the root. */
    IDLE;

    static Role of(Collective.Rooted call, Membership members) {
        if (call.root() == (members.remoteSize() > 0 ? Intercommunicator.ROOT : members.rank())) {
            return ROOT;
        }
        return call.root() == Communicator.NULL_RANK ? IDLE : LEAF;
    }
}
