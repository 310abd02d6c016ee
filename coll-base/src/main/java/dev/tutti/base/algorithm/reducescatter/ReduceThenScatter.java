package dev.tutti.base.algorithm.reducescatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.blocks.InputBlocks;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeReduction;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** A binomial reduce to rank 0, in rank order, and a linear scatter: few rounds, but each carries the whole input. */
final class ReduceThenScatter extends NamedAlgorithm {
    ReduceThenScatter(Kind kind, String name) {
        super(kind, name, "A reduce to rank 0, which sends every rank its block.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = Tree.binomial(RankRing.of(shape), 0);
        Region result = tree.isRoot() ? schedule.scratch(shape.input().length()) : Region.EMPTY;
        TreeReduction.throughScratch(shape, schedule, tree, result, 0);
        new InputBlocks(shape, result).scatterFromFirstRank(schedule);
    }
}
