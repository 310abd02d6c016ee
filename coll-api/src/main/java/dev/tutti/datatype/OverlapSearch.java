package dev.tutti.datatype;

import dev.tutti.datatype.Footprint.Piece;
import dev.tutti.datatype.Footprint.Strided;
import dev.tutti.datatype.Footprint.Union;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells exactly whether pieces of one memory touch a byte twice, by cutting them into groups that cannot meet:
 *
 * <ol>
 *   <li>by their ranges of addresses, which separates rows and blocks;
 *   <li>by those ranges modulo a stride, which separates columns, tiles and the faces of a box;
 *   <li>failing both, again after taking their unions apart.
 * </ol>
 *
 * Each cut is a sort, and looks at no count. A group that no cut splits goes to the {@link BlockSweep}, whose time
 * does grow with the counts: nested strides can pose any subset-sum problem, so no exact method is quick for all.
 */
public final class OverlapSearch {
    /** How many strides are tried on a group. An array has one for each dimension. */
    private static final int MAX_MODULI = 16;

    /** Taking unions apart multiplies the pieces. Beyond this many for each that was described, the sweep takes over. */
    private static final int GROWTH = 8;

    private final Deque<List<Piece>> groups = new ArrayDeque<>();
    /** The unions whose own pieces have been queued. */
    private final Set<Union> opened = new HashSet<>();
    /** The unions that have been counted for {@link #sparePieces}. */
    private final Set<Union> described = new HashSet<>();

    private long sparePieces = 1 << 16;

    private OverlapSearch() {}

    /** Returns whether any byte is touched twice, by one piece or by two. */
    public static boolean among(List<Piece> pieces) {
        return new OverlapSearch().search(pieces);
    }

    private boolean search(List<Piece> pieces) {
        sparePieces += (long) GROWTH * pieces.size();
        groups.push(pieces);
        while (!groups.isEmpty()) {
            List<Piece> group = groups.pop();
            if (group.size() == 1 ? inOne(group.getFirst().footprint()) : inSeveral(group)) {
                return true;
            }
        }
        for (Union union : opened) {
            union.disjoint = true;
        }
        return false;
    }

    /** Returns true for an overlap; what it cannot decide yet, it queues. */
    private boolean inOne(Footprint footprint) {
        Footprint inner = footprint;
        while (inner instanceof Strided strided
                && strided.stride() >= strided.item().span()) {
            inner = strided.item();
        }
        if (inner.size() > inner.span()) {
            return true;
        }
        if (inner instanceof Strided strided) {
            List<Piece> alone = List.of(new Piece(0, strided));
            return strided.stride() == 0
                    || (!separateCopies(strided) && !expandUnions(alone) && BlockSweep.overlaps(alone));
        }
        if (inner instanceof Union union && !union.disjoint && opened.add(union)) {
            groups.push(union.pieces);
        }
        return false;
    }

    /** Queues the item alone if, modulo one of its strides, no two copies meet. */
    private boolean separateCopies(Strided copies) {
        Footprint item = copies.item();
        for (long modulus : moduli(List.of(new Piece(0, item)))) {
            // The copies take modulus / gap different remainders, gap apart, before the first one comes again.
            long gap = Footprint.gcd(modulus, copies.stride());
            if (copies.count() <= modulus / gap && item.widthModulo(modulus) <= gap) {
                groups.push(List.of(new Piece(0, item)));
                return true;
            }
        }
        return false;
    }

    private boolean inSeveral(List<Piece> group) {
        List<Range> ranges = new ArrayList<>(group.size());
        for (Piece piece : group) {
            ranges.add(new Range(piece.address(), piece.end(), piece));
        }
        if (cut(ranges, Long.MIN_VALUE)) {
            return false;
        }
        for (long modulus : moduli(group)) {
            if (cutModulo(group, modulus)) {
                return false;
            }
        }
        return !expandUnions(group) && BlockSweep.overlaps(group);
    }

    private boolean cutModulo(List<Piece> group, long modulus) {
        List<Range> ranges = new ArrayList<>(group.size());
        long wrapped = 0;
        for (Piece piece : group) {
            long from = Math.floorMod(piece.address(), modulus);
            long to = from + Math.min(modulus, piece.footprint().widthModulo(modulus));
            ranges.add(new Range(from, to, piece));
            wrapped = Math.max(wrapped, to - modulus);
        }
        return cut(ranges, wrapped);
    }

    /**
     * Queues the groups of pieces whose ranges meet, unless that is all of them. The last group goes on, around the
     * modulus, up to {@code wrapped}.
     */
    private boolean cut(List<Range> ranges, long wrapped) {
        Collections.sort(ranges);
        List<Piece> around = new ArrayList<>();
        List<List<Piece>> separated = new ArrayList<>();
        List<Piece> current = around;
        long end = wrapped;
        for (Range range : ranges) {
            if (range.from >= end) {
                current = new ArrayList<>(1);
                separated.add(current);
            }
            current.add(range.piece);
            end = Math.max(end, range.to);
        }
        if (separated.size() < 2) {
            return false;
        }
        separated.getLast().addAll(around);
        groups.addAll(separated);
        return true;
    }

    /** Returns the longest strides in a group, and the greatest common divisor of all. */
    private static List<Long> moduli(List<Piece> group) {
        TreeSet<Long> strides = new TreeSet<>();
        for (Piece piece : group) {
            Footprint inner = piece.footprint();
            for (; inner instanceof Strided strided; inner = strided.item()) {
                strides.add(strided.stride());
            }
            if (inner instanceof Union union) {
                strides.add(union.step);
            }
        }
        strides.remove(0L);
        List<Long> moduli = new ArrayList<>();
        long common = 0;
        for (long stride : strides.descendingSet()) {
            common = Footprint.gcd(common, stride);
            if (moduli.size() < MAX_MODULI) {
                moduli.add(stride);
            }
        }
        if (common > 0 && !moduli.contains(common)) {
            moduli.add(common);
        }
        return moduli;
    }

    /** Queues the group with each union replaced by its pieces, unless it has none or would grow too large. */
    private boolean expandUnions(List<Piece> group) {
        long more = 0;
        for (Piece piece : group) {
            if (innermost(piece.footprint()) instanceof Union union) {
                more += union.pieces.size();
                sparePieces += described.add(union) ? (long) GROWTH * union.pieces.size() : 0;
            }
        }
        if (more == 0 || more > sparePieces) {
            return false;
        }
        sparePieces -= more;
        List<Piece> pieces = new ArrayList<>();
        for (Piece piece : group) {
            if (innermost(piece.footprint()) instanceof Union union) {
                for (Piece part : union.pieces) {
                    pieces.add(repeatedLike(piece.footprint(), part).shifted(piece.address()));
                }
            } else {
                pieces.add(piece);
            }
        }
        groups.push(pieces);
        return true;
    }

    private static Footprint innermost(Footprint footprint) {
        return footprint instanceof Strided strided ? innermost(strided.item()) : footprint;
    }

    private static Piece repeatedLike(Footprint outer, Piece part) {
        return outer instanceof Strided strided
                ? repeatedLike(strided.item(), part).repeated(strided.count(), strided.stride())
                : part;
    }

    private record Range(long from, long to, Piece piece) implements Comparable<Range> {
        @Override
        public int compareTo(Range other) {
            return Long.compare(from, other.from);
        }
    }
}
