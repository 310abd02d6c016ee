package dev.tutti.base.algorithm.alltoall;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Set;

/** Linear alltoall in batches: with a limit of 1 it is the pairwise exchange, and with none the linear one. */
final class ThrottledAlltoall extends NamedAlgorithm {
    ThrottledAlltoall() {
        super(
                Kind.ALLTOALL,
                "linear_sync",
                "Like linear, with at most max_requests sends and receives at a time.",
                Set.of(Options.Key.MAX_REQUESTS));
    }

    @Override
    public Algorithm simplified(Options options) {
        return options.maxRequests() == 0 ? new LinearAlltoall(Kind.ALLTOALL, "linear") : this;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        RankRing ring = RankRing.of(shape);
        int limit = shape.options().maxRequests();
        schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
        Schedule.Messages batch = schedule.round();
        for (int distance = 1; distance < shape.size(); distance++) {
            batch.send(shape.input(ring.ahead(distance)), ring.ahead(distance))
                    .receive(shape.output(ring.behind(distance)), ring.behind(distance));
            if (limit > 0 && distance % limit == 0) {
                batch = schedule.round();
            }
        }
    }
}
