package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group, and its collectives. What only the root uses may be anything elsewhere, null too. One
 * array may serve as both the send and the receive buffer.
 */
public class Intracomm extends Comm {
    Intracomm(@Nullable CommDelegate delegate) {
        super(delegate);
    }

    @Override
    public Object clone() {
        return new Intracomm(derive(Communicator::dup));
    }

    /** Makes a communicator of the ranks with one colour, ordered by key; null for {@link MPI#UNDEFINED}. */
    public @Nullable Intracomm Split(int colour, int key) {
        CommDelegate part = derive(ranks -> ranks.split(colour, key));
        if (colour == MPI.UNDEFINED) {
            part.release();
            return null;
        }
        return new Intracomm(part);
    }

    /** Makes a communicator of a group of these ranks; null for those outside it, who need not call this. */
    public @Nullable Intracomm Create(Group group) {
        return group.Rank() == MPI.UNDEFINED
                ? null
                : new Intracomm(derive(ranks -> ranks.createGroup(group.members, 0)));
    }

    /** Arranges the first ranks in a grid, in their order; null for those that are left over. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
        CommDelegate first = firstRanks(Cartcomm.nodes(dims, Size()));
        if (first == null) {
            return null;
        }
        try {
            return new Cartcomm(first.to(MPIException.translating(() -> first.ranks.cartesian(dims, periods))));
        } finally {
            first.release();
        }
    }

    /** Arranges the first ranks in a graph, in their order; null for those that are left over. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        CommDelegate first = firstRanks(Graphcomm.nodes(index, edges, Size()));
        return first == null ? null : new Graphcomm(first, index.clone(), edges.clone());
    }

    private @Nullable CommDelegate firstRanks(int count) {
        Intracomm first = Create(Group().Incl(IntStream.range(0, count).toArray()));
        return first == null ? null : first.delegate();
    }

    /** Waits until all ranks have called it. */
    public void Barrier() {
        try {
            delegate().ranks.barrier();
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    /** Copies the root's items to all ranks. */
    public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
        collective(type, on -> on.bcast(new Slice(buf, offset, count, type), root));
    }

    /** Collects a block from each rank at the root. */
    public void Gather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        collective(
                sendtype,
                on -> on.gather(
                        new Slice(sendbuf, sendoffset, sendcount, sendtype),
                        new Slice(recvbuf, recvoffset, recvcount, recvtype),
                        root));
    }

