package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Send;
import dev.tutti.runtime.progress.Engine;

/**
 * Messages among some of a communicator's ranks, of which the rest know nothing. So they are no collective of that
 * communicator, and travel in a layer of their own, by the program's tag.
 */
final class SubgroupAgreement implements Census.Line {
    /** Far above the layers of coll modules. */
    private static final int LAYER = 0x7fff;

    private final Engine engine;
    private final Members members;
    private final int[] peers;
    private final int tag;

    /** The peers are the communicator's rank of each member. */
    SubgroupAgreement(Engine engine, Members members, int[] peers, int tag) {
        this.engine = engine;
        this.members = members;
        this.peers = peers;
        this.tag = tag;
    }

    @Override
    public void sendrecv(Data send, int destination, Data receive, int source) {
        MatchingContext matching = members.matching();
        ProgramReceive incoming = new ProgramReceive(engine, members, receive, "group", peers[source]);
        Send outgoing = new Send(engine);
        outgoing.of(send, 0, send.bytes(), 0);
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
