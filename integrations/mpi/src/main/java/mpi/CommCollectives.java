package mpi;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A communicator's blocking collectives. What only the root uses may be null elsewhere. */
abstract class CommCollectives extends CommMessages {
    /** Waits until every rank has called it. */
    public void barrier() throws MPIException {
        run(_ -> Collective.barrier());
    }

    /** Copies the root's buffer to every rank. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(calls -> calls.bcast(buf, count, type, root));
    }

    /** Collects a block from every rank at the root. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(calls -> calls.gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place: the root's buffer holds all blocks, and each other rank's its own. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(calls -> calls.gather(buf, count, type, root));
    }

    /** Collects a block of any size from every rank at the root. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int @Nullable [] recvcount,
            int @Nullable [] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(calls -> calls.gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root));
    }

    /** In place: for the root, whose own block is where it belongs. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        run(calls -> calls.gatherv(recvbuf, recvcount, displs, recvtype, root));
    }

    /** For a rank that is not the root. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        run(calls -> calls.gatherv(sendbuf, sendcount, sendtype, root));
    }

    /** Deals the root's blocks to the ranks. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(calls -> calls.scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place: the root's buffer holds all blocks, and each other rank's gets its own. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        run(calls -> calls.scatter(buf, count, type, root));
    }

    /** Deals the root's blocks, of any size, to the ranks. */
    public void scatterv(
            @Nullable Object sendbuf,
            int @Nullable [] sendcount,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        run(calls -> calls.scatterv(sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root));
    }

    /** In place: for the root, whose own block stays where it is. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        run(calls -> calls.scatterv(sendbuf, sendcount, displs, sendtype, root));
    }

    /** For a rank that is not the root. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        run(calls -> calls.scatterv(recvbuf, recvcount, recvtype, root));
    }

    /** Collects a block from every rank on every rank. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** In place: {@code count} is that of one block. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        run(calls -> calls.allGather(buf, count, type));
    }

    /** Collects a block of any size from every rank on every rank. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    /** In place: this rank's block is where it belongs. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        run(calls -> calls.allGatherv(recvbuf, recvcount, displs, recvtype));
    }

    /** Sends a block from every rank to every rank. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Sends a block of any size from every rank to every rank. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.allToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    /** As {@code allToAllv}, with a datatype for each block and displacements in bytes. */
    public void allToAllw(
            Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        run(calls -> calls.allToAllw(sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes));
    }

    /** Combines all ranks' elements at the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        run(calls -> calls.reduce(sendbuf, recvbuf, count, type, op, root));
    }

    /** In place: the result replaces the root's elements. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        run(calls -> calls.reduce(buf, count, type, op, root));
    }

    /** Combines all ranks' elements on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        run(calls -> calls.allReduce(sendbuf, recvbuf, count, type, op));
    }

    /** In place: the result replaces the elements. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(calls -> calls.allReduce(buf, count, type, op));
    }

    /** Combines all ranks' elements, and deals the result out in blocks of any size. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        run(calls -> calls.reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
    }

    /** In place: this rank's block replaces the start of the buffer. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        run(calls -> calls.reduceScatter(buf, counts, type, op));
    }

    /** Combines all ranks' elements, and deals the result out in equal blocks. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        run(calls -> calls.reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
    }

    /** In place: this rank's block replaces the start of the buffer. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        run(calls -> calls.reduceScatterBlock(buf, count, type, op));
    }

    /** Collects a block from each neighbour. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.neighborAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Collects a block of any size from each neighbour. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.neighborAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
    }

    /** Sends each neighbour a block of its own. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        run(calls -> calls.neighborAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
    }

    /** Sends each neighbour a block of its own, of any size. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        run(calls ->
                calls.neighborAllToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
    }

    final void run(Function<Calls, Collective> call) throws MPIException {
        try {
            Calls calls = calls();
            calls.communicator.run(call.apply(calls));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }
}
