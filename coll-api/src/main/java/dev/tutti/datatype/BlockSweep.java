package dev.tutti.datatype;

import dev.tutti.datatype.Footprint.Block;
import dev.tutti.datatype.Footprint.Piece;
import dev.tutti.datatype.Footprint.Strided;
import dev.tutti.datatype.Footprint.Union;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Finds an overlap by visiting blocks in order of address: a merge of all pieces, which holds only those under way. It
 * stops at the first overlap, and skips the copies that lie before the next piece.
 */
final class BlockSweep {
    /** The children of a footprint at {@code origin}, from {@code index} on; the lowest lies at {@code address}. */
    private record Cursor(long address, long origin, Footprint footprint, long index) implements Comparable<Cursor> {
        Cursor(long address, Footprint footprint) {
            this(address, address, footprint, 0);
        }

        @Override
        public int compareTo(Cursor other) {
            return Long.compare(address, other.address);
        }
    }

    private BlockSweep() {}

    static boolean overlaps(List<Piece> pieces) {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>();
        for (Piece piece : pieces) {
            cursors.add(new Cursor(piece.address(), piece.footprint()));
        }
        long end = Long.MIN_VALUE;
        while (!cursors.isEmpty()) {
            Cursor at = cursors.remove();
            if (at.address < end) {
                return true;
            }
            if (at.footprint instanceof Strided strided) {
                long next = cursors.isEmpty() ? Long.MAX_VALUE : cursors.element().address;
                long index = isPlainlyDisjoint(strided) ? lastCopyUpTo(next, at, strided) : at.index;
                long address = at.origin + index * strided.stride();
                cursors.add(new Cursor(address, strided.item()));
                if (index + 1 < strided.count()) {
                    cursors.add(new Cursor(address + strided.stride(), at.origin, strided, index + 1));
                }
            } else if (at.footprint instanceof Union union) {
                int index = (int) at.index;
                cursors.add(new Cursor(at.address, union.pieces.get(index).footprint()));
                if (index + 1 < union.pieces.size()) {
                    long address = at.origin + union.pieces.get(index + 1).address();
                    cursors.add(new Cursor(address, at.origin, union, index + 1));
                }
            } else {
                end = at.address + at.footprint.size();
            }
        }
        return false;
    }

    private static long lastCopyUpTo(long address, Cursor at, Strided strided) {
        return address - strided.span() >= at.origin
                ? strided.count() - 1
                : Math.min(strided.count() - 1, (address - at.origin) / strided.stride());
    }

    private static boolean isPlainlyDisjoint(Footprint footprint) {
        return footprint instanceof Strided strided
                ? strided.stride() >= strided.item().span() && isPlainlyDisjoint(strided.item())
                : footprint instanceof Block;
    }
}
