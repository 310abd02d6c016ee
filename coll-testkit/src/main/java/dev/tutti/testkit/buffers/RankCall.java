package dev.tutti.testkit.buffers;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.testkit.buffers.CaseBuffer.Span;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.CommunicatorKind;
import dev.tutti.testkit.model.Model;
import dev.tutti.testkit.model.SeededRandom;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One rank's side of a case: the call, and where in its buffers the model's blocks lie. */
public final class RankCall {
    final Case test;
    final Model model;
    final int rank;
    final CaseBuffer send;
    final CaseBuffer receive;
    /** Where the blocks to send are put. */
    final List<Span> inputs;
    /** Where the blocks received are looked for. */
    final List<Span> outputs;

    public RankCall(Case test, int rank, double tolerance) {
        this.test = test;
        this.rank = rank;
        model = new Model(test, tolerance);
        Kind kind = test.kind();
        int[] sent = model.sendLengths(rank);
        int[] received = model.receiveLengths(rank);
        SplittableRandom random = SeededRandom.at(test.seed(), rank);
        boolean gathers = List.of(Kind.GATHER, Kind.GATHERV, Kind.ALLGATHER, Kind.ALLGATHERV, Kind.NEIGHBOR_ALLGATHERV)
                .contains(kind);
        boolean scatters = kind == Kind.SCATTER || kind == Kind.SCATTERV;
        boolean apart = test.varies() && !model.scattersResult();
        if (!test.inPlace()) {
            send = new CaseBuffer(test, sent, apart && !gathers, random);
            receive = new CaseBuffer(test, received, apart && !scatters, random);
            inputs = send.spans;
            outputs = receive.spans;
        } else if (sent.length == 0 || (gathers && received.length > 0)) {
            receive = new CaseBuffer(test, received, apart && gathers, random);
            send = receive;
            inputs = sent.length == 0 ? List.of() : List.of(receive.spans.get(rank));
            outputs = receive.spans;
        } else {
            send = new CaseBuffer(test, sent, apart && !gathers, random);
            receive = send;
            inputs = send.spans;
            if (model.scattersResult()) {
                outputs = List.of(new Span(send.regions.getFirst(), 0, received[0]));
            } else {
                outputs = scatters ? List.of(send.spans.get(rank)) : send.spans.subList(0, received.length);
            }
        }
    }

    /** Returns the call. What this rank does not use is null where it may be, and else empty. */
    public Collective collective() {
        int root = root();
        boolean isRoot = rank == test.root();
        boolean inPlace = test.inPlace();
        return switch (test.kind()) {
            case BARRIER -> Collective.barrier();
            case BCAST -> Collective.bcast(isRoot ? send.data() : receive.data(), root);
            case GATHER -> Collective.gather(send.data(), atRoot(receive), root);
            case GATHERV ->
                Collective.gatherv(inPlace && isRoot ? null : send.data(), isRoot ? receive.blocks : null, root);
            case SCATTER -> Collective.scatter(atRoot(send), receive.data(), root);
            case SCATTERV ->
                Collective.scatterv(isRoot ? send.blocks : null, inPlace && isRoot ? null : receive.data(), root);
            case ALLGATHER -> Collective.allgather(send.data(), receive.data());
            case ALLGATHERV -> Collective.allgatherv(inPlace ? null : send.data(), receive.blocks);
            case ALLTOALL -> Collective.alltoall(send.data(), receive.data());
            case ALLTOALLV -> Collective.alltoallv(send.blocks, receive.blocks);
            case ALLTOALLW -> Collective.alltoallw(send.blocks, receive.blocks);
            case REDUCE -> Collective.reduce(send.data(), atRoot(receive), Ops.of(test), root);
            case ALLREDUCE -> Collective.allreduce(send.data(), receive.data(), Ops.of(test));
            case REDUCE_SCATTER -> Collective.reduceScatter(send.blocks, inPlace ? null : receive.data(), Ops.of(test));
            case REDUCE_SCATTER_BLOCK -> Collective.reduceScatterBlock(send.data(), receive.data(), Ops.of(test));
            case SCAN -> Collective.scan(send.data(), receive.data(), Ops.of(test));
            case EXSCAN -> Collective.exscan(send.data(), receive.data(), Ops.of(test));
            case NEIGHBOR_ALLGATHER -> Collective.neighborAllgather(send.data(), receive.data());
            case NEIGHBOR_ALLGATHERV -> Collective.neighborAllgatherv(send.data(), receive.blocks);
            case NEIGHBOR_ALLTOALL -> Collective.neighborAlltoall(send.data(), receive.data());
            case NEIGHBOR_ALLTOALLV -> Collective.neighborAlltoallv(send.blocks, receive.blocks);
            case NEIGHBOR_ALLTOALLW -> Collective.neighborAlltoallw(send.blocks, receive.blocks);
        };
    }

    /** Fills the buffers for one run of the call. */
    public MemorySnapshot fill(int run) {
        return new MemorySnapshot(this, run);
    }

    /** In place, the other ranks too give their one buffer twice. */
    private @Nullable Data atRoot(CaseBuffer buffer) {
        return rank == test.root() || test.inPlace() ? buffer.data() : null;
    }

    private int root() {
        if (test.communicator() != CommunicatorKind.INTER || model.hasRootAsPeer(rank)) {
            return model.position(test.root());
        }
        return rank == test.root() ? Intercommunicator.ROOT : Intercommunicator.NULL_RANK;
    }

    @Override
    public String toString() {
        return test.inPlace() ? "its buffer is " + send : "it sends " + send + " and receives " + receive;
    }
}
