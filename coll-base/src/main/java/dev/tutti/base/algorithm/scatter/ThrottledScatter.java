package dev.tutti.base.algorithm.scatter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/** Linear scatter in batches, which bounds the sends that the root has pending. */
final class ThrottledScatter extends NamedAlgorithm {
    ThrottledScatter() {
        super(
                Kind.SCATTER,
                "linear_nb",
                "The root sends every rank its block, at most max_requests at a time.",
                Set.of(Options.Key.MAX_REQUESTS));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        if (!shape.isRoot()) {
            schedule.round().receive(shape.output(), shape.root());
            return;
        }
        RankRing ring = RankRing.of(shape);
        int limit = shape.options().maxRequests();
        Schedule.Messages batch = schedule.round();
        for (int distance = 1; distance < shape.size(); distance++) {
            batch.send(shape.input(ring.ahead(distance)), ring.ahead(distance));
            if (limit > 0 && distance % limit == 0) {
                batch = schedule.round();
            }
        }
        schedule.copy(shape.input(shape.rank()), shape.output());
    }
}
