package dev.tutti.tools.picture;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import dev.tutti.launcher.UsageException;
import dev.tutti.tools.cost.ModelCall;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Merges the ranks' rounds into common ones: a message goes in the first in which its send and receive are both posted.
 */
final class Rounds {
    private static final int MOST_ROUNDS = 128;
    private static final int MOST_MESSAGES = 8192;

    record Message(int from, int to, long bytes, boolean reduced) {}

    private Rounds() {}

    static List<List<Message>> of(Algorithm algorithm, Options options, ModelCall call) {
        IntFunction<Shape> shapes = call.shapes(options);
        List<RankCursor> lanes = IntStream.range(0, call.ranks())
                .mapToObj(rank -> new RankCursor(Schedule.of(algorithm, shapes.apply(rank))))
                .toList();
        List<List<Message>> rounds = new ArrayList<>();
        int messages = 0;
        while (lanes.stream().filter(RankCursor::advance).count() > 0) {
            List<Message> round = new ArrayList<>();
            for (int rank = 0; rank < lanes.size(); rank++) {
                matchSends(rank, lanes, round);
            }
            if (round.isEmpty()) {
                throw new UsageException("--svg: the schedule of " + algorithm.name() + " is wrong: after "
                        + rounds.size() + " rounds, ranks wait for ever.");
            }
            rounds.add(round);
            messages += round.size();
            if (rounds.size() > MOST_ROUNDS || messages > MOST_MESSAGES) {
                throw new UsageException("--svg: a picture holds " + MOST_ROUNDS + " rounds and " + MOST_MESSAGES
                        + " messages, and " + algorithm.name() + " has more here. Give fewer ranks"
                        + (options.segmentSize() > 0 ? ", a smaller size or longer segments." : "."));
            }
        }
        return rounds;
    }

    private static void matchSends(int rank, List<RankCursor> lanes, List<Message> round) {
        for (Iterator<Step.Send> sends = lanes.get(rank).sends.iterator(); sends.hasNext(); ) {
            Step.Send send = sends.next();
            List<Step.Receive> posted = lanes.get(send.peer()).receives;
            for (int i = 0; i < posted.size(); i++) {
                if (posted.get(i).peer() == rank) {
                    boolean reduced = posted.remove(i) instanceof Step.Receive.Reducing;
                    round.add(new Message(rank, send.peer(), send.source().length(), reduced));
                    sends.remove();
                    break;
                }
            }
        }
    }

    /** What is still open of one rank's current round. */
    private static final class RankCursor {
        final List<Step.Send> sends = new ArrayList<>();
        final List<Step.Receive> receives = new ArrayList<>();
        private final Iterator<Step> steps;

        RankCursor(Schedule schedule) {
            steps = schedule.unrolled().iterator();
        }

        /** Opens its next round if this one is over, and returns whether any message is left. */
        boolean advance() {
            while (sends.isEmpty() && receives.isEmpty()) {
                if (!steps.hasNext()) {
                    return false;
                }
                if (steps.next() instanceof Step.Round round) {
                    sends.addAll(round.sends());
                    receives.addAll(round.receives());
                }
            }
            return true;
        }
    }
}
