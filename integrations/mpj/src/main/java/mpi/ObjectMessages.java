package mpi;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.SendMode;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Sends objects between two ranks. A receive is posted before their serialised length is known, so the program's receive
 * matches a header. The serialised objects go over a private communicator, with the header's number as their tag.
 *
 * <pre>
 * | int MAGIC | int the sender's rank in the world | int number | one UNIT for each object |
 * </pre>
 *
 * So a header's length tells a probe the count, and too many objects are truncated like any other message.
 */
final class ObjectMessages {
    /** What a header is made of. No array mixes primitives, so a probe knows it, and no receive of numbers takes it. */
    static final dev.tutti.Datatype UNIT =
            dev.tutti.Datatype.struct(new int[] {1, 1}, new long[] {0, 1}, new dev.tutti.Datatype[] {
                dev.tutti.Datatype.BYTE, dev.tutti.Datatype.BOOLEAN
            });

    private static final int MAGIC = 0x4D504A4F;
    private static final int FIXED_BYTES = 3 * Integer.BYTES;

    private final Communicator payloads;
    private final AtomicInteger numbers = new AtomicInteger();

    ObjectMessages(Communicator payloads) {
        this.payloads = payloads;
    }

    static int objectsIn(long headerBytes) {
        if (headerBytes < FIXED_BYTES) {
            return headerBytes == 0 ? 0 : MPI.UNDEFINED;
        }
        return Datatype.narrow((headerBytes - FIXED_BYTES) / UNIT.size());
    }

    static byte[] newHeader(int objects) {
        return new byte[Datatype.narrow(FIXED_BYTES + objects * UNIT.size())];
    }

    /** Sends the serialised objects, and returns the header for the caller to send. */
    Data send(Object[] objects, int worldRank) {
        int number = numbers.getAndIncrement() & Integer.MAX_VALUE;
        payloads.send(Data.of(Serialization.CODEC.encode(objects)), worldRank, number, SendMode.BUFFERED);
        byte[] header = newHeader(objects.length);
        ByteBuffer.wrap(header).putInt(MAGIC).putInt(payloads.rank()).putInt(number);
        return Data.of(header).as(UNIT);
    }

    /** Returns the serialised objects that a header stands for. */
    byte[] receive(byte[] header) {
        ByteBuffer head = ByteBuffer.wrap(header);
        if (head.getInt() != MAGIC) {
            throw new MPIException("The message holds primitives, but is received as MPI.OBJECT.");
        }
        return payloads.recv(Codec.array(byte[].class), head.getInt(), head.getInt());
    }
}
