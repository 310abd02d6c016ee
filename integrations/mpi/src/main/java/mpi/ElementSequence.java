package mpi;

import java.util.List;

/**
 * The predefined elements of a datatype, in order. {@link Status#getElements} counts a partial message by it.
 *
 * @param bytes the packed size
 * @param elements how many predefined elements that is
 * @param parts what it is made of; nothing, if it is predefined
 * @param firstPrimitive the bytes of a predefined element's only primitive, or of the first of its two
 */
record ElementSequence(long bytes, long elements, List<Part> parts, long firstPrimitive) {
    /** What {@link #elementsIn} gives for bytes that end inside an element. */
    static final long PARTIAL = -1;

    record Part(long repeats, ElementSequence of) {}

    static ElementSequence predefined(long bytes, BaseType base) {
        // Pairs count in bytes, and all end with an int.
        boolean pair = base == BaseType.BYTE && bytes > 1;
        return new ElementSequence(bytes, 1, List.of(), pair ? bytes - Integer.BYTES : base.bytes);
    }

    static ElementSequence of(List<Part> parts) {
        return new ElementSequence(
                parts.stream().mapToLong(part -> part.repeats * part.of.bytes).sum(),
                parts.stream()
                        .mapToLong(part -> part.repeats * part.of.elements)
                        .sum(),
                parts,
                0);
    }

    /** Merges a repeat of a repeat. So only structs deepen the recursion, and their depth is limited. */
    ElementSequence repeated(long times) {
        Part only = parts.size() == 1 ? parts.getFirst() : new Part(1, this);
        return of(List.of(new Part(times * only.repeats, only.of)));
    }

    /** Returns how many predefined elements a message of this datatype and length holds. */
    long elementsIn(long length) {
        if (bytes == 0) {
            return 0;
        }
        long whole = length / bytes * elements;
        long rest = length % bytes;
        for (Part part : parts) {
            long taken = Math.min(rest, part.repeats * part.of.bytes);
            long inPart = part.of.elementsIn(taken);
            if (inPart == PARTIAL) {
                return PARTIAL;
            }
            whole += inPart;
            rest -= taken;
        }
        return rest == 0 ? whole : PARTIAL;
    }

    /** The inverse of {@link #elementsIn}. */
    long bytesOf(long count) {
        if (elements == 0) {
            return 0;
        }
        long length = count / elements * bytes;
        long rest = count % elements;
        for (Part part : parts) {
            long taken = Math.min(rest, part.repeats * part.of.elements);
            length += part.of.bytesOf(taken);
            rest -= taken;
        }
        return length;
    }
}
