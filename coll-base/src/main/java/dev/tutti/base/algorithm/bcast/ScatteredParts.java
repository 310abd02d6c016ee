package dev.tutti.base.algorithm.bcast;

import dev.tutti.base.algorithm.blocks.RankRange;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Split;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * A bcast's data, cut into one part for each rank and scattered down the binomial tree, for an allgather to complete.
 * Ranks are counted from the root here. A rank keeps the parts that passed through it and is not sent them again, so
 * the root's buffer is never written.
 */
final class ScatteredParts {
    private final RankRing ring;
    private final int root;
    private final Split parts;

    private ScatteredParts(Shape shape) {
        root = shape.root();
        ring = new RankRing(RankRing.of(shape).distanceFrom(root), shape.size());
        parts = new Split(shape.output(), shape.size(), 1);
    }

    static ScatteredParts scatter(Shape shape, Schedule.Builder schedule) {
        ScatteredParts scattered = new ScatteredParts(shape);
        scattered.planScatter(schedule);
        return scattered;
    }

    /** Returns this rank's place, counted from the root. */
    RankRing ring() {
        return ring;
    }

    void send(Schedule.Messages round, RankRange range, int peer) {
        if (!keptBy(peer).contains(range)) {
            round.send(region(range), rankOf(peer));
        }
    }

    void receive(Schedule.Messages round, RankRange range, int peer) {
        if (!keptBy(ring.rank()).contains(range)) {
            round.receive(region(range), rankOf(peer));
        }
    }

    private void planScatter(Schedule.Builder schedule) {
        Tree tree = Tree.binomial(ring, 0);
        if (!tree.isRoot()) {
            schedule.round().receive(region(keptBy(ring.rank())), rankOf(tree.parent()));
        }
        Schedule.Messages down = schedule.round();
        for (int child : tree.children()) {
            down.send(region(keptBy(child)), rankOf(child));
        }
    }

    private RankRange keptBy(int rank) {
        return new RankRange(rank, rank + Tree.knomialSubtree(new RankRing(rank, ring.size()), 0, 2));
    }

    private Region region(RankRange range) {
        return parts.parts(range.from(), range.to());
    }

    private int rankOf(int relativeRank) {
        return new RankRing(root, ring.size()).ahead(relativeRank);
    }
}
