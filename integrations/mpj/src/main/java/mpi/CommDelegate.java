package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Message;
import dev.tutti.SendMode;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The Tutti communicator behind a {@link Comm}, and its messages in this API's terms. It throws Tutti's exceptions. */
final class CommDelegate {
    final RankResources resources;
    final Communicator ranks;

    /** The reference count: one for the program's handle, and one for each pending transfer. */
    private final AtomicInteger references = new AtomicInteger(1);

    private final int[] peers;

    CommDelegate(RankResources resources, Communicator ranks) {
        this.resources = resources;
        this.ranks = ranks;
        peers = (ranks instanceof Intercommunicator two ? two.remoteGroup() : ranks.group()).jobRanks();
    }

    CommDelegate to(Communicator other) {
        return new CommDelegate(resources, other);
    }

    void retain() {
        references.incrementAndGet();
    }

    void release() {
        if (references.decrementAndGet() == 0) {
            ranks.close();
        }
    }

    void send(Slice buffer, int destination, int tag, SendMode mode) {
        int sentTag = Envelope.sentTag(tag);
        ranks.send(outgoing(buffer, destination, mode), Envelope.destination(destination), sentTag, mode);
    }

    PendingTransfer startSend(Slice buffer, int destination, int tag, SendMode mode) {
        int sentTag = Envelope.sentTag(tag);
        // MPJ Express copies before it returns, and programs go on to fill the buffer with the next message.
        boolean copied = mode == SendMode.BUFFERED
                || destination == MPI.PROC_NULL
                || buffer.type().holdsObjects();
        Data data = outgoing(copied ? buffer : buffer.snapshot(), destination, mode);
        return new PendingTransfer(this, ranks.isend(data, Envelope.destination(destination), sentTag, mode), null);
    }

    Status receive(Slice buffer, int source, int tag) {
        if (source == MPI.PROC_NULL) {
            return new Status(dev.tutti.Status.EMPTY).measure(buffer.type());
        }
        if (buffer.type().base == ElementType.PACKED && buffer.array() instanceof mpjbuf.Buffer packed) {
            // Packed objects are longer than Pack_size can foresee.
            Message message = ranks.mprobe(Envelope.source(source), Envelope.wantedTag(tag));
            ReceiveBuffer target = new ReceiveBuffer.OfPacked(
                    packed, Datatype.narrow(message.status().bytes()));
            return target.finish(message.recv(target.data()));
        }
        ReceiveBuffer target = ReceiveBuffer.of(buffer, resources.objectMessages);
        return target.finish(ranks.recv(target.data(), Envelope.source(source), Envelope.wantedTag(tag)));
    }

    PendingTransfer startReceive(Slice buffer, int source, int tag) {
        ReceiveBuffer target = incoming(buffer, source);
        dev.tutti.Request request = ranks.irecv(target.data(), Envelope.source(source), Envelope.wantedTag(tag));
        return new PendingTransfer(this, request, target);
    }

    Status exchange(Slice send, int destination, int sendTag, Slice receive, int source, int receiveTag) {
        ReceiveBuffer target = incoming(receive, source);
        Data data = send.type().holdsObjects() || destination == MPI.PROC_NULL
                ? outgoing(send, destination, SendMode.STANDARD)
                : send.unaliasedData(receive);
        return target.finish(ranks.sendrecv(
                data,
                Envelope.destination(destination),
                Envelope.sentTag(sendTag),
                target.data(),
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
        return new Status(probed).holding(ElementType.of(ranks.primitivesOf(probed)));
    }

    /** At the edge of a grid, the buffer for the missing neighbour often lies outside its array. */
    private ReceiveBuffer incoming(Slice buffer, int source) {
        return source == MPI.PROC_NULL
                ? new ReceiveBuffer.OfPrimitives(Data.empty(), buffer.first(0))
                : ReceiveBuffer.of(buffer, resources.objectMessages);
    }

    private Data outgoing(Slice buffer, int destination, SendMode mode) {
        if (destination == MPI.PROC_NULL) {
            return Data.empty();
        }
        if (destination < 0 || destination >= peers.length) {
            throw new MPIException("The destination " + destination + " is not from 0 to " + (peers.length - 1) + ".");
        }
        if (mode == SendMode.BUFFERED) {
            resources.checkRoomToBuffer((long) buffer.count() * buffer.type().getByteSize());
        }
        return buffer.type().holdsObjects()
                ? resources.objectMessages.send(buffer.objects(), resources.worldRank(peers[destination]))
                : buffer.data();
    }
}
