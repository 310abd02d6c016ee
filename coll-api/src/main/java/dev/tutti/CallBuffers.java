package dev.tutti;

import static java.util.Objects.requireNonNullElse;

import dev.tutti.Collective.Allgather;
import dev.tutti.Collective.Allgatherv;
import dev.tutti.Collective.Allreduce;
import dev.tutti.Collective.Alltoall;
import dev.tutti.Collective.Alltoallv;
import dev.tutti.Collective.Alltoallw;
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

/** The buffers of every collective, in one form. It switches on the kind: a switch on the type tries each in turn. */
final class CallBuffers {
    private CallBuffers() {}

    static Data input(Collective call) {
        return switch (call.kind()) {
            case BARRIER -> Data.empty();
            case BCAST -> ((Bcast) call).data();
            case GATHER -> ((Gather) call).send();
            case GATHERV -> requireNonNullElse(((Gatherv) call).send(), packed(((Gatherv) call).receive()));
            case SCATTER -> requireNonNullElse(((Scatter) call).send(), Data.empty());
            case SCATTERV -> packed(((Scatterv) call).send());
            case ALLGATHER -> ((Allgather) call).send();
            case ALLGATHERV ->
                requireNonNullElse(
                        ((Allgatherv) call).send(),
                        ((Allgatherv) call).receive().packed());
            case ALLTOALL -> ((Alltoall) call).send();
            case ALLTOALLV -> ((Alltoallv) call).send().packed();
            case ALLTOALLW -> ((Alltoallw) call).send().packed();
            case REDUCE -> ((Reduce) call).send();
            case ALLREDUCE -> ((Allreduce) call).send();
            case REDUCE_SCATTER -> ((ReduceScatter) call).send().packed();
            case REDUCE_SCATTER_BLOCK -> ((ReduceScatterBlock) call).send();
            case SCAN -> ((Scan) call).send();
            case EXSCAN -> ((Exscan) call).send();
            case NEIGHBOR_ALLGATHER -> ((NeighborAllgather) call).send();
            case NEIGHBOR_ALLGATHERV -> ((NeighborAllgatherv) call).send();
            case NEIGHBOR_ALLTOALL -> ((NeighborAlltoall) call).send();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) call).send().packed();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) call).send().packed();
        };
    }

    static Data output(Collective call) {
        return switch (call.kind()) {
            case BARRIER -> Data.empty();
            case BCAST -> ((Bcast) call).data();
            case GATHER -> requireNonNullElse(((Gather) call).receive(), Data.empty());
            case GATHERV -> packed(((Gatherv) call).receive());
            case SCATTER -> ((Scatter) call).receive();
            case SCATTERV -> requireNonNullElse(((Scatterv) call).receive(), packed(((Scatterv) call).send()));
            case ALLGATHER -> ((Allgather) call).receive();
            case ALLGATHERV -> ((Allgatherv) call).receive().packed();
            case ALLTOALL -> ((Alltoall) call).receive();
            case ALLTOALLV -> ((Alltoallv) call).receive().packed();
            case ALLTOALLW -> ((Alltoallw) call).receive().packed();
            case REDUCE -> requireNonNullElse(((Reduce) call).receive(), Data.empty());
            case ALLREDUCE -> ((Allreduce) call).receive();
            case REDUCE_SCATTER ->
                requireNonNullElse(
                        ((ReduceScatter) call).receive(),
                        ((ReduceScatter) call).send().packed());
            case REDUCE_SCATTER_BLOCK -> ((ReduceScatterBlock) call).receive();
            case SCAN -> ((Scan) call).receive();
            case EXSCAN -> ((Exscan) call).receive();
            case NEIGHBOR_ALLGATHER -> ((NeighborAllgather) call).receive();
            case NEIGHBOR_ALLGATHERV -> ((NeighborAllgatherv) call).receive().packed();
            case NEIGHBOR_ALLTOALL -> ((NeighborAlltoall) call).receive();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) call).receive().packed();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) call).receive().packed();
        };
    }

    static boolean inPlace(Collective call) {
        return switch (call.kind()) {
            case BCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL, REDUCE, ALLREDUCE, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN ->
                input(call) == output(call);
            case GATHERV -> ((Gatherv) call).send() == null;
            case SCATTERV -> ((Scatterv) call).receive() == null;
            case ALLGATHERV -> ((Allgatherv) call).send() == null;
            case ALLTOALLV, ALLTOALLW -> inputBlocks(call) == outputBlocks(call);
            case REDUCE_SCATTER -> ((ReduceScatter) call).receive() == null;
            default -> false;
        };
    }

    static @Nullable Blocks inputBlocks(Collective call) {
        return switch (call.kind()) {
            case SCATTERV -> ((Scatterv) call).send();
            case REDUCE_SCATTER -> ((ReduceScatter) call).send();
            case ALLTOALLV -> ((Alltoallv) call).send();
            case ALLTOALLW -> ((Alltoallw) call).send();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) call).send();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) call).send();
            default -> null;
        };
    }

    static @Nullable Blocks outputBlocks(Collective call) {
        return switch (call.kind()) {
            case GATHERV -> ((Gatherv) call).receive();
            case ALLGATHERV -> ((Allgatherv) call).receive();
            case NEIGHBOR_ALLGATHERV -> ((NeighborAllgatherv) call).receive();
            case ALLTOALLV -> ((Alltoallv) call).receive();
            case ALLTOALLW -> ((Alltoallw) call).receive();
            case NEIGHBOR_ALLTOALLV -> ((NeighborAlltoallv) call).receive();
            case NEIGHBOR_ALLTOALLW -> ((NeighborAlltoallw) call).receive();
            default -> null;
        };
    }

    private static Data packed(@Nullable Blocks blocks) {
        return blocks == null ? Data.empty() : blocks.packed();
    }
}
