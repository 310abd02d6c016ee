package dev.tutti.base.algorithm.blocks;

import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Region;
import dev.tutti.coll.Shape;
import java.util.List;

/**
 * The blocks of a rank and of those below it in the binomial tree, as a gather or scatter moves them. Blocks that pass
 * the last rank travel as two messages, so the root needs no scratch and no rotation.
 */
public record Subtree(RankRing ring, int root) {
    public static Subtree of(Shape shape) {
        return new Subtree(RankRing.of(shape), shape.root());
    }

    public Subtree below(int child) {
        return new Subtree(new RankRing(child, ring.size()), root);
    }

    /** Returns the number of its ranks. */
    public int size() {
        return Tree.knomialSubtree(ring, root, 2);
    }

    /** Returns its ranks, as one range for each message. */
    public List<RankRange> ranges() {
        return RankRange.around(ring.rank(), size(), ring.size());
    }

    /** Returns where a range lies in a region that holds the subtree's blocks, this rank's first. */
    public Region locate(RankRange range, Region blocks) {
        long block = blocks.length() / size();
        return blocks.slice(Math.floorMod(range.from() - ring.rank(), ring.size()) * block, range.length() * block);
    }
}