    /** As {@link #Gather}, with a count and a displacement for each block. */
    public void Gatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int @Nullable [] recvcounts,
            int @Nullable [] displs,
            Datatype recvtype,
            int root) {
        List<Slice> blocks = Rank() == root
                ? new Slice(recvbuf, recvoffset, 0, recvtype).blocks(Size(), recvcounts, displs)
                : List.of();
        collective(sendtype, on -> on.gatherv(new Slice(sendbuf, sendoffset, sendcount, sendtype), blocks, root));
    }

    /** Gives each rank a block of the root's. */
    public void Scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        collective(
                recvtype,
                on -> on.scatter(
                        new Slice(sendbuf, sendoffset, sendcount, sendtype),
                        new Slice(recvbuf, recvoffset, recvcount, recvtype),
                        root));
    }

    /** As {@link #Scatter}, with a count and a displacement for each block. A rank may have room for more. */
    public void Scatterv(
            @Nullable Object sendbuf,
            int sendoffset,
            int @Nullable [] sendcounts,
            int @Nullable [] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root) {
        Slice receive = new Slice(recvbuf, recvoffset, recvcount, recvtype);
        List<Slice> blocks = Rank() == root
                ? new Slice(sendbuf, sendoffset, 0, sendtype).unaliased(receive).blocks(Size(), sendcounts, displs)
                : List.of();
        collective(recvtype, on -> on.scatterv(blocks, receive, root));
    }

    /** Collects a block from each rank on all ranks. */
    public void Allgather(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        collective(
                sendtype,
                on -> on.allgather(
                        new Slice(sendbuf, sendoffset, sendcount, sendtype),
                        new Slice(recvbuf, recvoffset, recvcount, recvtype)));
    }

    /** As {@link #Allgather}, with a count and a displacement for each block. */
    public void Allgatherv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] displs,
            Datatype recvtype) {
        List<Slice> blocks = new Slice(recvbuf, recvoffset, 0, recvtype).blocks(Size(), recvcounts, displs);
        collective(sendtype, on -> on.allgatherv(new Slice(sendbuf, sendoffset, sendcount, sendtype), blocks));
    }

    /** Sends a block to each rank, and receives one from each. */
    public void Alltoall(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        collective(
                sendtype,
                on -> on.alltoall(
                        new Slice(sendbuf, sendoffset, sendcount, sendtype),
                        new Slice(recvbuf, recvoffset, recvcount, recvtype)));
    }

    /** As {@link #Alltoall}, with a count and a displacement for each block. */
    public void Alltoallv(
            @Nullable Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] rdispls,
            Datatype recvtype) {
        Slice receive = new Slice(recvbuf, recvoffset, 0, recvtype);
        Slice send = new Slice(sendbuf, sendoffset, 0, sendtype).unaliased(receive);
        collective(
                sendtype,
                on -> on.alltoallv(
                        send.blocks(Size(), sendcounts, sdispls), receive.blocks(Size(), recvcounts, rdispls)));
    }

    /** Combines all ranks' items at the root. Elsewhere, a receive buffer of primitives gets the rank's own. */
    public void Reduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op,
            int root) {
        collective(
                datatype,
                on -> on.reduce(
                        new Slice(sendbuf, sendoffset, count, datatype),
                        new Slice(recvbuf, recvoffset, count, datatype),
                        op,
                        root));
    }

    /** Combines all ranks' items on all ranks. */
    public void Allreduce(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op) {
        dev.tutti.Op elementwise = op.elementwise;
        if (elementwise == null || datatype.holdsObjects() || (sendbuf == recvbuf && sendoffset != recvoffset)) {
            collective(
                    datatype,
                    on -> on.allreduce(
                            new Slice(sendbuf, sendoffset, count, datatype),
                            new Slice(recvbuf, recvoffset, count, datatype),
                            op));
            return;
        }
        // Benchmarks time this call, so it allocates only the views.
        try {
            Data result = datatype.view(recvbuf, recvoffset, count);
            delegate()
                    .ranks
                    .allreduce(
                            sendbuf == recvbuf ? result : datatype.view(sendbuf, sendoffset, count),
                            result,
                            elementwise);
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    /** Combines all ranks' items, and gives each rank its count of the result, in rank order. */
    public void Reduce_scatter(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            Datatype datatype,
            Op op) {
        if (recvcounts.length < Size() || Arrays.stream(recvcounts, 0, Size()).anyMatch(count -> count < 0)) {
            throw new MPIException("Each of the " + Size() + " ranks needs a count that is not negative.");
        }
        int[] counts = Arrays.copyOf(recvcounts, Size());
        Slice send = new Slice(
                sendbuf,
                sendoffset,
                Datatype.narrow(Arrays.stream(counts).asLongStream().sum()),
                datatype);
        Slice receive = new Slice(recvbuf, recvoffset, counts[Rank()], datatype);
        collective(
                datatype,
                on -> on.reduceScatter(
                        send, receive, counts, Arrays.stream(counts, 0, Rank()).sum(), op));
    }

    /** Combines the items of the ranks up to and including this one. */
    public void Scan(
            @Nullable Object sendbuf,
            int sendoffset,
            @Nullable Object recvbuf,
            int recvoffset,
            int count,
            Datatype datatype,
            Op op) {
        collective(
                datatype,
                on -> on.scan(
                        new Slice(sendbuf, sendoffset, count, datatype),
                        new Slice(recvbuf, recvoffset, count, datatype),
                        op));
    }

    private void collective(Datatype type, Consumer<SliceCollectives> call) {
        Communicator ranks = delegate().ranks;
        try {
            call.accept(type.holdsObjects() ? new ObjectCollectives(ranks) : new PrimitiveCollectives(ranks));
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }
}
