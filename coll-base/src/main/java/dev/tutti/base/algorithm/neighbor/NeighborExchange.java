package dev.tutti.base.algorithm.neighbor;

import dev.tutti.Collective.Kind;
import dev.tutti.Grid;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.List;

/**
 * The five neighbourhood collectives: one round, with a message along each edge.
 *
 * <p>On a grid, what a rank sends backwards arrives as its neighbour's block from ahead. In a periodic dimension of one
 * or two ranks both neighbours are the same rank, and messages pair up in order, so the block from ahead comes first.
 */
public final class NeighborExchange extends NamedAlgorithm {
    public NeighborExchange(Kind kind) {
        super(kind, "linear", "Every rank exchanges with all of its neighbours at once.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        boolean sameForAll = kind() == Kind.NEIGHBOR_ALLGATHER || kind() == Kind.NEIGHBOR_ALLGATHERV;
        List<Integer> destinations = shape.topology().destinations();
        List<Integer> sources = shape.topology().sources();
        Schedule.Messages round = schedule.round();
        for (int edge = 0; edge < destinations.size(); edge++) {
            round.send(sameForAll ? shape.input() : shape.input(edge), destinations.get(edge));
        }
        for (int edge = 0; edge < sources.size(); edge++) {
            int block = shape.topology() instanceof Grid ? edge ^ 1 : edge;
            round.receive(shape.output(block), sources.get(block));
        }
    }
}
