import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.*;
import dev.tutti.coll.*;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Set;

/** One more bcast for {@code tuned}, made of Tutti's patterns: a tree whose width is a parameter of the plugin's own. */
public final class KaryBcast implements AlgorithmComponent, Algorithm {
    private static final Parameter<Integer> CHILDREN =
            Parameter.integer("children", 3).atLeast(1).help("The number of children of each rank.");

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(CHILDREN);
    }

    @Override
    public Set<Options.Key> usedOptions() {
        return Set.of(Options.Key.SEGMENT_SIZE);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int children = shape.parameters().get(CHILDREN);
        Tree tree = Tree.kary(RankRing.of(shape), shape.root(), children);
        TreeBcast.plan(schedule, tree, shape.output(), shape.options().segmentSize());
    }

    @Override
    public String name() {
        return "kary";
    }

    @Override
    public String description() {
        return "Segments flow down a tree of any width.";
    }

    @Override
    public List<Algorithm> algorithms() {
        return List.of(this);
    }

    @Override
    public Kind kind() {
        return Kind.BCAST;
    }
}
