package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Message;
import dev.tutti.SendMode;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** One of Tutti's communicators, and messages over it in this API's terms. It throws Tutti's exceptions. */
final class Link {
    final Session session;
    final Communicator ranks;

    /** The program's handle, and each transfer. */
    private final AtomicInteger users = new AtomicInteger(1);

    private final int[] peers;

    Link(Session session, Communicator ranks) {
        this.session = session;
        this.ranks = ranks;
        peers = (ranks instanceof Intercommunicator two ? two.remoteGroup() : ranks.group()).jobRanks();
    }

    Link to(Communicator other) {
        return new Link(session, other);
    }

    void retain() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() == 0) {
            ranks.close();
        }
    }

    void send(Slice buffer, int destination, int tag, SendMode mode) {
        int sentTag = Envelope.sentTag(tag);
        ranks.send(outgoing(buffer, destination, mode), Envelope.destination(destination), sentTag, mode);
    }

    Transfer startSend(Slice buffer, int destination, int tag, SendMode mode) {
        int sentTag = Envelope.sentTag(tag);
        // MPJ Express copies before it returns, and programs go on to fill the buffer with the next message.
        boolean copied = mode == SendMode.BUFFERED
                || destination == MPI.PROC_NULL
                || buffer.type().holdsObjects();
        Data data = outgoing(copied ? buffer : buffer.snapshot(), destination, mode);
        return new Transfer(this, ranks.isend(data, Envelope.destination(destination), sentTag, mode), null);
    }

    Status receive(Slice buffer, int source, int tag) {
        if (source == MPI.PROC_NULL) {
            return new Status(dev.tutti.Status.EMPTY).measure(buffer.type());
        }
        if (buffer.type().base == Base.PACKED && buffer.array() instanceof mpjbuf.Buffer packed) {
            // Packed objects are longer than Pack_size can foresee.
            Message message = ranks.mprobe(Envelope.source(source), Envelope.wantedTag(tag));
            Receipt receipt = new Receipt.OfPacked(
                    packed, Datatype.narrow(message.status().bytes()));
            return receipt.finish(message.recv(receipt.room()));
        }
        Receipt receipt = Receipt.of(buffer, session.mail);
        return receipt.finish(ranks.recv(receipt.room(), Envelope.source(source), Envelope.wantedTag(tag)));
    }

    Transfer startReceive(Slice buffer, int source, int tag) {
        Receipt receipt = incoming(buffer, source);
        dev.tutti.Request request = ranks.irecv(receipt.room(), Envelope.source(source), Envelope.wantedTag(tag));
        return new Transfer(this, request, receipt);
    }

    Status exchange(Slice send, int destination, int sendTag, Slice receive, int source, int receiveTag) {
        Receipt receipt = incoming(receive, source);
        Data data = send.type().holdsObjects() || destination == MPI.PROC_NULL
                ? outgoing(send, destination, SendMode.STANDARD)
                : send.dataApartFrom(receive);
        return receipt.finish(ranks.sendrecv(
                data,
                Envelope.destination(destination),
                Envelope.sentTag(sendTag),
                receipt.room(),
                Envelope.source(source),
                Envelope.wantedTag(receiveTag)));
    }

    Status probe(int source, int tag) {
        return describe(ranks.probe(Envelope.source(source), Envelope.wantedTag(tag)));
    }

    Optional<Status> iprobe(int source, int tag) {
        return ranks.iprobe(Envelope.source(source), Envelope.wantedTag(tag)).map(this::describe);
    }

    private Status describe(dev.tutti.Status probed) {
        return new Status(probed).holding(Base.of(ranks.primitivesOf(probed)));
    }

    /** At the edge of a grid, the buffer for the missing neighbour often lies outside its array. */
    private Receipt incoming(Slice buffer, int source) {
        return source == MPI.PROC_NULL
                ? new Receipt.OfPrimitives(Data.empty(), buffer.first(0))
                : Receipt.of(buffer, session.mail);
    }

    private Data outgoing(Slice buffer, int destination, SendMode mode) {
        if (destination == MPI.PROC_NULL) {
            return Data.empty();
        }
        if (destination < 0 || destination >= peers.length) {
            throw new MPIException("The destination " + destination + " is not from 0 to " + (peers.length - 1) + ".");
        }
        if (mode == SendMode.BUFFERED) {
            session.checkRoomToBuffer((long) buffer.count() * buffer.type().getByteSize());
        }
        return buffer.type().holdsObjects() ? session.mail.post(buffer.objects(), peers[destination]) : buffer.data();
    }
}
