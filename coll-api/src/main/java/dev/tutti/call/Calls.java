package dev.tutti.call;

import static java.util.Objects.requireNonNullElse;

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
 * The accessors of {@link Collective}, for the path that every call takes. Once a program mixes collectives, a call
 * through the interface costs up to 20 ns and that path would make a dozen; a few tests of the class cost 1 ns.
 */
@SuppressWarnings("IfChainToSwitch") // A switch jumps through a table, which is as hard to predict.
public final class Calls {
    private Calls() {}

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

    public static Data input(Collective call) {
        if (call instanceof Barrier) {
            return Data.empty();
        } else if (call instanceof Allreduce allreduce) {
            return allreduce.send();
        } else if (call instanceof Bcast bcast) {
            return bcast.data();
        } else if (call instanceof Reduce reduce) {
            return reduce.send();
        } else if (call instanceof Allgather allgather) {
            return allgather.send();
        }
        return call instanceof Alltoall alltoall ? alltoall.send() : call.input();
    }

    public static Data output(Collective call) {
        if (call instanceof Barrier) {
            return Data.empty();
        } else if (call instanceof Allreduce allreduce) {
            return allreduce.receive();
        } else if (call instanceof Bcast bcast) {
            return bcast.data();
        } else if (call instanceof Reduce reduce) {
            return requireNonNullElse(reduce.receive(), Data.empty());
        } else if (call instanceof Allgather allgather) {
            return allgather.receive();
        }
        return call instanceof Alltoall alltoall ? alltoall.receive() : call.output();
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
