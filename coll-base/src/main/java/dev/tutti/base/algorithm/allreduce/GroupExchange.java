package dev.tutti.base.algorithm.allreduce;

import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Rounds in which a group's members all swap their data. Each reduces it alone, in their order, so all get the same bits. */
final class GroupExchange {
    private final Schedule.Builder schedule;

    /** Scratch for the other members' data, which later rounds use again. */
    private final List<Region> buffers = new ArrayList<>();

    GroupExchange(Schedule.Builder schedule) {
        this.schedule = schedule;
    }

    void plan(RankRing group, IntUnaryOperator ranks, Region own, Region result) {
        while (buffers.size() < group.size() - 1) {
            buffers.add(schedule.scratch(own.length()));
        }
        Region[] contributions = new Region[group.size()];
        contributions[group.rank()] = own;
        Schedule.Messages round = schedule.round();
        for (int distance = 1; distance < group.size(); distance++) {
            int source = group.behind(distance);
            contributions[source] = buffers.get(distance - 1);
            round.send(own, ranks.applyAsInt(group.ahead(distance)))
                    .receive(contributions[source], ranks.applyAsInt(source));
        }
        Region partial = contributions[0];
        for (int member = 1; member < group.size(); member++) {
            // The result may be this member's own contribution, so it is written only once that has had its turn.
            Region target = member < group.rank() ? partial : result;
            schedule.reduce(partial, contributions[member], target);
            partial = target;
        }
        schedule.copy(partial, result);
    }
}
