package dev.tutti.base.algorithm.bcast;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Split;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Split-binary-tree bcast. Counted from the root, the odd ranks form a binary tree for the first half of the data, and
 * the even ones a tree for the second. Then 1 swaps with 2, 3 with 4, and so on; the root serves a rank left over.
 *
 * <pre>
 *        0
 *    1       2
 *  3   5   4   6
 * </pre>
 *
 * The root sends the data once, and an inner rank one and a half times, where a plain binary tree sends it twice.
 */
final class SplitBinaryTreeBcast extends NamedAlgorithm {
    SplitBinaryTreeBcast() {
        super(
                Kind.BCAST,
                "split_binary_tree",
                "Each half of the data flows down its own binary tree; then pairs swap halves.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        int me = ring.distanceFrom(shape.root());
        int last = shape.size() - 1;
        long segmentSize = shape.options().segmentSize();
        Split halves = new Split(shape.output(), 2, 1);
        if (me == 0) {
            Schedule.Messages down = schedule.pipeline(segmentSize).stage();
            for (int half = 0; half < Math.min(2, last); half++) {
                down.send(halves.part(half), ring.ahead(1 + half));
            }
            schedule.round().send(halves.part(1), last % 2 == 1 ? ring.previous() : NULL_RANK);
            return;
        }
        int half = (me - 1) % 2;
        TreeBcast.plan(schedule, treeOfHalf(ring, me), halves.part(half), segmentSize);
        if (half == 0 && me == last) {
            schedule.round().receive(halves.part(1), shape.root());
        } else {
            int partner = half == 0 ? ring.next() : ring.previous();
            schedule.round().send(halves.part(half), partner).receive(halves.part(1 - half), partner);
        }
    }

    /** Numbers the half's ranks as the nodes of a heap. */
    private static Tree treeOfHalf(RankRing ring, int me) {
        int top = 2 - me % 2;
        int node = (me - top) / 2;
        List<Integer> children = new ArrayList<>();
        for (long child = 2L * node + 1; child <= 2L * node + 2 && top + 2 * child < ring.size(); child++) {
            children.add(ring.ahead(top + 2 * child - me));
        }
        return new Tree(ring.behind(node == 0 ? me : me - top - (node - 1) / 2 * 2), children);
    }
}
