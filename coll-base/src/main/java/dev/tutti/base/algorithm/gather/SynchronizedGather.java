package dev.tutti.base.algorithm.gather;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Tree;
import dev.tutti.coll.Options;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/**
 * Linear gather in which no rank sends until the root asks it to.
 *
 * <p>With a segment size, the root asks the next rank as soon as it has this one's first segment, so that the request
 * travels while the rest arrives.
 */
final class SynchronizedGather extends NamedAlgorithm {
    SynchronizedGather() {
        super(
                Kind.GATHER,
                "linear_sync",
                "The root asks one rank after the other for its block, so it is never flooded.",
                Set.of(Options.Key.SEGMENT_SIZE));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        long first = shape.options().segmentSize();
        boolean cut = first > 0 && first <= shape.bytes();
        long head = cut ? first : shape.bytes();
        long tail = shape.bytes() - head;
        if (!shape.isRoot()) {
            schedule.round().receive(Region.EMPTY, shape.root());
            schedule.round()
                    .send(shape.input().slice(0, head), shape.root())
                    .send(shape.input().slice(head, tail), cut ? shape.root() : NULL_RANK);
            return;
        }
        schedule.copy(shape.input(), shape.output(shape.rank()));
        Schedule.Messages round = schedule.round();
        for (int peer : Tree.flat(RankRing.of(shape), shape.root()).children()) {
            round.send(Region.EMPTY, peer).receive(shape.output(peer).slice(0, head), peer);
            round = schedule.round().receive(shape.output(peer).slice(head, tail), cut ? peer : NULL_RANK);
        }
    }
}
