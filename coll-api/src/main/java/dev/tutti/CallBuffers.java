package dev.tutti;

import static java.util.Objects.requireNonNullElse;

import dev.tutti.Collective.Allgather;
import dev.tutti.Collective.Allgatherv;
import dev.tutti.Collective.Allreduce;
import dev.tutti.Collective.Alltoall;
import dev.tutti.Collective.Alltoallv;
import dev.tutti.Collective.Alltoallw;
import dev.tutti.Collective.Barrier;
import dev.tutti.Collective.Bcast;
import dev.tutti.Collective.Exscan;
import dev.tutti.Collective.Gather;
import dev.tutti.Collective.Gatherv;
import dev.tutti.Collective.NeighborAllgather;
import dev.tutti.Collective.NeighborAllgatherv;
import dev.tutti.Collective.NeighborAlltoall;
import dev.tutti.Collective.NeighborAlltoallv;
import dev.tutti.Collective.NeighborAlltoallw;
import dev.tutti.Collective.Reduce;
import dev.tutti.Collective.ReduceScatter;
import dev.tutti.Collective.ReduceScatterBlock;
import dev.tutti.Collective.Scan;
import dev.tutti.Collective.Scatter;
import dev.tutti.Collective.Scatterv;
import org.jspecify.annotations.Nullable;

/** The buffers of every collective, in one form. */
final class CallBuffers {
    private CallBuffers() {}

    static Data input(Collective collective) {
        return switch (collective) {
            case Barrier _ -> Data.empty();
            case Bcast call -> call.data();
            case Gather call -> call.send();
            case Gatherv call -> requireNonNullElse(call.send(), packed(call.receive()));
            case Scatter call -> requireNonNullElse(call.send(), Data.empty());
            case Scatterv call -> packed(call.send());
            case Allgather call -> call.send();
            case Allgatherv call ->
                requireNonNullElse(call.send(), call.receive().packed());
            case Alltoall call -> call.send();
            case Alltoallv call -> call.send().packed();
            case Alltoallw call -> call.send().packed();
            case Reduce call -> call.send();
            case Allreduce call -> call.send();
            case ReduceScatter call -> call.send().packed();
            case ReduceScatterBlock call -> call.send();
            case Scan call -> call.send();
            case Exscan call -> call.send();
            case NeighborAllgather call -> call.send();
            case NeighborAllgatherv call -> call.send();
            case NeighborAlltoall call -> call.send();
            case NeighborAlltoallv call -> call.send().packed();
            case NeighborAlltoallw call -> call.send().packed();
        };
    }

    static Data output(Collective collective) {
        return switch (collective) {
            case Barrier _ -> Data.empty();
            case Bcast call -> call.data();
            case Gather call -> requireNonNullElse(call.receive(), Data.empty());
            case Gatherv call -> packed(call.receive());
            case Scatter call -> call.receive();
            case Scatterv call -> requireNonNullElse(call.receive(), packed(call.send()));
            case Allgather call -> call.receive();
            case Allgatherv call -> call.receive().packed();
            case Alltoall call -> call.receive();
            case Alltoallv call -> call.receive().packed();
            case Alltoallw call -> call.receive().packed();
            case Reduce call -> requireNonNullElse(call.receive(), Data.empty());
            case Allreduce call -> call.receive();
            case ReduceScatter call ->
                requireNonNullElse(call.receive(), call.send().packed());
            case ReduceScatterBlock call -> call.receive();
            case Scan call -> call.receive();
            case Exscan call -> call.receive();
            case NeighborAllgather call -> call.receive();
            case NeighborAllgatherv call -> call.receive().packed();
            case NeighborAlltoall call -> call.receive();
            case NeighborAlltoallv call -> call.receive().packed();
            case NeighborAlltoallw call -> call.receive().packed();
        };
    }

    static boolean inPlace(Collective collective) {
        return switch (collective) {
            case Barrier _ -> false;
            case Bcast _ -> true;
            case Gather call -> call.send() == call.receive();
            case Gatherv call -> call.send() == null;
            case Scatter call -> call.send() == call.receive();
            case Scatterv call -> call.receive() == null;
            case Allgather call -> call.send() == call.receive();
            case Allgatherv call -> call.send() == null;
            case Alltoall call -> call.send() == call.receive();
            case Alltoallv call -> call.send() == call.receive();
            case Alltoallw call -> call.send() == call.receive();
            case Reduce call -> call.send() == call.receive();
            case Allreduce call -> call.send() == call.receive();
            case ReduceScatter call -> call.receive() == null;
            case ReduceScatterBlock call -> call.send() == call.receive();
            case Scan call -> call.send() == call.receive();
            case Exscan call -> call.send() == call.receive();
            case NeighborAllgather _ -> false;
            case NeighborAllgatherv _ -> false;
            case NeighborAlltoall _ -> false;
            case NeighborAlltoallv _ -> false;
            case NeighborAlltoallw _ -> false;
        };
    }

    static @Nullable Blocks inputBlocks(Collective collective) {
        return switch (collective.kind()) {
            case SCATTERV -> ((Scatterv) collective).send();
            case REDUCE_SCATTER -> ((ReduceScatter) collective).send();
            case ALLTOALLV -> ((Alltoallv) collective).send();
            case ALLTOALLW -> ((Alltoallw) collective).send();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) collective).send();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) collective).send();
            default -> null;
        };
    }

    static @Nullable Blocks outputBlocks(Collective collective) {
        return switch (collective.kind()) {
            case GATHERV -> ((Gatherv) collective).receive();
            case ALLGATHERV -> ((Allgatherv) collective).receive();
            case NEIGHBOR_ALLGATHERV -> ((NeighborAllgatherv) collective).receive();
            case ALLTOALLV -> ((Alltoallv) collective).receive();
            case ALLTOALLW -> ((Alltoallw) collective).receive();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) collective).receive();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) collective).receive();
            default -> null;
        };
    }

    private static Data packed(@Nullable Blocks blocks) {
        return blocks == null ? Data.empty() : blocks.packed();
    }
}
