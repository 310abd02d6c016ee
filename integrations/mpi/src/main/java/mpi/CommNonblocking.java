package mpi;

import dev.tutti.Collective;
import java.nio.Buffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A communicator's non-blocking collectives. Their buffers need not be direct, so {@link MPI#slice} serves for arrays. */
abstract class CommNonblocking extends CommCollectives {
    /** Starts {@code barrier}. */
    public Request iBarrier() throws MPIException {
        return start(_ -> Collective.barrier());
    }

    /** Starts {@code bcast}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(calls -> calls.bcast(buf, count, type, root));
    }

    /** Starts {@code gather}. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(calls -> calls.gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** Starts the in-place form of {@code gather}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(calls -> calls.gather(buf, count, type, root));
    }

    /** Starts {@code gatherv}. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(calls -> calls.gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root));
    }

    /** Starts the in-place form of {@code gatherv}. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return start(calls -> calls.gatherv(recvbuf, recvcount, displs, recvtype, root));
    }

    /** Starts {@code gatherv}. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return start(calls -> calls.gatherv(sendbuf, sendcount, sendtype, root));
    }

    /** Starts {@code scatter}. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(calls -> calls.scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** Starts the in-place form of {@code scatter}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return start(calls -> calls.scatter(buf, count, type, root));
    }

    /** Starts {@code scatterv}. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return start(calls -> calls.scatterv(sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** Starts the in-place form of {@code scatterv}. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return start(calls -> calls.scatterv(sendbuf, sendcount, displs, sendtype, root));
    }

    /** Starts {@code scatterv}. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return start(calls -> calls.scatterv(recvbuf, recvcount, recvtype, root));
    }

    /** Starts {@code allGather}. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts the in-place form of {@code allGather}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return start(calls -> calls.allGather(buf, count, type));
    }

    /** Starts {@code allGatherv}. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    /** Starts the in-place form of {@code allGatherv}. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.allGatherv(recvbuf, recvcount, displs, recvtype));
    }

    /** Starts {@code allToAll}. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts {@code allToAllv}. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(
                calls -> calls.allToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    /** Starts {@code allToAllw}. */
    public Request iAllToAllw(
            Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        return start(calls ->
                calls.allToAllw(sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes));
    }

    /** Starts {@code reduce}. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return start(calls -> calls.reduce(sendbuf, recvbuf, count, type, op, root));
    }

    /** Starts the in-place form of {@code reduce}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return start(calls -> calls.reduce(buf, count, type, op, root));
    }

    /** Starts {@code allReduce}. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return start(calls -> calls.allReduce(sendbuf, recvbuf, count, type, op));
    }

    /** Starts the in-place form of {@code allReduce}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(calls -> calls.allReduce(buf, count, type, op));
    }

    /** Starts {@code reduceScatter}. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return start(calls -> calls.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** Starts the in-place form of {@code reduceScatter}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return start(calls -> calls.reduceScatter(buf, counts, type, op));
    }

    /** Starts {@code reduceScatterBlock}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return start(calls -> calls.reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
    }

    /** Starts the in-place form of {@code reduceScatterBlock}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return start(calls -> calls.reduceScatterBlock(buf, count, type, op));
    }

    /** Starts {@code neighborAllGather}. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.neighborAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts {@code neighborAllGatherv}. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return start(
                calls -> calls.neighborAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    /** Starts {@code neighborAllToAll}. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return start(calls -> calls.neighborAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Starts {@code neighborAllToAllv}. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return start(calls ->
                calls.neighborAllToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    final Request start(Function<Calls, Collective> call) throws MPIException {
        return compute(() -> new Request(this, open().start(call.apply(calls()))));
    }
}
