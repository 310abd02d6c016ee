package mpi;

import dev.tutti.Data;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** Items as packed bytes: primitives as they are, and objects serialised, after their length as an int. */
final class Packing {
    private Packing() {}

    static byte[] pack(Slice items) {
        if (items.type().holdsObjects()) {
            byte[] serialised = Serialization.CODEC.encode(items.objects());
            return ByteBuffer.allocate(Integer.BYTES + serialised.length)
                    .putInt(serialised.length)
                    .put(serialised)
                    .array();
        }
        Data data = items.data();
        byte[] bytes = new byte[Datatype.narrow(data.bytes())];
        data.copyTo(Data.of(bytes));
        return bytes;
    }

    /** Fills the items from a source that gives so many further bytes, and returns how many it took. */
    static int unpack(IntFunction<byte[]> next, Slice items) {
        if (items.type().holdsObjects()) {
            int length = ByteBuffer.wrap(next.apply(Integer.BYTES)).getInt();
            items.store(Serialization.CODEC.decode(next.apply(length)));
            return Integer.BYTES + length;
        }
        Data data = items.data();
        int length = Datatype.narrow(data.bytes());
        Data.of(next.apply(length)).copyTo(data);
        return length;
    }

    static IntFunction<byte[]> from(mpjbuf.Buffer buffer) {
        return length -> {
            checkRoom(buffer.getSize(), buffer.getSize() - buffer.getRemaining(), length);
            byte[] bytes = new byte[length];
            buffer.read(bytes, 0, length);
            return bytes;
        };
    }

    static IntFunction<byte[]> from(byte[] buffer, int position) {
        AtomicInteger next = new AtomicInteger(position);
        return length -> {
            checkRoom(buffer.length, next.get(), length);
            return Arrays.copyOfRange(buffer, next.get(), next.addAndGet(length));
        };
    }

    static void checkRoom(int size, int position, int length) {
        if ((position | length) < 0 || length > size - position) {
            throw new MPIException(length + " B from position " + position + " do not lie within the " + size
                    + " B of the packed buffer.");
        }
    }
}
