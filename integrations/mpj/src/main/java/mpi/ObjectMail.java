package mpi;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.SendMode;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Objects between two ranks. A receive is posted before their length is known, so what the program's receive matches is
 * a ticket. The serialised objects wait on a communicator of the layer's own, under the ticket's number as tag.
 *
 * <pre>
 * | int MARK | int the sender's rank in the job | int number | one UNIT for each object |
 * </pre>
 *
 * So a ticket's length tells a probe the count, and too many objects are truncated like any other message.
 */
final class ObjectMail {
    /** What a ticket is made of. No array mixes primitives, so a probe knows it, and no receive of numbers takes it. */
    static final dev.tutti.Datatype UNIT =
            dev.tutti.Datatype.struct(new int[] {1, 1}, new long[] {0, 1}, new dev.tutti.Datatype[] {
                dev.tutti.Datatype.BYTE, dev.tutti.Datatype.BOOLEAN
            });

    private static final int MARK = 0x4D504A4F;
    private static final int HEAD = 3 * Integer.BYTES;

    private final Communicator parcels;
    private final AtomicInteger numbers = new AtomicInteger();

    ObjectMail(Communicator parcels) {
        this.parcels = parcels;
    }

    static int objectsIn(long ticketBytes) {
        if (ticketBytes < HEAD) {
            return ticketBytes == 0 ? 0 : MPI.UNDEFINED;
        }
        return Datatype.narrow((ticketBytes - HEAD) / UNIT.size());
    }

    static byte[] roomForTicket(int objects) {
        return new byte[Datatype.narrow(HEAD + objects * UNIT.size())];
    }

    /** Sends the objects off, and returns their ticket. */
    Data post(Object[] objects, int jobRank) {
        int number = numbers.getAndIncrement() & Integer.MAX_VALUE;
        parcels.send(Data.of(Serialization.CODEC.encode(objects)), jobRank, number, SendMode.BUFFERED);
        byte[] ticket = roomForTicket(objects.length);
        ByteBuffer.wrap(ticket).putInt(MARK).putInt(parcels.rank()).putInt(number);
        return Data.of(ticket).as(UNIT);
    }

    /** Returns the serialised objects that a ticket stands for. */
    byte[] collect(byte[] ticket) {
        ByteBuffer head = ByteBuffer.wrap(ticket);
        if (head.getInt() != MARK) {
            throw new MPIException("The message holds primitives, but is received as MPI.OBJECT.");
        }
        return parcels.recv(Codec.array(byte[].class), head.getInt(), head.getInt());
    }
}
