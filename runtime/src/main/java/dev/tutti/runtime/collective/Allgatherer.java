package dev.tutti.runtime.collective;

import java.nio.ByteBuffer;
import java.util.List;

/** An allgather that works without a coll stack, by which ranks set up a communicator, a window or a companion. */
public interface Allgatherer {
    /** Returns every rank's bytes, which may differ in length. */
    List<byte[]> ofBytes(byte[] mine);

    /** Returns every rank's numbers. All ranks must give equally many. */
    default long[][] ofNumbers(long... mine) {
        ByteBuffer bytes = ByteBuffer.allocate(mine.length * Long.BYTES);
        bytes.asLongBuffer().put(mine);
        List<byte[]> all = ofBytes(bytes.array());
        long[][] numbers = new long[all.size()][mine.length];
        for (int rank = 0; rank < numbers.length; rank++) {
            ByteBuffer.wrap(all.get(rank)).asLongBuffer().get(numbers[rank]);
        }
        return numbers;
    }
}
