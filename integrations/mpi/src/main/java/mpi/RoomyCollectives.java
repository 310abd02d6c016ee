package mpi;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.jit.NotInlined;
import java.util.Arrays;

/**
 * The blocking collectives in which Open MPI lets a receiver have room for more than is sent. Tutti's own collectives need
 * the exact size on both sides, so these pass on the lengths first. They do so for every datatype, because bytes on one
 * rank may match numbers on another.
 *
 * <p>A bcast's header also carries a short payload, which so takes a single call:
 *
 * <pre>length in bytes:8 | MAGIC and the datatype's primitives:8 | payload:32</pre>
 */
final class RoomyCollectives {
    /** The whole header fits the cache line that shared memory moves anyway. */
    private static final int HEADER_LONGS = 6;

    private static final int PAYLOAD_OFFSET = 2 * Long.BYTES;
    private static final int PAYLOAD_BYTES = HEADER_LONGS * Long.BYTES - PAYLOAD_OFFSET;

    /** Tells a header from the data of a root that sends none, and happens to have as many bytes. */
    private static final long MAGIC = 0x5B3C_A57EL << Integer.SIZE;

    /** One will do, as a communicator's collectives are called one after another. */
    private final long[] header = new long[HEADER_LONGS];

    private final Data headerView = Data.of(header);
    private final Communicator communicator;
    private final boolean inter;

    /** The value of {@code root} that names this rank. */
    private final int self;

    RoomyCollectives(Communicator communicator) {
        this.communicator = communicator;
        inter = communicator instanceof Intercommunicator;
        self = inter ? Intercommunicator.ROOT : communicator.rank();
    }

    /**
     * Returns whether a buffer is of bytes or chars, whose contents tell where they end. With numbers, a receiver that is
     * not told the length would go on to compute with old ones.
     */
    static boolean isText(Data data) {
        int primitives = data.type().primitives();
        return primitives == 0 || primitives == dev.tutti.Datatype.CHAR.primitives();
    }

    @NotInlined
    void bcast(Collective.Bcast call) {
        Data data = call.data();
        int root = call.root();
        if (root == self) {
            send(data);
        } else if (root == Communicator.NULL_RANK) {
            // Once for the header, and once for the payload.
            communicator.run(call);
            communicator.run(call);
        } else if (data.bytes() > 0 && (data.isReadOnly() || data.overlapsItself())) {
            // Tutti refuses this before anything has moved.
            communicator.run(call);
        } else {
            receive(data, root);
        }
    }

    void scatterv(Collective.Scatterv call) {
        Blocks send = call.root() == self ? call.send() : null;
        Data receive = call.receive();
        long[] own = new long[hasBlock(call.root()) ? 1 : 0];
        communicator.scatter(send == null ? null : Data.of(lengths(send)), Data.of(own), call.root());
        if (receive == null || own.length == 0) {
            communicator.run(call);
        } else {
            communicator.scatterv(send, first(receive, own[0]), call.root());
        }
    }

    void gatherv(Collective.Gatherv call) {
        Data send = call.send();
        Blocks receive = call.root() == self ? call.receive() : null;
        long[] own = new long[hasBlock(call.root()) ? 1 : 0];
        if (own.length > 0) {
            own[0] = send != null ? send.bytes() : receive != null ? receive.bytes(self) : 0;
        }
        if (receive == null) {
            communicator.gather(Data.of(own), null, call.root());
            communicator.run(call);
            return;
        }
        long[] lengths = new long[receive.size()];
        communicator.gather(Data.of(own), Data.of(lengths), self);
        communicator.run(
                Arrays.equals(lengths, lengths(receive))
                        ? call
                        : Collective.gatherv(send, first(receive, lengths), self));
    }

    private void send(Data data) {
        header[0] = data.bytes();
        header[1] = MAGIC | data.type().primitives();
        boolean carried = carriesPayload();
        if (carried) {
            data.copyTo(0, headerView, PAYLOAD_OFFSET, data.bytes());
        }
        communicator.bcast(headerView, self);
        if (!carried) {
            communicator.bcast(data, self);
        }
    }

    private void receive(Data buffer, int root) {
        communicator.bcast(headerView, root);
        if (header[1] - sentPrimitives() != MAGIC) {
            throw disagreement(
                    MPI.ERR_OTHER, root, "calls iBcast, or another API's bcast. Make the same call on all ranks.");
        }
        Data data = isText(buffer) ? first(buffer, header[0]) : buffer;
        if (!carriesPayload()) {
            communicator.bcast(data, root);
            return;
        }
        int sent = sentPrimitives();
        int own = data.type().primitives();
        if (header[0] != data.bytes() || (header[0] > 0 && sent != 0 && own != 0 && sent != own)) {
            throw mismatch(data, root);
        }
        headerView.copyTo(PAYLOAD_OFFSET, data, 0, data.bytes());
    }

    private int sentPrimitives() {
        return (int) header[1];
    }

    /**
     * Some ranks of an intercommunicator never see the header, and must know how many calls follow. The order of several
     * primitives is left for Tutti to compare.
     */
    private boolean carriesPayload() {
        return !inter && header[0] <= PAYLOAD_BYTES && Integer.bitCount(sentPrimitives()) <= 1;
    }

    private ErrorClassException mismatch(Data data, int root) {
        return header[0] == data.bytes()
                ? disagreement(
                        MPI.ERR_OTHER,
                        root,
                        "sends another primitive than this rank's " + data + ". Give all ranks the same datatype.")
                : disagreement(
                        MPI.ERR_TRUNCATE,
                        root,
                        "sends " + header[0] + " B, but this rank receives " + data.bytes() + " B (" + data
                                + "). Give all ranks the same count; only bytes and chars may have room for more.");
    }

    /** Fails the communicator on all ranks, as Tutti does for the disagreements that it sees itself. */
    private ErrorClassException disagreement(int errorClass, int root, String whatItDoes) {
        communicator.revoke();
        return new ErrorClassException(errorClass, "bcast: rank " + root + " " + whatItDoes);
    }

    /** No rank in the group of an intercommunicator's root has a block. */
    private static boolean hasBlock(int root) {
        return root >= 0;
    }

    private static long[] lengths(Blocks blocks) {
        long[] lengths = new long[blocks.size()];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = blocks.bytes(i);
        }
        return lengths;
    }

    private static Blocks first(Blocks blocks, long[] lengths) {
        Data[] filled = new Data[lengths.length];
        for (int i = 0; i < filled.length; i++) {
            filled[i] = first(blocks.block(i), lengths[i]);
        }
        return Blocks.of(filled);
    }

    /** Returns the elements that so many bytes fill; or all, for the mismatch to be reported, if they do not fit. */
    private static Data first(Data room, long bytes) {
        dev.tutti.Datatype type = room.type();
        if (bytes < 0 || bytes >= room.bytes()) {
            return room;
        } else if (bytes % type.size() == 0) {
            return room.slice(0, bytes / type.size());
        }
        // They end inside an element, such as a line of 256 chars.
        dev.tutti.Datatype part = type.predefined().orElse(type);
        boolean dense = type.isContiguous(room.count()) && type.trueLowerBound() == 0 && part.extent() == part.size();
        return dense && bytes % part.size() == 0 ? room.as(bytes / part.size(), part) : room;
    }
}
