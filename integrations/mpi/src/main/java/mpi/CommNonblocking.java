package mpi;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's non-blocking collectives. Their buffers need not be direct, so {@link MPI#slice} serves for arrays. */
abstract class CommNonblocking extends CommCollectives {
    /** Starts {@code barrier}. */
    public Request iBarrier() throws MPIException {
        try {
            return new Request(this, open().start(Collective.barrier()));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code bcast}. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return start(calls().bcast(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code gather}. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return start(calls().gather(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code gatherv}. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        try {
            return start(calls().gatherv(recvbuf, recvcount, displs, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code gatherv}. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        try {
            return start(calls().gatherv(sendbuf, sendcount, sendtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code scatter}. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return start(calls().scatter(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().scatterv(sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code scatterv}. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        try {
            return start(calls().scatterv(sendbuf, sendcount, displs, sendtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code scatterv}. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        try {
            return start(calls().scatterv(recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code allGather}. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        try {
            return start(calls().allGather(buf, count, type));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code allGatherv}. */
    public Request iAllGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        try {
            return start(calls().allGatherv(recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(
                    calls().allToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(
                    calls().allToAllw(sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code reduce}. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            return start(calls().reduce(sendbuf, recvbuf, count, type, op, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code reduce}. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        try {
            return start(calls().reduce(buf, count, type, op, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code allReduce}. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return start(calls().allReduce(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code allReduce}. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return start(calls().allReduce(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code reduceScatter}. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        try {
            return start(calls().reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code reduceScatter}. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        try {
            return start(calls().reduceScatter(buf, counts, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code reduceScatterBlock}. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        try {
            return start(calls().reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code reduceScatterBlock}. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return start(calls().reduceScatterBlock(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().neighborAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(
                    calls().neighborAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().neighborAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            return start(calls().neighborAllToAllv(
                            sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }
}
