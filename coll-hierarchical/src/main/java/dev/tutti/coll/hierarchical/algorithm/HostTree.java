package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * A k-nomial tree within each host, with the leader at its top, and perhaps one over the leaders. Each subtree is a run of
 * positions, so its blocks travel as one message.
 */
record HostTree(HostGroups groups, HostOrder order, int rank, boolean acrossHosts) {
    private static final int RADIX = 8;

    /** Returns a rank's place in a k-nomial tree within its host. */
    static Tree within(HostGroups groups, int rank, int radix) {
        return renumbered(
                Tree.knomial(groups.within(rank), 0, radix), local -> groups.member(groups.hostOf(rank), local));
    }

    /** Adds the phase that brings each rank's block to the top, which collects them in {@code atTop}. */
    void gather(Schedule.Builder schedule, Region block, Region atTop) {
        Tree tree = tree();
        Region blocks = subtreeRoom(schedule, tree, block, atTop);
        schedule.copy(block, blocks.slice(0, block.length()));
        Schedule.Messages round = schedule.round();
        for (int child : tree.children().reversed()) {
            round.receive(share(blocks, child), child);
        }
        schedule.round().send(blocks, tree.parent());
    }

    /** Adds the opposite phase. */
    void scatter(Schedule.Builder schedule, Region atTop, Region block) {
        Tree tree = tree();
        Region blocks = subtreeRoom(schedule, tree, block, atTop);
        schedule.round().receive(blocks, tree.parent());
        Schedule.Messages round = schedule.round();
        for (int child : tree.children()) {
            round.send(share(blocks, child), child);
        }
        schedule.copy(blocks.slice(0, block.length()), block);
    }

    private Tree tree() {
        Tree local = within(groups, rank, RADIX);
        if (!acrossHosts || !local.isRoot()) {
            return local;
        }
        Tree leaders = renumbered(Tree.knomial(groups.across(rank), 0, RADIX), host -> groups.member(host, 0));
        List<Integer> children = new ArrayList<>(leaders.children());
        children.addAll(local.children());
        return new Tree(leaders.parent(), children);
    }

    private Region subtreeRoom(Schedule.Builder schedule, Tree tree, Region block, Region atTop) {
        return tree.isRoot() ? atTop : tree.children().isEmpty() ? block : schedule.scratch(subtreeBytes(rank));
    }

    private Region share(Region blocks, int child) {
        return blocks.slice(
                order.offset(groups.positionOf(child)) - order.offset(groups.positionOf(rank)), subtreeBytes(child));
    }

    private long subtreeBytes(int top) {
        int first = groups.positionOf(top);
        int end = acrossHosts && groups.leaderOf(top) == top
                ? groups.start(groups.hostOf(top) + Tree.knomialSubtree(groups.across(top), 0, RADIX))
                : first + Tree.knomialSubtree(groups.within(top), 0, RADIX);
        return order.offset(end) - order.offset(first);
    }

    private static Tree renumbered(Tree tree, IntUnaryOperator ranks) {
        return new Tree(
                tree.isRoot() ? tree.parent() : ranks.applyAsInt(tree.parent()),
                tree.children().stream().map(ranks::applyAsInt).toList());
    }
}
