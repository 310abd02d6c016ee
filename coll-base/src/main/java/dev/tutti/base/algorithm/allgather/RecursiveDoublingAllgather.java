package dev.tutti.base.algorithm.allgather;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/**
 * Recursive-doubling allgather: in round s a rank swaps 2^s blocks with the one whose number differs in bit s.
 *
 * <p>log p rounds, no scratch, and the least possible bytes.
 */
final class RecursiveDoublingAllgather extends NamedAlgorithm {
    RecursiveDoublingAllgather(Kind kind) {
        super(
                kind,
                "recursive_doubling",
                "Pairs at doubling distances swap all that they have; for a power of two of ranks.",
                Requirement.POWER_OF_TWO_RANKS);
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        int rank = shape.rank();
        schedule.copy(shape.input(), shape.output(rank));
        for (int held = 1; held < shape.size(); held *= 2) {
            int peer = rank ^ held;
            int mine = rank & -held;
            int theirs = peer & -held;
            schedule.round()
                    .send(shape.output(mine, mine + held), peer)
                    .receive(shape.output(theirs, theirs + held), peer);
        }
    }
}
