package mpi;

import dev.tutti.Data;
import dev.tutti.SendMode;
import dev.tutti.TuttiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator's messages between two ranks. */
abstract class CommMessages extends CommLifetime {

    /** Makes a send that ends when the buffer may be changed. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Starts a {@link #send}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Prepares a {@link #send} that can be started many times. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(buf, count, type, dest, tag, SendMode.STANDARD);
    }

    /** Makes a send that ends once a receive has matched it. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #sSend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Prepares a {@link #sSend} that can be started many times. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(buf, count, type, dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Makes a send of a copy, which ends at once. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #bSend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Prepares a {@link #bSend} that can be started many times. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(buf, count, type, dest, tag, SendMode.BUFFERED);
    }

    /** Makes a send whose receive has started. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        send(buf, count, type, dest, tag, SendMode.READY);
    }

    /** Starts a {@link #rSend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return start(buf, count, type, dest, tag, SendMode.READY);
    }

    /** Prepares a {@link #rSend} that can be started many times. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(buf, count, type, dest, tag, SendMode.READY);
    }

    /** Receives a message into the start of the buffer. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Status(open().recv(receiveView(buf, count, type, source), source, tag));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts a {@link #recv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Request(this, open().irecv(receiveView(buf, count, type, source), source, tag));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Prepares a {@link #recv} that can be started many times. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return compute(
                () -> new Prequest(this, open().persistentRecv(receiveView(buf, count, type, source), source, tag), 0));
    }

    /** Sends and receives at once. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        try {
            Data in = receiveView(recvbuf, recvcount, recvtype, source);
            Data out = BufferViews.unaliased(view(sendbuf, sendcount, sendtype, dest), in, sendbuf == recvbuf);
            return new Status(open().sendrecv(out, dest, sendtag, in, source, recvtag));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Sends what the buffer holds, and replaces it by what is received. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        try {
            Data data = view(buf, count, type, dest == MPI.PROC_NULL ? source : dest);
            return new Status(open().sendrecvReplace(data, dest, sendtag, source, recvtag));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Waits for a message, and describes it without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        try {
            return new Status(open().probe(source, tag));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Describes a message that has arrived, or returns null. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        return compute(() -> open().iprobe(source, tag)).map(Status::new).orElse(null);
    }

    /** Copies elements, without their gaps, to a position in an array, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return compute(() -> {
            Data data = BufferViews.view(inbuf, incount, type);
            data.copyTo(packed(outbuf, position, data.bytes()));
            return position + (int) data.bytes();
        });
    }

    /** The inverse of {@link #pack}. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return compute(() -> {
            Data data = BufferViews.view(outbuf, outcount, type);
            packed(inbuf, position, data.bytes()).copyTo(data);
            return position + (int) data.bytes();
        });
    }

    /** Returns the bytes that {@link #pack} writes. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return compute(() -> Status.narrow(
                Datatype.layout(type).size() * MpiArguments.notNegative(incount, MPI.ERR_COUNT, "incount")));
    }

    /** The null rank's buffer is never touched, so it may be null or too short, as at the edge of a halo exchange. */
    static Data view(@Nullable Object buf, int count, Datatype type, int peer) {
        return BufferViews.view(buf, peer == MPI.PROC_NULL ? Math.min(count, 0) : count, type);
    }

    static Data receiveView(@Nullable Object buf, int count, Datatype type, int source) {
        return BufferViews.receiveView(buf, source == MPI.PROC_NULL ? Math.min(count, 0) : count, type);
    }

    private void send(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        try {
            open().send(outgoing(buf, count, type, dest, mode), dest, tag, mode);
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    private Request start(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        try {
            return new Request(this, open().isend(outgoing(buf, count, type, dest, mode), dest, tag, mode));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    private Prequest prepare(@Nullable Object buf, int count, Datatype type, int dest, int tag, SendMode mode)
            throws MPIException {
        return compute(() -> {
            Data data = view(buf, count, type, dest);
            return new Prequest(
                    this, open().persistentSend(data, dest, tag, mode), mode == SendMode.BUFFERED ? data.bytes() : 0);
        });
    }

    private static Data outgoing(@Nullable Object buf, int count, Datatype type, int dest, SendMode mode) {
        Data data = view(buf, count, type, dest);
        if (mode == SendMode.BUFFERED) {
            ProcessState.current().checkRoomToBuffer(data.bytes());
        }
        return data;
    }

    private static Data packed(byte[] array, int position, long bytes) {
        int length = MpiArguments.notNull(array, MPI.ERR_BUFFER, "The packed buffer").length;
        if (MpiArguments.notNegative(position, MPI.ERR_ARG, "position") + bytes > length) {
            throw new ErrorClassException(
                    MPI.ERR_TRUNCATE,
                    bytes + " B from position " + position + " do not fit in an array of " + length + ".");
        }
        return Data.of(array, position, (int) bytes);
    }
}
