package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tutti.Data;
import java.lang.foreign.MemorySegment;

/**
 * A big-endian copy of the data of one read or write. Java's primitives have the sizes that MPI's representation
 * "external32" gives them, so only the order of their bytes differs.
 */
final class External32 {
    /** What is written to the file, or read from it. */
    final Data packed;

    private final Data data;
    private final ElementSequence element;
    private final MemorySegment copy;
    private boolean delivered;

    External32(Data data, Datatype type, boolean writes) {
        if (!writes && data.bytes() > 0 && (data.isReadOnly() || data.overlapsItself())) {
            throw new ErrorClassException(MPI.ERR_BUFFER, data + " is read-only or overlaps itself.");
        }
        this.data = data;
        element = type.elementSequence;
        copy = MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(data.bytes(), Long.BYTES))]);
        packed = Data.of(copy).slice(0, data.bytes());
        delivered = writes;
        if (writes) {
            data.pack(copy);
            var _ = swap(element, data.count(), 0);
        }
    }

    /** Converts so many bytes that have been read into the program's buffer, once. */
    synchronized void deliver(long bytes) {
        if (!delivered && bytes > 0) {
            var _ = swap(element, Math.ceilDiv(bytes, element.bytes()), 0);
            data.unpack(0, copy, 0, bytes);
        }
        delivered = true;
    }

    /** Reverses each primitive of so many elements from an offset, and returns where they end. */
    private long swap(ElementSequence sequence, long repeats, long offset) {
        long at = offset;
        for (long i = 0; i < repeats && sequence.bytes() > 0; i++) {
            if (sequence.parts().isEmpty()) {
                reverse(at, at + sequence.firstPrimitive());
                reverse(at + sequence.firstPrimitive(), at + sequence.bytes());
                at += sequence.bytes();
            } else {
                for (ElementSequence.Part part : sequence.parts()) {
                    at = swap(part.of(), part.repeats(), at);
                }
            }
        }
        return at;
    }

    private void reverse(long from, long to) {
        for (long low = from, high = to - 1; low < high; low++, high--) {
            byte first = copy.get(JAVA_BYTE, low);
            copy.set(JAVA_BYTE, low, copy.get(JAVA_BYTE, high));
            copy.set(JAVA_BYTE, high, first);
        }
    }
}
