package mpi;

import dev.tutti.Blocks;
import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import java.lang.reflect.Array;
import java.util.List;

/** Collectives on arrays of primitives. */
record PrimitiveCollectives(Communicator ranks) implements SliceCollectives {
    @Override
    public void bcast(Slice buffer, int root) {
        ElementType base = buffer.type().base;
        if (base == ElementType.PACKED && buffer.array() instanceof mpjbuf.Buffer packed) {
            packed.setDynamicBuffer(ranks.bcast(Codec.array(byte[].class), packed.getDynamicBuffer(), root));
        } else if (base == ElementType.CHAR || base == ElementType.BYTE || base == ElementType.PACKED) {
            // Programs broadcast text whose length only the root knows, into buffers that are long enough.
            long elements = ranks.bcast((long) buffer.elements(), root);
            ranks.bcast(shortened(buffer, elements), root);
        } else {
            ranks.bcast(buffer.data(), root);
        }
    }

    @Override
    public void gather(Slice send, Slice receive, int root) {
        if (ranks.rank() == root) {
            ranks.gather(
                    send.unaliasedData(receive), receive.times(ranks.size()).data(), root);
        } else {
            ranks.gather(send.data(), null, root);
        }
    }

    @Override
    public void gatherv(Slice send, List<Slice> receive, int root) {
        if (receive.isEmpty()) {
            ranks.gatherv(send.data(), root);
        } else {
            ranks.gatherv(send.unaliasedData(receive.getFirst()), blocks(receive), root);
        }
    }

    @Override
    public void scatter(Slice send, Slice receive, int root) {
        ranks.scatter(
                ranks.rank() == root ? send.times(ranks.size()).unaliasedData(receive) : null, receive.data(), root);
    }

    /** Programs give the count of the longest block on every rank, so each is told its own. */
    @Override
    public void scatterv(List<Slice> send, Slice receive, int root) {
        Blocks blocks = send.isEmpty() ? null : blocks(send);
        long[] elements = new long[1];
        ranks.scatter(Data.of(send.stream().mapToLong(Slice::elements).toArray()), Data.of(elements), root);
        ranks.scatterv(blocks, shortened(receive, elements[0]), root);
    }

    @Override
    public void allgather(Slice send, Slice receive) {
        ranks.allgather(send.unaliasedData(receive), receive.times(ranks.size()).data());
    }

    @Override
    public void allgatherv(Slice send, List<Slice> receive) {
        ranks.allgatherv(send.unaliasedData(receive.getFirst()), blocks(receive));
    }

    @Override
    public void alltoall(Slice send, Slice receive) {
        ranks.alltoall(
                send.times(ranks.size()).unaliasedData(receive),
                receive.times(ranks.size()).data());
    }

    @Override
    public void alltoallv(List<Slice> send, List<Slice> receive) {
        ranks.alltoallv(blocks(send), blocks(receive));
    }

    @Override
    public void reduce(Slice send, Slice receive, Op op, int root) {
        BoundOp bound = op.on(send.count(), send.type());
        if (ranks.rank() == root) {
            Data result = bound.view(receive);
            ranks.reduce(operand(bound, send, receive, result), result, bound.op(), root);
            return;
        }
        ranks.reduce(bound.view(send), null, bound.op(), root);
        // MPJ Express leaves a partial result on every rank, and programs go on to print it or divide by it.
        if (isLikeBufferOf(send, receive)) {
            send.data().copyTo(receive.data());
        }
    }

    @Override
    public void allreduce(Slice send, Slice receive, Op op) {
        BoundOp bound = op.on(send.count(), send.type());
        Data result = bound.view(receive);
        ranks.allreduce(operand(bound, send, receive, result), result, bound.op());
    }

    @Override
    public void scan(Slice send, Slice receive, Op op) {
        BoundOp bound = op.on(send.count(), send.type());
        Data result = bound.view(receive);
        ranks.scan(operand(bound, send, receive, result), result, bound.op());
    }

    @Override
    public void reduceScatter(Slice send, Slice receive, int[] counts, int first, Op op) {
        if (op.elementwise != null) {
            ranks.reduceScatter(send.unaliased(receive).data(), receive.data(), counts, op.elementwise);
            return;
        }
        // A program's function sees the whole vector.
        Slice whole = send.unaliased(send);
        allreduce(whole, whole, op);
        whole.block(first, receive.count()).data().copyTo(receive.data());
    }

    /** Returns the result's own view if both buffers are equal, which asks Tutti for the in-place form. */
    private static Data operand(BoundOp bound, Slice send, Slice receive, Data result) {
        return send.equals(receive) ? result : bound.view(send.unaliased(receive));
    }

    private static boolean isLikeBufferOf(Slice send, Slice receive) {
        Object from = send.array();
        Object to = receive.array();
        return from != null
                && to != null
                && from != to
                && from.getClass() == to.getClass()
                && send.type().dense
                && receive.offset() >= 0
                && receive.elements() <= Array.getLength(to) - receive.offset();
    }

    /** Returns the items that so many elements fill; or all, for Tutti to name the mismatch, if they do not fit. */
    private static Data shortened(Slice buffer, long elements) {
        int size = buffer.type().size;
        boolean fits = elements >= 0 && elements < buffer.elements() && elements % size == 0;
        return (fits ? buffer.first((int) (elements / size)) : buffer).data();
    }

    private static Blocks blocks(List<Slice> slices) {
        return Blocks.of(slices.stream().map(Slice::data).toArray(Data[]::new));
    }
}
