package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Task;
import dev.tutti.datatype.BasicType;
import dev.tutti.reduction.OpSignatures;

/**
 * The reductions that cannot be done two operands at a time: AVG, EXACT_SUM, and those of half precision, which round
 * only once. They are composed here of calls that every module knows, so no module or plugin needs code for them.
 */
final class ComposedReductions {
    private ComposedReductions() {}

    /** Prepares any call. Like a module, it chooses only by what is equal on all ranks. */
    static Task prepare(CollectiveQueue queue, Membership members, Collective collective) {
        if (!(collective instanceof Collective.Reduction call) || Calls.root(call) == Communicator.NULL_RANK) {
            return queue.fromStack(collective);
        }
        int op = call.op().signature();
        Data operand = Calls.root(call) == Intercommunicator.ROOT ? call.output() : call.input();
        Datatype primitive =
                Collective.allreduce(operand, call.op()).primitive().orElse(Datatype.FLOAT);
        boolean half = (primitive.primitives() & BasicType.HALVES) != 0;
        if (op == OpSignatures.EXACT_SUM || (half && op < OpSignatures.OWN)) {
            return new GatheredReductionTask(queue, members, call, primitive, operand.bytes() / primitive.size());
        }
        return op == OpSignatures.AVG ? new AverageTask(queue, members, call, primitive) : queue.fromStack(call);
    }

    /** Returns the number of ranks whose operands make this rank's result, which is 0 if it gets none. */
    static int contributors(Collective.Reduction call, Membership members) {
        boolean inter = members.remoteSize() > 0;
        int all = inter ? members.remoteSize() : members.size();
        return switch (call.kind()) {
            case REDUCE -> Calls.root(call) == (inter ? Intercommunicator.ROOT : members.rank()) ? all : 0;
            case SCAN -> members.rank() + 1;
            case EXSCAN -> members.rank();
            default -> all;
        };
    }

    /** Returns the size of this rank's result. In place, a reduce-scatter's is only the start of its output. */
    static long resultBytes(Collective.Reduction call, Membership members) {
        if (call instanceof Collective.ReduceScatter scatter) {
            return scatter.send().bytes(members.rank());
        }
        return call instanceof Collective.ReduceScatterBlock
                ? call.input().bytes() / members.size()
                : call.output().bytes();
    }
}
