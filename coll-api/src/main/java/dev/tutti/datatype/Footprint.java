package dev.tutti.datatype;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The bytes that a {@link TypeLayout} touches, without their packed order. Addresses count from the lowest byte. It is never
 * empty, and its size in memory depends on the constructors, not on their counts.
 */
public sealed interface Footprint {
    /** Returns the bytes from the lowest to the highest, inclusive. */
    long span();

    /** Returns the number of bytes, counting each as often as it is touched. */
    long size();

    /** Returns a width such that every address, modulo {@code modulus}, is less than it. */
    long widthModulo(long modulus);

    /** Bytes with no gap between them. */
    record Block(long size) implements Footprint {
        @Override
        public long span() {
            return size;
        }

        @Override
        public long widthModulo(long modulus) {
            return size;
        }
    }

    /** Two or more copies of an item. The stride is not negative, nor less than that of a strided item. */
    record Strided(long count, long stride, Footprint item, long span, long size) implements Footprint {
        @Override
        public long widthModulo(long modulus) {
            return (stride % modulus == 0 ? 0 : (count - 1) * stride) + item.widthModulo(modulus);
        }
    }

    /** Two or more pieces, by address. Many types may share one, so what is known about it is kept here. */
    final class Union implements Footprint {
        final List<Piece> pieces;
        /** The greatest common divisor of the pieces' addresses. */
        final long step;
        /** Set once no two pieces are known to share a byte. Threads that race only repeat the work. */
        volatile boolean disjoint;

        private final long span;
        private final long size;
        private final long widestPiece;

        private Union(List<Piece> pieces) {
            this.pieces = pieces;
            long divisor = 0;
            long end = 0;
            long bytes = 0;
            long widest = 0;
            for (Piece piece : pieces) {
                divisor = gcd(divisor, piece.address);
                end = Math.max(end, piece.end());
                bytes += piece.footprint.size();
                widest = Math.max(widest, piece.footprint.span());
            }
            step = divisor;
            span = end;
            size = bytes;
            widestPiece = widest;
        }

        @Override
        public long span() {
            return span;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public long widthModulo(long modulus) {
            return step % modulus == 0 ? widestPiece : span;
        }
    }

    /** A footprint whose lowest byte lies at an address. */
    record Piece(long address, Footprint footprint) implements Comparable<Piece> {
        /** Returns the bytes of one element, which is not empty, at their displacement from its first packed byte. */
        public static Piece of(TypeLayout layout) {
            return of(layout, new IdentityHashMap<>());
        }

        private static Piece of(TypeLayout layout, IdentityHashMap<TypeLayout, Piece> known) {
            if (layout instanceof StridedLayout repeat) {
                return of(repeat.item(), known).repeated(repeat.count(), repeat.stride());
            }
            if (!(layout instanceof IndexedLayout sequence)) {
                return new Piece(0, new Block(layout.size()));
            }
            Piece union = known.get(sequence);
            if (union == null) {
                List<Piece> pieces = new ArrayList<>();
                for (int i = 0; i < sequence.parts(); i++) {
                    pieces.add(of(sequence.layout(i), known).shifted(sequence.address(i)));
                }
                union = union(pieces);
                known.put(sequence, union);
            }
            return union;
        }

        private static Piece union(List<Piece> pieces) {
            Collections.sort(pieces);
            Piece first = pieces.getFirst();
            long stride = pieces.get(1).address - first.address;
            boolean even = true;
            for (int i = 0; i < pieces.size(); i++) {
                Piece piece = pieces.get(i).shifted(-first.address);
                even &= piece.address == i * stride && isSame(piece.footprint, first.footprint);
                pieces.set(i, piece);
            }
            return even ? first.repeated(pieces.size(), stride) : new Piece(first.address, new Union(pieces));
        }

        private static boolean isSame(Footprint a, Footprint b) {
            if (a instanceof Strided left && b instanceof Strided right) {
                return left.count == right.count && left.stride == right.stride && isSame(left.item, right.item);
            }
            return a == b || (a instanceof Block && b instanceof Block && a.size() == b.size());
        }

        /** Returns the same bytes, that many further on. */
        public Piece shifted(long bytes) {
            return new Piece(address + bytes, footprint);
        }

        /** Returns one or more copies at a stride, which may be negative. */
        public Piece repeated(long count, long stride) {
            return new Piece(address + Math.min(0, (count - 1) * stride), strided(count, Math.abs(stride), footprint));
        }

        long end() {
            return address + footprint.span();
        }

        @Override
        public int compareTo(Piece other) {
            return Long.compare(address, other.address);
        }
    }

    /** Returns the greatest common divisor of two numbers that are not negative. */
    static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    /** Puts the longer stride outside, which turns the columns of a matrix back into its rows. */
    private static Footprint strided(long count, long stride, Footprint item) {
        if (count == 1) {
            return item;
        }
        if (item instanceof Block && stride == item.size()) {
            return new Block(count * stride);
        }
        if (item instanceof Strided inner) {
            if (inner.stride > stride) {
                return strided(inner.count, inner.stride, strided(count, stride, inner.item));
            }
            if (stride % inner.count == 0 && stride / inner.count == inner.stride) {
                return strided(count * inner.count, inner.stride, inner.item);
            }
        }
        return new Strided(count, stride, item, (count - 1) * stride + item.span(), count * item.size());
    }
}
