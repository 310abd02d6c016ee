package mpi;

import dev.tutti.Communicator;
import dev.tutti.Intercommunicator;
import dev.tutti.SendMode;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A group of ranks with a message space of its own, and the messages between two of them. */
public class Comm implements Cloneable {
    /** The same as {@link #Group()}. */
    public Group group = new Group(dev.tutti.Group.of(), MPI.UNDEFINED);

    private @Nullable CommDelegate delegate;
    private boolean predefined;

    /** Set by {@link #renew}. Before that the communicator belongs to the job, and must not be closed here. */
    private boolean renewed;

    // Kept apart from the delegate, since programs ask for them after Finalize.
    private int rank;
    private int size;

    Comm(@Nullable CommDelegate delegate) {
        if (delegate != null) {
            bind(delegate);
        }
    }

    private void bind(CommDelegate bound) {
        delegate = bound;
        rank = bound.ranks.rank();
        size = bound.ranks.size();
        group = new Group(bound.ranks.group(), bound.resources.jobRank);
    }

    final void predefine(CommDelegate bound) {
        bind(bound);
        predefined = true;
    }

    /** Replaces the communicator by a duplicate, so that no earlier message can match a later receive. */
    final void renew() {
        CommDelegate old = delegate();
        delegate = old.to(old.ranks.dup());
        if (renewed) {
            old.release();
        }
        renewed = true;
    }

    final CommDelegate delegate() {
        CommDelegate bound = delegate;
        if (bound == null) {
            throw unusable();
        }
        return bound;
    }

    private MPIException unusable() {
        return new MPIException(
                size > 0
                        ? "The communicator has been freed."
                        : "The communicator is null, or MPI.Init has not been called.");
    }

    final CommDelegate derive(Function<Communicator, Communicator> constructor) {
        return delegate().to(MPIException.translating(() -> constructor.apply(delegate().ranks)));
    }

    /** Returns the number of ranks in this rank's group. */
    public int Size() {
        if (size == 0) {
            throw unusable();
        }
        return size;
    }

    /** Returns this rank's number, from 0. */
    public int Rank() {
        if (size == 0) {
            throw unusable();
        }
        return rank;
    }

    /** Returns this rank's group. */
    public Group Group() {
        return new Group(delegate().ranks.group(), delegate().resources.jobRank);
    }

    /** Returns {@link MPI#IDENT} for one object, {@link MPI#CONGRUENT} for equal groups, else as the groups compare. */
    public static int Compare(Comm comm1, Comm comm2) {
        if (comm1 == comm2) {
            return MPI.IDENT;
        }
        if (comm1.Test_inter() != comm2.Test_inter()) {
            return MPI.UNEQUAL;
        }
        int groups = Group.Compare(comm1.Group(), comm2.Group());
        if (comm1 instanceof Intercomm first && comm2 instanceof Intercomm second) {
            groups = Math.max(groups, Group.Compare(first.Remote_group(), second.Remote_group()));
        }
        return groups == MPI.IDENT ? MPI.CONGRUENT : groups;
    }

    /** Makes, collectively, a communicator of the same class and ranks, whose messages never meet this one's. */
    @Override
    public Object clone() {
        return new Comm(derive(Communicator::dup));
    }

    /** Frees it once its requests have been waited for. A predefined one stays. */
    public void Free() {
        CommDelegate bound = delegate;
        if (bound != null && !predefined) {
            delegate = null;
            bound.release();
        }
    }

    /** Returns whether it has been freed, or is {@link MPI#COMM_NULL}. */
    public boolean Is_null() {
        return delegate == null;
    }

