package dev.tutti.base.pattern;

import static dev.tutti.Communicator.NULL_RANK;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One rank's place in a tree over all ranks. The pictures number the ranks from the root.
 *
 * @param parent the null rank at the root, so that a schedule drops the message
 * @param children the one with the largest subtree first
 */
public record Tree(int parent, List<Integer> children) {
    /** Copies the list. */
    public Tree {
        children = List.copyOf(children);
    }

    /** The root is everybody's parent. */
    public static Tree flat(RankRing ranks, int root) {
        return kary(ranks, root, ranks.size());
    }

    /** On 8 ranks, 0 has the children 4, 2 and 1; 4 has 6 and 5; 2 has 3; 6 has 7. */
    public static Tree binomial(RankRing ranks, int root) {
        return knomial(ranks, root, 2);
    }

    /** A rank's parent is its number with the lowest digit in that base cleared; a subtree is a run of ranks. */
    public static Tree knomial(RankRing ranks, int root, int radix) {
        int me = ranks.distanceFrom(root);
        long fullSubtree = fullSubtree(me, ranks.size(), radix);
        List<Integer> children = new ArrayList<>();
        for (long step = fullSubtree / radix; step > 0; step /= radix) {
            for (long child = me + step; child < Math.min(me + step * radix, ranks.size()); child += step) {
                children.add(ranks.ahead(child - me));
            }
        }
        return new Tree(me == 0 ? NULL_RANK : ranks.behind(me % (fullSubtree * radix)), children);
    }

    /** Returns the number of ranks in a rank's subtree of the k-nomial tree: itself and those right after it. */
    public static int knomialSubtree(RankRing ranks, int root, int radix) {
        int me = ranks.distanceFrom(root);
        return (int) Math.min(fullSubtree(me, ranks.size(), radix), ranks.size() - me);
    }

    /** On 7 ranks, 0 has the children 1 and 2; 1 has 3 and 4; 2 has 5 and 6. */
    public static Tree binary(RankRing ranks, int root) {
        return kary(ranks, root, 2);
    }

    /** A complete tree, filled level by level. */
    public static Tree kary(RankRing ranks, int root, int fanout) {
        requireAtLeast(1, fanout, "fan-out");
        int me = ranks.distanceFrom(root);
        long first = (long) me * fanout + 1;
        List<Integer> children = new ArrayList<>();
        for (long child = first; child < Math.min(first + fanout, ranks.size()); child++) {
            children.add(ranks.ahead(child - me));
        }
        return new Tree(me == 0 ? NULL_RANK : ranks.behind(me - (me - 1) / fanout), children);
    }

    /** Chains of nearly equal length hang from the root: two on 6 ranks are 0-1-2-3 and 0-4-5. */
    public static Tree chains(RankRing ranks, int root, int fanout) {
        requireAtLeast(1, fanout, "fan-out");
        int me = ranks.distanceFrom(root);
        int others = ranks.size() - 1;
        int chains = Math.min(fanout, others);
        List<Integer> heads = new ArrayList<>();
        for (int chain = 0; chain < chains; chain++) {
            heads.add(ranks.ahead(1L + (long) chain * (others / chains) + Math.min(chain, others % chains) - me));
        }
        if (me == 0) {
            return new Tree(NULL_RANK, heads);
        }
        boolean last = me == others || heads.contains(ranks.next());
        return new Tree(
                heads.contains(ranks.rank()) ? root : ranks.previous(), last ? List.of() : List.of(ranks.next()));
    }

    /** A binary search tree: a rank's subtree is a run of ranks around it. Here the numbers are the ranks' own. */
    public static Tree inOrder(RankRing ranks, int root) {
        Objects.checkIndex(root, ranks.size());
        int parent = NULL_RANK;
        int from = 0;
        int to = ranks.size();
        for (int node = root; node != ranks.rank(); node = (from + to) >>> 1) {
            parent = node;
            if (ranks.rank() < node) {
                to = node;
            } else {
                from = node + 1;
            }
        }
        int before = ranks.rank() - from;
        int after = to - ranks.rank() - 1;
        List<Integer> children = new ArrayList<>();
        if (before > 0) {
            children.add(from + before / 2);
        }
        if (after > 0) {
            children.add(ranks.rank() + 1 + after / 2);
        }
        return new Tree(parent, before >= after ? children : children.reversed());
    }

    /** Returns whether this rank has no parent. */
    public boolean isRoot() {
        return parent == NULL_RANK;
    }

    /** The size that a rank's subtree has if the ranks do not run out. */
    private static long fullSubtree(int me, int size, int radix) {
        requireAtLeast(2, radix, "radix");
        long fullSubtree = 1;
        while (fullSubtree < size && me % (fullSubtree * radix) == 0) {
            fullSubtree *= radix;
        }
        return fullSubtree;
    }

    private static void requireAtLeast(int least, int value, String what) {
        if (value < least) {
            throw new IllegalArgumentException(
                    "A tree's " + what + " must be at least " + least + ", not " + value + ".");
        }
    }
}
