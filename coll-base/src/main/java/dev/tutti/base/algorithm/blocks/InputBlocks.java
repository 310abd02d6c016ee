package dev.tutti.base.algorithm.blocks;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A region that is cut into blocks as a reduce-scatter's input is. */
public record InputBlocks(Shape shape, Region whole) {
    public Region block(int rank) {
        return blocks(rank, rank + 1);
    }

    /** Returns the blocks from one up to, but without, another. */
    public Region blocks(int from, int to) {
        Region model = shape.input(from, to);
        return whole.slice(model.offset(), model.length());
    }

    /** Adds the phase in which rank 0, which alone needs the region, deals the blocks to the ranks' outputs. */
    public void scatterFromFirstRank(Schedule.Builder schedule) {
        if (shape.rank() != 0) {
            schedule.round().receive(shape.output(), 0);
            return;
        }
        Schedule.Messages scatter = schedule.round();
        for (int peer = 1; peer < shape.size(); peer++) {
            scatter.send(block(peer), peer);
        }
        schedule.copy(block(0), shape.output());
    }
}