    /** Returns whether it is an {@link Intercomm}. */
    public boolean Test_inter() {
        return delegate().ranks instanceof Intercommunicator;
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() {
        return MPI.UNDEFINED;
    }

    /** Joins the ranks of a communicator to another group, whose leader is a rank of this one. */
    public Intercomm Create_intercomm(Comm localComm, int localLeader, int remoteLeader, int tag) {
        Communicator bridge = localComm.Rank() == localLeader ? delegate().ranks : null;
        return new Intercomm(localComm.derive(
                ranks -> ranks.intercommunicator(localLeader, bridge, remoteLeader, Envelope.sentTag(tag))));
    }

    /** Returns, as an Integer, the value of {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
    public Object Attr_get(int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> Envelope.TAG_BOUND;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            default -> throw new MPIException(keyval + " is none of the keys MPI.TAG_UB, MPI.HOST and MPI.IO.");
        };
    }

    /** Throws: this API has only predefined attributes. */
    public void Attr_delete(int keyval) {
        throw new MPIException("The attribute " + keyval + " cannot be deleted: there are only predefined ones.");
    }

    /** Ends this process with the code as its status, and so the whole job. */
    public void Abort(int errorcode) {
        MPI.abort(errorcode);
    }

    /** Sends a message, and returns when the buffer may be changed. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Slice(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
    }

    /** Sends a message, and returns once a receive has matched it. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Slice(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Sends a copy of a message, and returns at once. It needs {@link MPI#Buffer_attach(ByteBuffer)}. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Slice(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** As {@link #Send}, with the promise that the receive has started. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        send(new Slice(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Starts a {@link #Send} of what the buffer holds now. As in MPJ Express, it may be changed at once. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Slice(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
    }

    /** Starts a {@link #Ssend}. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Slice(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Starts a {@link #Bsend}. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Slice(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Starts a {@link #Rsend}. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return start(new Slice(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Prepares a {@link #Send}. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return prepare(new Slice(buf, offset, count, datatype), dest, tag, SendMode.STANDARD);
    }

    /** Prepares a {@link #Ssend}. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return prepare(new Slice(buf, offset, count, datatype), dest, tag, SendMode.SYNCHRONOUS);
    }

    /** Prepares a {@link #Bsend}. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return prepare(new Slice(buf, offset, count, datatype), dest, tag, SendMode.BUFFERED);
    }

    /** Prepares a {@link #Rsend}. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag) {
        return prepare(new Slice(buf, offset, count, datatype), dest, tag, SendMode.READY);
    }

    /** Receives a message of at most so many items. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return MPIException.translating(() -> delegate().receive(new Slice(buf, offset, count, datatype), source, tag));
    }

    /** Starts a {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return new Request(MPIException.translating(
                () -> delegate().startReceive(new Slice(buf, offset, count, datatype), source, tag)));
    }

    /** Prepares a {@link #Recv}. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        return new Prequest(() -> delegate().startReceive(new Slice(buf, offset, count, datatype), source, tag));
    }

    /** Sends and receives at once, so that ranks which all do so cannot block each other. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag) {
        Slice send = new Slice(sendbuf, sendoffset, sendcount, sendtype);
        Slice receive = new Slice(recvbuf, recvoffset, recvcount, recvtype);
        return MPIException.translating(() -> delegate().exchange(send, dest, sendtag, receive, source, recvtag));
    }

    /** As {@link #Sendrecv}, with one buffer. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag) {
        Slice both = new Slice(buf, offset, count, datatype);
        return MPIException.translating(() -> delegate().exchange(both, dest, sendtag, both, source, recvtag));
    }

    /** Waits for a message, and describes it without receiving it. */
    public Status Probe(int source, int tag) {
        return MPIException.translating(() -> delegate().probe(source, tag));
    }

    /** As {@link #Probe} if a message has come; else returns null. */
    public @Nullable Status Iprobe(int source, int tag) {
        return MPIException.translating(() -> delegate().iprobe(source, tag)).orElse(null);
    }

    /** Returns a bound on the bytes that so many items of primitives take when packed. */
    public int Pack_size(int incount, Datatype datatype) {
        return Datatype.narrow((long) incount * datatype.getByteSize() + mpjbuf.Buffer.SECTION_OVERHEAD);
    }

    /** Packs items at a position, in place of all that follows it, and returns the position after them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, mpjbuf.Buffer outbuf, int position) {
        byte[] bytes = MPIException.translating(() -> Packing.pack(new Slice(inbuf, offset, incount, datatype)));
        Packing.checkRoom(outbuf.getSize(), position, 0);
        outbuf.setSize(position);
        outbuf.write(bytes, 0, bytes.length);
        return outbuf.getSize();
    }

    /** Packs items at a position, and returns the position after them. */
    public int Pack(Object inbuf, int offset, int incount, Datatype datatype, byte[] outbuf, int position) {
        byte[] bytes = MPIException.translating(() -> Packing.pack(new Slice(inbuf, offset, incount, datatype)));
        Packing.checkRoom(outbuf.length, position, bytes.length);
        System.arraycopy(bytes, 0, outbuf, position, bytes.length);
        return position + bytes.length;
    }

    /** Takes the next items from a buffer, and returns the position moved past them. */
    public int Unpack(mpjbuf.Buffer inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        Slice items = new Slice(outbuf, offset, outcount, datatype);
        return position + MPIException.translating(() -> Packing.unpack(Packing.from(inbuf), items));
    }

    /** Unpacks items from a position, and returns the position after them. */
    public int Unpack(byte[] inbuf, int position, Object outbuf, int offset, int outcount, Datatype datatype) {
        Slice items = new Slice(outbuf, offset, outcount, datatype);
        return position + MPIException.translating(() -> Packing.unpack(Packing.from(inbuf, position), items));
    }

    private void send(Slice buffer, int dest, int tag, SendMode mode) {
        MPIException.translate(() -> delegate().send(buffer, dest, tag, mode));
    }

    private Request start(Slice buffer, int dest, int tag, SendMode mode) {
        return new Request(MPIException.translating(() -> delegate().startSend(buffer, dest, tag, mode)));
    }

    private Prequest prepare(Slice buffer, int dest, int tag, SendMode mode) {
        return new Prequest(() -> delegate().startSend(buffer, dest, tag, mode));
    }
}
