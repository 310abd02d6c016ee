package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A message that a matched probe has set aside, so that no other receive can take it. */
public final class Message {
    private record Matched(Comm comm, dev.tutti.Message message) {}

    private @Nullable Matched matched;

    /** Makes a null message, for a probe to fill. */
    public Message() {}

    /** Waits for a message, and sets it aside. */
    public Status mProbe(int source, int tag, Comm comm) throws MPIException {
        return keep(comm, comm.compute(() -> comm.open().mprobe(source, tag)));
    }

    /** Sets aside a message that has arrived, or returns null. */
    public @Nullable Status imProbe(int source, int tag, Comm comm) throws MPIException {
        return comm.compute(() -> comm.open().improbe(source, tag))
                .map(message -> keep(comm, message))
                .orElse(null);
    }

    /** Receives it, after which it is null. */
    public Status mRecv(@Nullable Object buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type).waitStatus();
    }

    /** Starts to receive it, after which it is null. */
    public Request imRecv(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return receive(buf, count, type);
    }

    /** Returns whether it holds no message. */
    public boolean isNull() {
        return matched == null;
    }

    /** Returns whether it comes from {@link MPI#PROC_NULL}. */
    public boolean isNoProc() {
        return matched != null && matched.message.status().source() == MPI.PROC_NULL;
    }

    private Status keep(Comm comm, dev.tutti.Message message) {
        comm.retain();
        matched = new Matched(comm, message);
        return new Status(message.status());
    }

    private Request receive(@Nullable Object buf, int count, Datatype type) throws MPIException {
        Matched taken = Errors.compute(
                () -> MpiArguments.notNull(matched, MPI.ERR_REQUEST, "The message has been received, or"));
        Request request = taken.comm.compute(() -> new Request(
                taken.comm,
                taken.message.irecv(CommMessages.receiveView(
                        buf, count, type, taken.message.status().source()))));
        matched = null;
        taken.comm.release();
        return request;
    }
}
