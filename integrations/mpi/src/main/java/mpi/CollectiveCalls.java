package mpi;

import static mpi.BufferViews.blocks;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Topology;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of one communicator's collectives, blocking or not, into {@link Collective}s. It does not read the
 * arguments that MPI ignores on this rank, such as the receive buffer of a gather anywhere but at the root.
 */
final class CollectiveCalls {
    final Communicator communicator;
    final RoomyCollectives roomy;
    private final int rank;
    private final int size;
    private final boolean inter;

    /** The number of ranks that this one has a block for. */
    private final int peers;

    private final ViewCache views = new ViewCache();

    CollectiveCalls(Communicator communicator) {
        this.communicator = communicator;
        roomy = new RoomyCollectives(communicator);
        rank = communicator.rank();
        size = communicator.size();
        inter = communicator instanceof Intercommunicator;
        peers = communicator instanceof Intercommunicator two ? two.remoteSize() : size;
    }

    Collective.Bcast bcast(@Nullable Object buf, int count, Datatype type, int root) {
        return Collective.bcast(root == MPI.PROC_NULL ? Data.empty() : views.get(buf, count, type), tuttiRoot(root));
    }

    Collective gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Data out = contributes(root) ? views.get(sendbuf, sendcount, sendtype) : Data.empty();
        if (!isRoot(root)) {
            return Collective.gather(out, null, tuttiRoot(root));
        }
        Data in = views.get(recvbuf, (long) recvcount * peers, recvtype);
        return Collective.gather(BufferViews.unaliased(out, in, sendbuf == recvbuf), in, tuttiRoot(root));
    }

    Collective gather(@Nullable Object buf, int count, Datatype type, int root) {
        return isRoot(root) && !inter
                ? Collective.gather(views.get(buf, (long) count * peers, type), tuttiRoot(root))
                : gather(buf, count, type, buf, count, type, root);
    }

    Collective.Gatherv gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            Datatype recvtype,
            int root) {
        Data out = contributes(root) ? views.get(sendbuf, sendcount, sendtype) : Data.empty();
        if (!isRoot(root)) {
            return Collective.gatherv(out, tuttiRoot(root));
        }
        Blocks in = blocks(recvbuf, peers, recvcount, displs, recvtype);
        return Collective.gatherv(BufferViews.unaliased(out, in.packed(), sendbuf == recvbuf), in, tuttiRoot(root));
    }

    Collective.Gatherv gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root) {
        Blocks all = blocks(recvbuf, peers, recvcount, displs, recvtype);
        return isRoot(root)
                ? Collective.gatherv(all, tuttiRoot(root))
                : Collective.gatherv(all.block(rank), tuttiRoot(root));
    }

    Collective.Gatherv gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
        return Collective.gatherv(
                contributes(root) ? views.get(sendbuf, sendcount, sendtype) : Data.empty(), tuttiRoot(root));
    }

    Collective scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Data in = contributes(root) ? views.get(recvbuf, recvcount, recvtype) : Data.empty();
        return Collective.scatter(
                isRoot(root)
                        ? BufferViews.unaliased(
                                views.get(sendbuf, (long) sendcount * peers, sendtype), in, sendbuf == recvbuf)
                        : null,
                in,
                tuttiRoot(root));
    }

    Collective scatter(@Nullable Object buf, int count, Datatype type, int root) {
        return isRoot(root) && !inter
                ? Collective.scatter(views.get(buf, (long) count * peers, type), tuttiRoot(root))
                : scatter(buf, count, type, buf, count, type, root);
    }

    Collective.Scatterv scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root) {
        Data in = contributes(root) ? BufferViews.receiveView(recvbuf, recvcount, recvtype) : Data.empty();
        if (!isRoot(root)) {
            return Collective.scatterv(in, tuttiRoot(root));
        }
        Blocks all = blocks(sendbuf, peers, sendcount, displs, sendtype);
        return Collective.scatterv(BufferViews.unaliased(all, in, sendbuf == recvbuf), in, tuttiRoot(root));
    }

    Collective.Scatterv scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root) {
        Blocks all = blocks(sendbuf, peers, sendcount, displs, sendtype);
        return isRoot(root)
                ? Collective.scatterv(all, tuttiRoot(root))
                : Collective.scatterv(all.block(rank), tuttiRoot(root));
    }

    Collective.Scatterv scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
        return Collective.scatterv(
                contributes(root) ? BufferViews.receiveView(recvbuf, recvcount, recvtype) : Data.empty(),
                tuttiRoot(root));
    }

    Collective allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Data in = views.get(recvbuf, (long) recvcount * peers, recvtype);
        Data out = BufferViews.unaliased(views.get(sendbuf, sendcount, sendtype), in, sendbuf == recvbuf);
        boolean shorter = !inter && out.bytes() * size < in.bytes();
        return Collective.allgather(shorter ? padded(out, in.slice((long) rank * recvcount, recvcount)) : out, in);
    }

    Collective allGather(@Nullable Object buf, int count, Datatype type) {
        return Collective.allgather(views.get(buf, (long) count * peers, type));
    }

    Collective allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        Blocks in = blocks(recvbuf, peers, recvcount, displs, recvtype);
        Data out = BufferViews.unaliased(views.get(sendbuf, sendcount, sendtype), in.packed(), sendbuf == recvbuf);
        return Collective.allgatherv(!inter && out.bytes() < in.bytes(rank) ? padded(out, in.block(rank)) : out, in);
    }

    Collective allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype) {
        return Collective.allgatherv(blocks(recvbuf, peers, recvcount, displs, recvtype));
    }

    Collective allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Data in = views.get(recvbuf, (long) recvcount * peers, recvtype);
        return Collective.alltoall(
                BufferViews.unaliased(views.get(sendbuf, (long) sendcount * peers, sendtype), in, sendbuf == recvbuf),
                in);
    }

    Collective allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        Blocks in = blocks(recvbuf, peers, recvcount, rdispls, recvtype);
        return Collective.alltoallv(
                BufferViews.unaliased(
                        blocks(sendbuf, peers, sendcount, sdispls, sendtype), in.packed(), sendbuf == recvbuf),
                in);
    }

    Collective allToAllw(
            Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes) {
        Blocks in = blocks(recvbuf, peers, recvcount, rdispls, recvtypes);
        return Collective.alltoallw(
                BufferViews.unaliased(
                        blocks(sendbuf, peers, sendcount, sdispls, sendtypes), in.packed(), sendbuf == recvbuf),
                in);
    }

    Collective reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root) {
        Data out = operand(sendbuf, contributes(root) ? count : 0, type, op);
        if (!isRoot(root)) {
            return Collective.reduce(out, null, Op.on(op, type), tuttiRoot(root));
        }
        Data in = operand(recvbuf, count, type, op);
        return Collective.reduce(
                BufferViews.unaliased(out, in, sendbuf == recvbuf), in, Op.on(op, type), tuttiRoot(root));
    }

    Collective reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
        return isRoot(root) && !inter
                ? Collective.reduce(operand(buf, count, type, op), Op.on(op, type), tuttiRoot(root))
                : reduce(buf, buf, count, type, op, root);
    }

    Collective allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Data in = operand(recvbuf, count, type, op);
        return Collective.allreduce(
                BufferViews.unaliased(operand(sendbuf, count, type, op), in, sendbuf == recvbuf), in, Op.on(op, type));
    }

    Collective allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
        return Collective.allreduce(operand(buf, count, type, op), Op.on(op, type));
    }

    Collective reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
        Blocks all = blocks(sendbuf, size, recvcounts, type);
        Data in = views.get(recvbuf, recvcounts[rank], type);
        return Collective.reduceScatter(BufferViews.unaliased(all, in, sendbuf == recvbuf), in, Op.on(op, type));
    }

    Collective reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) {
        return Collective.reduceScatter(blocks(buf, size, counts, type), Op.on(op, type));
    }

    Collective reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op) {
        Data in = views.get(recvbuf, recvcount, type);
        return Collective.reduceScatterBlock(
                BufferViews.unaliased(views.get(sendbuf, (long) recvcount * size, type), in, sendbuf == recvbuf),
                in,
                Op.on(op, type));
    }

    Collective reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
        return Collective.reduceScatterBlock(views.get(buf, (long) count * size, type), Op.on(op, type));
    }

    Collective neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Data in = views.get(recvbuf, (long) recvcount * sources(), recvtype);
        return Collective.neighborAllgather(
                BufferViews.unaliased(views.get(sendbuf, sendcount, sendtype), in, sendbuf == recvbuf), in);
    }

    Collective neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype) {
        Blocks in = blocks(recvbuf, sources(), recvcount, displs, recvtype);
        return Collective.neighborAllgatherv(
                BufferViews.unaliased(views.get(sendbuf, sendcount, sendtype), in.packed(), sendbuf == recvbuf), in);
    }

    Collective neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        Data in = views.get(recvbuf, (long) recvcount * sources(), recvtype);
        return Collective.neighborAlltoall(
                BufferViews.unaliased(
                        views.get(sendbuf, (long) sendcount * destinations(), sendtype), in, sendbuf == recvbuf),
                in);
    }

    Collective neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype) {
        Blocks in = blocks(recvbuf, sources(), recvcount, rdispls, recvtype);
        return Collective.neighborAlltoallv(
                BufferViews.unaliased(
                        blocks(sendbuf, destinations(), sendcount, sdispls, sendtype), in.packed(), sendbuf == recvbuf),
                in);
    }

    Collective scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Data in = operand(recvbuf, count, type, op);
        return Collective.scan(
                BufferViews.unaliased(operand(sendbuf, count, type, op), in, sendbuf == recvbuf), in, Op.on(op, type));
    }

    Collective scan(@Nullable Object buf, int count, Datatype type, Op op) {
        return Collective.scan(operand(buf, count, type, op), Op.on(op, type));
    }

    Collective exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
        Data out = operand(sendbuf, count, type, op);
        Data in = recvbuf == null && rank == 0 ? BufferViews.copy(out) : operand(recvbuf, count, type, op);
        return Collective.exscan(BufferViews.unaliased(out, in, sendbuf == recvbuf), in, Op.on(op, type));
    }

    Collective exScan(@Nullable Object buf, int count, Datatype type, Op op) {
        return Collective.exscan(operand(buf, count, type, op), Op.on(op, type));
    }

    private Data operand(@Nullable Object buffer, int count, Datatype type, Op op) {
        return Op.operand(op, views.get(buffer, count, type));
    }

    /** Returns text that is shorter than this rank's block, followed by the rest of that block, as Open MPI sends it. */
    private static Data padded(Data send, Data block) {
        if (!RoomyCollectives.isText(send) || !RoomyCollectives.isText(block)) {
            return send;
        }
        Data padded = BufferViews.copy(block);
        send.copyTo(padded);
        return padded;
    }

    private static int tuttiRoot(int root) {
        return root == MPI.ROOT ? Intercommunicator.ROOT : root;
    }

    private boolean isRoot(int root) {
        return tuttiRoot(root) == (inter ? Intercommunicator.ROOT : rank);
    }

    /** Returns whether this rank has a block of its own, which no rank in the group of an intercommunicator's root has. */
    private boolean contributes(int root) {
        return root >= 0;
    }

    private int sources() {
        return topology().sources().size();
    }

    private int destinations() {
        return topology().destinations().size();
    }

    private Topology topology() {
        return communicator
                .topology()
                .orElseThrow(
                        () -> new ErrorClassException(
                                MPI.ERR_TOPOLOGY,
                                "A neighbourhood collective needs a grid, a distributed graph, or a graph with each edge listed at both ends."));
    }
}
