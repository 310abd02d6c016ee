package dev.tutti.base.algorithm.reduce;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeReduction;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;
import java.util.function.Function;

/**
 * A pipelined reduce up some tree. With s segments it takes about s + depth rounds, in each of which a rank takes in a
 * segment from each child: shallow trees suit short messages, and thin ones long messages.
 */
final class TreeReduce extends NamedAlgorithm {
    private final Function<Shape, Tree> tree;

    TreeReduce(String name, String description, Function<Shape, Tree> tree, Requirement... requirements) {
        this(name, description, Set.of(Options.Key.SEGMENT_SIZE), tree, requirements);
    }

    TreeReduce(
            String name,
            String description,
            Set<Options.Key> options,
            Function<Shape, Tree> tree,
            Requirement... requirements) {
        super(Kind.REDUCE, name, description, options, requirements);
        this.tree = tree;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        TreeReduction.throughScratch(
                shape,
                schedule,
                tree.apply(shape),
                shape.output(),
                shape.options().segmentSize());
    }
}
