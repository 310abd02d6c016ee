package dev.tutti.coll.shm;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.jit.NotInlined;
import org.jspecify.annotations.Nullable;

/** Gatherv, scatterv, allgatherv, alltoallv and alltoallw. In place, a chunk is written before it is overwritten. */
final class VectorPattern extends IrregularPattern {
    VectorPattern(ShmSlots slots) {
        super(slots);
    }

    @Override
    @NotInlined
    @SuppressWarnings("IfChainToSwitch") // A switch on patterns is linked at its first use.
    void plan(Collective call) {
        steps = 1;
        writes = true;
        readFrom(0, size);
        onePiece = call instanceof Collective.Gatherv || call instanceof Collective.Allgatherv;
        if (call instanceof Collective.Alltoallv alltoallv) {
            alltoall(alltoallv.send(), alltoallv.receive());
        } else if (call instanceof Collective.Alltoallw alltoallw) {
            alltoall(alltoallw.send(), alltoallw.receive());
        } else if (call instanceof Collective.Allgatherv allgatherv) {
            gather(allgatherv.send(), allgatherv.receive());
        } else if (call instanceof Collective.Gatherv gatherv) {
            gatherv(gatherv);
        } else {
            scatterv((Collective.Scatterv) call);
        }
    }

    private void alltoall(Blocks send, Blocks receive) {
        add(sends, send, send != receive);
        add(receives, receive, send != receive);
    }

    private void gather(@Nullable Data send, Blocks receive) {
        Data own = send == null ? receive.block(rank) : send;
        sends.add(rank, own, 0, own.bytes());
        add(receives, receive, send != null);
    }

    // The senders read each other's heads too, to learn how long the call lasts. In a pair there is only one.
    private void gatherv(Collective.Gatherv call) {
        Blocks receive = call.receive();
        if (call.root() != rank || receive == null) {
            sends.add(rank, input, 0, input.bytes());
            readFrom(0, size == 2 ? 0 : size);
            return;
        }
        writes = size > 2;
        add(receives, receive, false);
        if (call.send() != null) {
            input.copyTo(receive.block(rank));
        }
    }

    private void scatterv(Collective.Scatterv call) {
        Blocks send = call.send();
        writes = call.root() == rank;
        readFrom(call.root(), call.root() + 1);
        if (writes && send != null) {
            add(sends, send, call.receive() != null);
        }
        if (call.receive() != null) {
            receives.add(call.root(), output, 0, output.bytes());
        }
    }

    @NotInlined
    private void add(Edges edges, Blocks blocks, boolean withOwn) {
        for (int peer = 0; peer < size; peer++) {
            if (peer != rank || withOwn) {
                Data block = blocks.block(peer);
                edges.add(peer, block, 0, block.bytes());
            }
        }
    }
}
