package dev.tutti.runtime.creation;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.pointtopoint.UserReceive;
import dev.tutti.runtime.progress.ProgressEngine;

/**
 * Carries the messages of {@code createGroup}, which only the members of the new group call. So they cannot be a
 * collective of the parent, and travel in a layer of their own, under the program's tag.
 */
final class SubgroupAgreement implements InternalAllgather.Sendrecv {
    /** Far above the layers of coll modules. */
    private static final int LAYER = 0x7fff;

    private final ProgressEngine engine;
    private final Members members;
    private final int[] peers;
    private final int tag;

    /** {@code peers} holds each member's rank in the parent. */
    SubgroupAgreement(ProgressEngine engine, Members members, int[] peers, int tag) {
        this.engine = engine;
        this.members = members;
        this.peers = peers;
        this.tag = tag;
    }

    @Override
    public void sendrecv(Data send, int destination, Data receive, int source) {
        MatchingContext matching = members.matching();
        UserReceive incoming = new UserReceive(engine, members, receive, "group", peers[source]);
        Send outgoing = new Send(engine);
        outgoing.setBuffer(send, 0, send.bytes(), 0);
        matching.receive(incoming, peers[source], LAYER, tag);
        matching.send(outgoing, peers[destination], LAYER, tag, false);
        try {
            outgoing.await();
            incoming.await();
        } catch (TuttiException e) {
            incoming.abort(e);
            throw e;
        }
        if (incoming.status().bytes() != receive.bytes()) {
            throw new TuttiException("Rank " + peers[source] + " gave createGroup another group with tag " + tag + ".");
        }
    }
}
