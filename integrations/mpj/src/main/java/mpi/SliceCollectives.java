package mpi;

import java.util.List;

/** The collectives, for one kind of buffer. They throw Tutti's exceptions. Blocks are empty where they are not used. */
sealed interface SliceCollectives permits PrimitiveCollectives, ObjectCollectives {
    void bcast(Slice buffer, int root);

    void gather(Slice send, Slice receive, int root);

    void gatherv(Slice send, List<Slice> receive, int root);

    void scatter(Slice send, Slice receive, int root);

    void scatterv(List<Slice> send, Slice receive, int root);

    void allgather(Slice send, Slice receive);

    void allgatherv(Slice send, List<Slice> receive);

    void alltoall(Slice send, Slice receive);

    void alltoallv(List<Slice> send, List<Slice> receive);

    void reduce(Slice send, Slice receive, Op op, int root);

    void allreduce(Slice send, Slice receive, Op op);

    void scan(Slice send, Slice receive, Op op);

    /** The receive buffer takes the items of the result from {@code first} on. */
    void reduceScatter(Slice send, Slice receive, int[] counts, int first, Op op);
}
