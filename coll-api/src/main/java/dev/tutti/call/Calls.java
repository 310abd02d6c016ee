package dev.tutti.call;

import dev.tutti.Collective;
import dev.tutti.Collective.Allgather;
import dev.tutti.Collective.Allreduce;
import dev.tutti.Collective.Alltoall;
import dev.tutti.Collective.Barrier;
import dev.tutti.Collective.Bcast;
import dev.tutti.Collective.Kind;
import dev.tutti.Collective.Reduce;
import dev.tutti.Data;

/**
 * Calls the accessors of {@link Collective} without dispatch through the interface, for the commonest collectives. Once a
 * program mixes collectives, each dispatch costs up to 20 ns and a call makes a dozen; a few type tests cost 1 ns.
 */
@SuppressWarnings("IfChainToSwitch") // A switch jumps through a table, which is as hard to predict.
public final class Calls {
    private Calls() {}

    /** Returns {@link Collective#kind}. */
    public static Kind kind(Collective call) {
        if (call instanceof Barrier) {
            return Kind.BARRIER;
        } else if (call instanceof Allreduce) {
            return Kind.ALLREDUCE;
        } else if (call instanceof Bcast) {
            return Kind.BCAST;
        } else if (call instanceof Reduce) {
            return Kind.REDUCE;
        } else if (call instanceof Allgather) {
            return Kind.ALLGATHER;
        }
        return call instanceof Alltoall ? Kind.ALLTOALL : call.kind();
    }

    /** Returns {@link Collective#input}. */
    public static Data input(Collective call) {
        if (call instanceof Barrier) {
            return Data.empty();
        } else if (call instanceof Allreduce allreduce) {
            return allreduce.input();
        } else if (call instanceof Bcast bcast) {
            return bcast.input();
        } else if (call instanceof Reduce reduce) {
            return reduce.input();
        } else if (call instanceof Allgather allgather) {
            return allgather.input();
        }
        return call instanceof Alltoall alltoall ? alltoall.input() : call.input();
    }

    /** Returns {@link Collective#output}. */
    public static Data output(Collective call) {
        if (call instanceof Barrier) {
            return Data.empty();
        } else if (call instanceof Allreduce allreduce) {
            return allreduce.output();
        } else if (call instanceof Bcast bcast) {
            return bcast.output();
        } else if (call instanceof Reduce reduce) {
            return reduce.output();
        } else if (call instanceof Allgather allgather) {
            return allgather.output();
        }
        return call instanceof Alltoall alltoall ? alltoall.output() : call.output();
    }

    /** Returns the root, or 0 for a call that has none. */
    public static int root(Collective call) {
        if (call instanceof Bcast bcast) {
            return bcast.root();
        } else if (call instanceof Reduce reduce) {
            return reduce.root();
        }
        return call instanceof Collective.Rooted rooted ? rooted.root() : 0;
    }
}
