package mpi;

import dev.tutti.Collective;
import org.jspecify.annotations.Nullable;

/** The arguments of an allreduce, and the call that they describe. In place, both buffers are the same. */
record Allreduce(@Nullable Object send, @Nullable Object receive, int count, Datatype type, Op op, Collective call) {
    private static final int SHORT_BYTES = 4096;

    /** Returns whether it is worth keeping. A long one would gain nothing, and keep its buffers from the collector. */
    boolean isShort() {
        return call.output().bytes() <= SHORT_BYTES;
    }

    boolean is(@Nullable Object sendbuf, @Nullable Object recvbuf, int length, Datatype datatype, Op operator) {
        return send == sendbuf
                && receive == recvbuf
                && count == length
                && type == datatype
                && op == operator
                && !type.isNull()
                && !op.isNull();
    }
}
