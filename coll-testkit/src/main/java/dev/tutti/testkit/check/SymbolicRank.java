package dev.tutti.testkit.check;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Region;
import dev.tutti.coll.Region.Buffer;
import dev.tutti.coll.Shape;
import java.util.BitSet;
import java.util.List;

/** One rank of a symbolic run. In an intercommunicator, ranks are numbered through both groups. */
final class SymbolicRank {
    final int number;
    final Shape shape;
    final SymbolicMemory memory = new SymbolicMemory();
    /** The ranks that it knows to have entered the call. */
    final BitSet knownArrivals = new BitSet();

    SymbolicRank(int number, Shape shape) {
        this.number = number;
        this.shape = shape;
        knownArrivals.set(number);
        if (shape.kind() != Kind.BCAST || shape.isRoot()) {
            memory.write(input(), List.of(new SymbolicBytes(Term.of(number), 0, input().length())));
        }
    }

    /** Returns where the caller put the input. */
    Region input() {
        return inCallersBuffer(shape.input());
    }

    /** Returns where the caller looks for a block of the output. */
    Region output(int block) {
        return inCallersBuffer(shape.output(block));
    }

    /** Returns the number of the first rank whose data it gets: 0, or the first of the other group. */
    int firstSource() {
        return shape.remoteSize() > 0 && number == shape.rank() ? shape.size() : 0;
    }

    int numberOf(int peer) {
        return peer < shape.size() ? number - shape.rank() + peer : firstSource() + peer - shape.size();
    }

    /** Does something on this rank's behalf, and names the rank in any failure. */
    void runNamingRank(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            throw new WrongScheduleException(
                    "on rank " + number + ", " + failure.getMessage() + " (" + shape + ")", failure);
        }
    }

    private static Region inCallersBuffer(Region region) {
        return region.buffer() == Buffer.SCRATCH ? new Region(Buffer.OUTPUT, region.offset(), region.length()) : region;
    }
}
