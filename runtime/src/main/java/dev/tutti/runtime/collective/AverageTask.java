package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Task;
import dev.tutti.memory.StagingBuffer;
import java.util.Optional;

/** AVG of floats or doubles: the stack sums, and each rank divides the result that it has got. */
final class AverageTask implements Task {
    /**
     * Modules see a sum. But {@link Signature} knows this object, so ranks that disagree on AVG and SUM are told so, even
     * where a module passes the op on to a subgroup.
     */
    private static final Op SUM = Op.SUM.named("AVG");

    private final Task sum;
    private final Data result;
    private final long bytes;
    private final Datatype primitive;
    private final int divisor;

    AverageTask(CollectiveQueue queue, Membership members, Collective.Reduction call, Datatype primitive) {
        result = call.output();
        divisor = ComposedReductions.contributors(call, members);
        bytes = divisor > 1 ? ComposedReductions.resultBytes(call, members) : 0;
        this.primitive = primitive;
        sum = queue.fromStack(asSum(call));
    }

    static boolean isItsSum(Op op) {
        return op == SUM;
    }

    private static Collective asSum(Collective.Reduction call) {
        Data send = call.input();
        Data receive = call.output();
        return switch (call.kind()) {
            case ALLREDUCE -> Collective.allreduce(send, receive, SUM);
            case REDUCE -> Collective.reduce(send, ((Collective.Reduce) call).receive(), SUM, Calls.root(call));
            case REDUCE_SCATTER_BLOCK -> Collective.reduceScatterBlock(send, receive, SUM);
            case SCAN -> Collective.scan(send, receive, SUM);
            case EXSCAN -> Collective.exscan(send, receive, SUM);
            default -> {
                Collective.ReduceScatter scatter = (Collective.ReduceScatter) call;
                yield Collective.reduceScatter(scatter.send(), scatter.receive(), SUM);
            }
        };
    }

    @Override
    public void start() {
        sum.start();
    }

    /** A task that has ended is not tested again before its next start, so each result is divided once. */
    @Override
    public boolean test() {
        if (!sum.test()) {
            return false;
        }
        if (bytes > 0 && bytes == result.bytes() && result.type().primitives() == primitive.primitives()) {
            result.divide(divisor);
        } else if (bytes > 0) {
            divideInCopies();
        }
        return true;
    }

    /** For a result that is only the start of the output, or that is received as plain bytes. */
    private void divideInCopies() {
        try (StagingBuffer stage = StagingBuffer.take()) {
            Data staged = Data.of(stage.segment(), primitive);
            for (long done = 0; done < bytes; done += StagingBuffer.BYTES) {
                long length = Math.min(StagingBuffer.BYTES, bytes - done);
                result.copyTo(done, staged, 0, length);
                staged.slice(0, length / primitive.size()).divide(divisor);
                staged.copyTo(0, result, done, length);
            }
        }
    }

    @Override
    public Optional<String> awaited() {
        return sum.awaited();
    }

    @Override
    public void close() {
        sum.close();
    }
}
