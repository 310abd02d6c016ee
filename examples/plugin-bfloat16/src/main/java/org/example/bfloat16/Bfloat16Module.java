package org.example.bfloat16;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import java.util.Optional;
import org.HdrHistogram.Histogram;
import org.slf4j.LoggerFactory;

/**
 * A reduce-scatter and then an allgather, both in bfloat16: the high half of a float, which keeps its range.
 *
 * <p>One rank sums each share of the buffer, in a fixed order, and uses the rounded sum that it sends to the others. So
 * all ranks get the same bits. Each term and each sum is rounded once, by at most one part in 256.
 */
final class Bfloat16Module implements CollModule {
    private static final long MAX_BYTES = 1L << 32;

    private final CollContext context;
    /** The sizes of the calls that were compressed, which help users to choose min_size. */
    private final Histogram sizes = new Histogram(MAX_BYTES, 2);

    Bfloat16Module(CollContext context) {
        this.context = context;
    }

    /** All ranks must choose alike, so this goes by the op, the primitive and the bytes, and not by the datatype. */
    @Override
    public Task prepare(Collective call) {
        long bytes = call.input().bytes();
        boolean sumsFloats = ((Collective.Allreduce) call).op().signature() == Op.SUM.signature()
                && call.primitive().equals(Optional.of(Datatype.FLOAT));
        if (!sumsFloats || bytes < context.parameters().get(Bfloat16Allreduce.MIN_SIZE) || bytes > MAX_BYTES) {
            return context.below().prepare(call);
        }
        sizes.recordValue(bytes);
        return context.blocking(call, channel -> allreduce(call, channel));
    }

    @Override
    public void close() {
        if (context.rank() == 0 && sizes.getTotalCount() > 0) {
            LoggerFactory.getLogger(Bfloat16Module.class)
                    .info(
                            "Compressed calls: {}, with a median size of {} KiB",
                            sizes.getTotalCount(),
                            sizes.getValueAtPercentile(50) / 1024);
        }
    }

    private void allreduce(Collective call, BlockingChannel channel) {
        int rank = context.rank();
        int ranks = context.size();
        float[] floats = new float[(int) (call.input().bytes() / Float.BYTES)];
        call.input().copyTo(Data.of(floats));
        short[] halves = new short[floats.length];
        for (int i = 0; i < floats.length; i++) {
            halves[i] = narrow(floats[i]);
        }

        // This rank's own terms are not sent, so they need no rounding.
        int first = start(rank, halves);
        short[] terms = new short[start(rank + 1, halves) - first];
        for (int step = 1; step < ranks; step++) {
            int to = (rank + step) % ranks;
            channel.sendrecv(share(to, halves), to, Data.of(terms), Math.floorMod(rank - step, ranks));
            for (int i = 0; i < terms.length; i++) {
                floats[first + i] += widen(terms[i]);
            }
        }
        for (int i = first; i < first + terms.length; i++) {
            halves[i] = narrow(floats[i]);
        }

        for (int step = 1; step < ranks; step++) {
            int from = Math.floorMod(rank - step, ranks);
            channel.sendrecv(share(rank, halves), (rank + step) % ranks, share(from, halves), from);
        }
        for (int i = 0; i < floats.length; i++) {
            floats[i] = widen(halves[i]);
        }
        Data.of(floats).copyTo(call.output());
    }

    private Data share(int rank, short[] halves) {
        return Data.of(halves, start(rank, halves), start(rank + 1, halves) - start(rank, halves));
    }

    private int start(int rank, short[] halves) {
        return (int) ((long) rank * halves.length / context.size());
    }

    /** Rounds to the nearest, and a tie to even. */
    private static short narrow(float value) {
        int bits = Float.floatToIntBits(value);
        return (short) ((bits + 0x7FFF + (bits >>> 16 & 1)) >>> 16);
    }

    private static float widen(short half) {
        return Float.intBitsToFloat(half << 16);
    }
}
