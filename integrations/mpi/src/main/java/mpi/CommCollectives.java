package mpi;

import dev.tutti.TuttiException;
import org.jspecify.annotations.Nullable;

/** A communicator's blocking collectives. What only the root uses may be null elsewhere. */
abstract class CommCollectives extends CommMessages {
    /** Waits until every rank has called it. */
    public void barrier() throws MPIException {
        try {
            open().barrier();
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Copies the root's buffer to every rank. Theirs may be longer, if they hold bytes or chars. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            CollectiveCalls calls = calls();
            calls.roomy.bcast(calls.bcast(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the root's buffer holds all blocks, and each other rank's its own. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            run(calls().gather(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            CollectiveCalls calls = calls();
            calls.roomy.gatherv(
                    calls.gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: for the root, whose own block is where it belongs. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        try {
            CollectiveCalls calls = calls();
            calls.roomy.gatherv(calls.gatherv(recvbuf, recvcount, displs, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** For a rank that is not the root. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        try {
            CollectiveCalls calls = calls();
            calls.roomy.gatherv(calls.gatherv(sendbuf, sendcount, sendtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the root's buffer holds all blocks, and each other rank's gets its own. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            run(calls().scatter(buf, count, type, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            CollectiveCalls calls = calls();
            calls.roomy.scatterv(
                    calls.scatterv(sendbuf, sendcount, displs, sendtype, recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: for the root, whose own block stays where it is. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        try {
            CollectiveCalls calls = calls();
            calls.roomy.scatterv(calls.scatterv(sendbuf, sendcount, displs, sendtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** For a rank that is not the root. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        try {
            CollectiveCalls calls = calls();
            calls.roomy.scatterv(calls.scatterv(recvbuf, recvcount, recvtype, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().allGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: {@code count} is that of one block. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        try {
            run(calls().allGather(buf, count, type));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().allGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: this rank's block is where it belongs. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        try {
            run(calls().allGatherv(recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().allToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().allToAllv(sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().allToAllw(sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Combines all ranks' elements at the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            run(calls().reduce(sendbuf, recvbuf, count, type, op, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the result replaces the root's elements. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        try {
            run(calls().reduce(buf, count, type, op, root));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Combines all ranks' elements on every rank. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            run(calls().allReduce(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the result replaces the elements. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            run(calls().allReduce(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Combines all ranks' elements, and deals the result out in blocks of any size. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        try {
            run(calls().reduceScatter(sendbuf, recvbuf, recvcounts, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: this rank's block replaces the start of the buffer. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        try {
            run(calls().reduceScatter(buf, counts, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Combines all ranks' elements, and deals the result out in equal blocks. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        try {
            run(calls().reduceScatterBlock(sendbuf, recvbuf, recvcount, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: this rank's block replaces the start of the buffer. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            run(calls().reduceScatterBlock(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().neighborAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().neighborAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcount, displs, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().neighborAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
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
        try {
            run(calls().neighborAllToAllv(
                            sendbuf, sendcount, sdispls, sendtype, recvbuf, recvcount, rdispls, recvtype));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }
}
