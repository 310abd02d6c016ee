import dev.tutti.Collective.Kind;
import dev.tutti.coll.*;
import java.util.List;
import java.util.Set;

/** One more bcast for {@code tuned}: each rank passes the message to the next, a segment at a time. */
public final class RelayBcast implements AlgorithmComponent, Algorithm {
    @Override
    public String name() {
        return "relay";
    }

    @Override
    public String description() {
        return "Passes the message from each rank to the next.";
    }

    @Override
    public List<Algorithm> algorithms() {
        return List.of(this);
    }

    @Override
    public Kind kind() {
        return Kind.BCAST;
    }

    @Override
    public Set<Options.Key> usedOptions() {
        return Set.of(Options.Key.SEGMENT_SIZE);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int previous = Math.floorMod(shape.rank() - 1, shape.size());
        int next = (shape.rank() + 1) % shape.size();
        Schedule.Stages pipeline = schedule.pipeline(shape.options().segmentSize());
        if (!shape.isRoot()) {
            pipeline.stage().receive(shape.output(), previous);
        }
        if (next != shape.root()) {
            pipeline.stage().send(shape.output(), next);
        }
    }
}
