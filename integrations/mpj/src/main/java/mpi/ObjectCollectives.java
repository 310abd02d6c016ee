package mpi;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;

/** Collectives on arrays of objects, as Tutti's collectives on values. */
record ObjectCollectives(Communicator ranks) implements SliceCollectives {
    private static final Codec<Object[]> CODEC = Serialization.CODEC;

    @Override
    public void bcast(Slice buffer, int root) {
        Object[] objects = ranks.bcast(CODEC, ranks.rank() == root ? buffer.objects() : null, root);
        buffer.clipped().store(objects);
    }

    @Override
    public void gather(Slice send, Slice receive, int root) {
        gatherv(send, ranks.rank() == root ? receive.blocks(ranks.size()) : List.of(), root);
    }

    @Override
    public void gatherv(Slice send, List<Slice> receive, int root) {
        store(ranks.gather(CODEC, send.objects(), root), receive);
    }

    @Override
    public void scatter(Slice send, Slice receive, int root) {
        scatterv(ranks.rank() == root ? send.blocks(ranks.size()) : List.of(), receive, root);
    }

    @Override
    public void scatterv(List<Slice> send, Slice receive, int root) {
        receive.clipped().store(ranks.scatter(CODEC, objects(send), root));
    }

    @Override
    public void allgather(Slice send, Slice receive) {
        allgatherv(send, receive.blocks(ranks.size()));
    }

    @Override
    public void allgatherv(Slice send, List<Slice> receive) {
        store(ranks.allgather(CODEC, send.objects()), receive);
    }

    @Override
    public void alltoall(Slice send, Slice receive) {
        alltoallv(send.blocks(ranks.size()), receive.blocks(ranks.size()));
    }

    @Override
    public void alltoallv(List<Slice> send, List<Slice> receive) {
        store(ranks.alltoall(CODEC, objects(send)), receive);
    }

    @Override
    public void reduce(Slice send, Slice receive, Op op, int root) {
        ranks.reduce(CODEC, send.objects(), op.onObjects(send), root).ifPresent(receive::store);
    }

    @Override
    public void allreduce(Slice send, Slice receive, Op op) {
        receive.store(ranks.allreduce(CODEC, send.objects(), op.onObjects(send)));
    }

    @Override
    public void scan(Slice send, Slice receive, Op op) {
        BinaryOperator<Object[]> merge = op.onObjects(send);
        ranks.allgather(CODEC, send.objects()).stream()
                .limit(ranks.rank() + 1L)
                .reduce(merge)
                .ifPresent(receive::store);
    }

    @Override
    public void reduceScatter(Slice send, Slice receive, int[] counts, int first, Op op) {
        Object[] whole = ranks.allreduce(CODEC, send.objects(), op.onObjects(send));
        int from = first * send.type().size;
        receive.store(Arrays.copyOfRange(whole, from, from + receive.elements()));
    }

    private static List<Object[]> objects(List<Slice> blocks) {
        return blocks.stream().map(Slice::objects).toList();
    }

    private static void store(List<Object[]> parts, List<Slice> blocks) {
        Slice.checkDisjoint(blocks);
        for (int rank = 0; rank < parts.size(); rank++) {
            blocks.get(rank).store(parts.get(rank));
        }
    }
}
