package dev.tutti.base.algorithm.allreduce;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.coll.Options;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.Set;

/**
 * Recursive multiplying, which is recursive doubling of radix k. The number of ranks is cut into factors of at most k,
 * and each factor is a round in which groups of that many swap their whole partial results.
 *
 * <pre>
 *   rank, k = 3     0      1      2      3      4      5
 *   groups of 3    012    012    012    345    345    345
 *   groups of 2   012345 012345 012345 012345 012345 012345
 * </pre>
 *
 * <p>About log_k p rounds, with k - 1 messages and buffers of scratch; it keeps rank order. If p has a prime factor above
 * k, the first ranks pair off to leave a number that has none, which takes two more rounds.
 */
final class RecursiveMultiplyingAllreduce extends NamedAlgorithm {
    RecursiveMultiplyingAllreduce() {
        super(
                Kind.ALLREDUCE,
                "recursive_multiplying",
                "Like recursive_doubling, in groups of up to knomial_radix ranks; best when shortest.",
                Set.of(Options.Key.RADIX));
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int radix = shape.options().radix();
        int rank = shape.rank();
        int virtualSize = virtualSize(shape.size(), radix);
        int pairs = shape.size() - virtualSize;
        int partner = rank < 2 * pairs ? rank ^ 1 : NULL_RANK;
        Region result = shape.output();
        if (partner != NULL_RANK && rank % 2 == 1) {
            schedule.round().send(shape.input(), partner);
            schedule.round().receive(result, partner);
            return;
        }
        schedule.round().receiveReduce(shape.input(), result, partner, Side.RIGHT);
        Region partial = partner == NULL_RANK ? shape.input() : result;
        int virtualRank = rank - Math.min(rank / 2, pairs);
        GroupExchange exchange = new GroupExchange(schedule);
        for (int done = 1; done < virtualSize; ) {
            int distance = done;
            int members = largestFactor(virtualSize / distance, radix);
            RankRing group = new RankRing(virtualRank / distance % members, members);
            int first = virtualRank - group.rank() * distance;
            exchange.plan(group, member -> realRank(first + member * distance, pairs), partial, result);
            partial = result;
            done *= members;
        }
        schedule.copy(partial, result);
        schedule.round().send(result, partner);
    }

    /** Returns the size if it has no prime factor above the radix; else it keeps only its first digit in that base. */
    private static int virtualSize(int size, int radix) {
        int rest = size;
        while (largestFactor(rest, radix) > 1) {
            rest /= largestFactor(rest, radix);
        }
        int power = 1;
        while (size / power >= radix) {
            power *= radix;
        }
        return rest == 1 ? size : size / power * power;
    }

    private static int largestFactor(int number, int limit) {
        int factor = Math.min(number, limit);
        while (number % factor != 0) {
            factor--;
        }
        return factor;
    }

    private static int realRank(int virtualRank, int pairs) {
        return virtualRank + Math.min(virtualRank, pairs);
    }
}
