package mpi;

import java.util.List;

/**
 * The order of the predefined elements in a datatype, by which part of one is counted.
 *
 * @param bytes the packed size
 * @param elements how many predefined elements that is
 * @param parts what it is made of; nothing, if it is predefined
 */
record Composition(long bytes, long elements, List<Part> parts) {
    /** What {@link #elementsIn} gives for bytes that end inside an element. */
    static final long CUT = -1;

    record Part(long repeats, Composition of) {}

    static Composition predefined(long bytes) {
        return new Composition(bytes, 1, List.of());
    }

    static Composition of(List<Part> parts) {
        return new Composition(
                parts.stream().mapToLong(part -> part.repeats * part.of.bytes).sum(),
                parts.stream()
                        .mapToLong(part -> part.repeats * part.of.elements)
                        .sum(),
                parts);
    }

    /** Adds no level to one that only repeats another, so that just structs deepen the recursion, and those are limited. */
    Composition repeated(long times) {
        Part only = parts.size() == 1 ? parts.getFirst() : new Part(1, this);
        return of(List.of(new Part(times * only.repeats, only.of)));
    }

    /** Returns how many predefined elements the first bytes of an endless row of this type hold. */
    long elementsIn(long length) {
        if (bytes == 0) {
            return 0;
        }
        long whole = length / bytes * elements;
        long rest = length % bytes;
        for (Part part : parts) {
            long taken = Math.min(rest, part.repeats * part.of.bytes);
            long inPart = part.of.elementsIn(taken);
            if (inPart == CUT) {
                return CUT;
            }
            whole += inPart;
            rest -= taken;
        }
        return rest == 0 ? whole : CUT;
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
