package dev.tutti.datatype;

import dev.tutti.datatype.Footprint.Piece;
import java.util.List;

/** What is known about whether the elements of one datatype overlap, so that a type in use is examined once. */
public final class ElementOverlap {
    private final Piece element;
    private final long extent;

    /** So many elements are known to be disjoint. Threads that race only repeat the work. */
    private volatile long disjoint;

    /** Takes a type that is not empty. */
    public ElementOverlap(TypeMap type) {
        element = Piece.of(type.layout());
        extent = type.extent();
    }

    /** Returns the bytes of one or more elements, at their displacement from the first packed byte. */
    public Piece piece(long count) {
        return element.repeated(count, extent);
    }

    /** Returns whether that many elements touch a byte twice. */
    public boolean overlaps(long count) {
        if (count <= disjoint) {
            return false;
        }
        if (OverlapSearch.among(List.of(piece(count)))) {
            return true;
        }
        disjoint = Math.abs(extent) >= element.footprint().span() ? Long.MAX_VALUE : count;
        return false;
    }
}
