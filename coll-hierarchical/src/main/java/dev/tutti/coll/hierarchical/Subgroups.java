package dev.tutti.coll.hierarchical;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import dev.tutti.coll.hierarchical.algorithm.HostGroups;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Cuts a barrier, bcast, reduce or allreduce into collectives of the host's ranks and of the leaders. */
final class Subgroups {
    private static final Set<Kind> KINDS = Set.of(Kind.BARRIER, Kind.BCAST, Kind.REDUCE, Kind.ALLREDUCE);
    private static final int MOST_SKIPPED = 64;

    private final CollContext context;
    private final HostGroups groups;
    private final int rank;
    private final boolean isLeader;
    private final Communicator local;

    /** The communicator of the leaders. Every other rank gets one of its own from the split, and does not use it. */
    private final Communicator leaders;

    private int skipped;

    Subgroups(CollContext context, HostGroups groups) {
        this.context = context;
        this.groups = groups;
        rank = context.rank();
        isLeader = groups.leaderOf(rank) == rank;
        local = context.subgroup(groups.hostOf(rank), 0);
        leaders = context.subgroup(isLeader ? -1 : rank, 0);
    }

    Task prepare(Collective call) {
        if (skipped > 0) {
            catchUp(call);
        }
        if (context.form() == Form.BLOCKING) {
            return context.blocking(
                    call,
                    channel -> phases(call, channel::scratchLike)
                            .forEach(phase -> phase.group().run(phase.call())));
        }
        Channel channel = context.open(call);
        return new PhasedTask(phases(call, channel::scratchLike), channel);
    }

    /** Notes a call that goes another way. The count wraps, so that catching up stays cheap. */
    void skip(Collective call) {
        if (KINDS.contains(call.kind())) {
            skipped = (skipped + 1) % MOST_SKIPPED;
        }
    }

    /**
     * Has the subgroups count the skipped calls, as empty phases that never start. That waits for a call that does use them,
     * since only such a one completes their set-up.
     */
    private void catchUp(Collective call) {
        Data none = Data.empty().as(0, call.input().type());
        Collective empty = switch (call) {
            case Collective.Bcast bcast -> Collective.bcast(none, bcast.root());
            case Collective.Reduce reduce -> Collective.reduce(none, reduce.op(), reduce.root());
            case Collective.Allreduce allreduce -> Collective.allreduce(none, allreduce.op());
            default -> call;
        };
        for (; skipped > 0; skipped--) {
            for (Phase phase : phases(empty, _ -> none)) {
                phase.group().persistent(phase.call()).close();
            }
        }
    }

    private List<Phase> phases(Collective collective, UnaryOperator<Data> scratchLike) {
        List<Phase> phases = new ArrayList<>();
        switch (collective) {
            case Collective.Bcast call -> bcast(call, phases);
            case Collective.Reduce call -> reduce(call, scratchLike, phases);
            case Collective.Allreduce call -> {
                Data sum = isLeader ? operand(call.send(), call.receive(), scratchLike) : call.receive();
                phases.add(new Phase(local, Collective.reduce(call.send(), sum, call.op(), 0)));
                amongLeaders(Collective.allreduce(sum, call.receive(), call.op()), phases);
                phases.add(new Phase(local, Collective.bcast(call.receive(), 0)));
            }
            default -> {
                phases.add(new Phase(local, Collective.gather(Data.empty(), 0)));
                amongLeaders(Collective.barrier(), phases);
                phases.add(new Phase(local, Collective.bcast(Data.empty(), 0)));
            }
        }
        return phases;
    }

    // The network comes first, unless the root's host has to spread the data to bring it to its leader.
    private void bcast(Collective.Bcast call, List<Phase> phases) {
        boolean withRoot = groups.hostOf(rank) == groups.hostOf(call.root());
        Phase within = new Phase(local, Collective.bcast(call.data(), withRoot ? groups.localRankOf(call.root()) : 0));
        amongLeaders(Collective.bcast(call.data(), groups.hostOf(call.root())), phases);
        phases.add(withRoot && groups.leaderOf(rank) != call.root() ? 0 : phases.size(), within);
    }

    // Leaders other than the root keep their partial results in scratch: a send buffer is never written.
    private void reduce(Collective.Reduce call, UnaryOperator<Data> scratchLike, List<Phase> phases) {
        int root = call.root();
        Data result = rank == root ? call.output() : isLeader ? scratchLike.apply(call.send()) : Data.empty();
        Data sum = rank == root && isLeader ? operand(call.send(), result, scratchLike) : result;
        phases.add(new Phase(local, Collective.reduce(call.send(), isLeader ? sum : null, call.op(), 0)));
        amongLeaders(Collective.reduce(sum, result, call.op(), groups.hostOf(root)), phases);
        if (groups.hostOf(rank) == groups.hostOf(root) && groups.leaderOf(root) != root) {
            phases.add(new Phase(local, sendFromLeader(sum, groups.localRankOf(root))));
        }
    }

    /** Returns where a leader keeps its host's sum. An op goes by the send buffer's datatype, so that must have it. */
    private static Data operand(Data send, Data receive, UnaryOperator<Data> scratchLike) {
        return receive.type().equals(send.type()) ? receive : scratchLike.apply(send);
    }

    /** Returns a scatter from the leader in which only one rank's block is not empty. */
    private Collective sendFromLeader(Data sum, int receiver) {
        if (!isLeader) {
            return Collective.scatterv(sum, 0);
        }
        Data[] blocks = new Data[local.size()];
        Arrays.setAll(blocks, member -> member == receiver ? sum : Data.empty());
        return Collective.scatterv(Blocks.of(blocks), 0);
    }

    private void amongLeaders(Collective call, List<Phase> phases) {
        if (isLeader) {
            phases.add(new Phase(leaders, call));
        }
    }
}
