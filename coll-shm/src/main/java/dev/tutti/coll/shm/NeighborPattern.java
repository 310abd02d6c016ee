package dev.tutti.coll.shm;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Grid;
import dev.tutti.Topology;
import dev.tutti.jit.NotInlined;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The five neighbourhood collectives. */
final class NeighborPattern extends IrregularPattern {
    private final int[] destinations;
    private final int[] sources;

    /**
     * 1 on a grid, where what a rank sends backwards arrives as its neighbour's block from ahead. Both neighbours may be
     * the same rank, so the block from ahead comes first in its stream.
     */
    private final int flip;

    NeighborPattern(ShmSlots slots, Topology topology) {
        super(slots);
        destinations = toArray(topology.destinations());
        sources = toArray(topology.sources());
        flip = topology instanceof Grid ? 1 : 0;
        writes = true;
        readFrom(0, size);
    }

    @Override
    @NotInlined
    void plan(Collective call) {
        steps = 1;
        boolean sameForAll =
                call instanceof Collective.NeighborAllgather || call instanceof Collective.NeighborAllgatherv;
        Blocks sent = call.inputBlocks();
        Blocks received = call.outputBlocks();
        for (int edge = 0; edge < destinations.length; edge++) {
            add(sends, destinations[edge], input, sent, sameForAll ? 0 : edge, sameForAll ? 1 : destinations.length);
        }
        for (int edge = 0; edge < sources.length; edge++) {
            add(receives, sources[edge ^ flip], output, received, edge ^ flip, sources.length);
        }
    }

    @NotInlined
    private static void add(Edges edges, int peer, Data whole, @Nullable Blocks blocks, int index, int count) {
        if (peer == Communicator.NULL_RANK) {
            return;
        }
        if (blocks == null) {
            long length = whole.bytes() / count;
            edges.add(peer, whole, index * length, length);
        } else {
            edges.add(peer, blocks.block(index), 0, blocks.bytes(index));
        }
    }

    private static int[] toArray(List<Integer> ranks) {
        int[] array = new int[ranks.size()];
        for (int i = 0; i < array.length; i++) {
            array[i] = ranks.get(i);
        }
        return array;
    }
}
